package delimited

import (
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strings"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/table"
)

// without passes over copies of the header, as are left when files are joined.
func (s *sheet) without(repeats func(table.Record) bool, next table.Records) table.Records {
	return func() (table.Record, error) {
		row, err := next()
		for ; err == nil && repeats(row); row, err = next() {
			s.Warn("passed over line %d, which repeats the header", row.Line)
		}
		return row, err
	}
}

// evenRows checks each row's width, and passes over blank rows. In a table of
// nothing but dimensions, empty cells before another row are how a null vector is
// written, so there they stay.
func (s *sheet) evenRows(next table.Records, bare bool) table.Records {
	var held []table.Record
	return func() (table.Record, error) {
		for len(held) == 0 || held[len(held)-1].Cells == nil {
			row, err := next()
			if errors.Is(err, io.EOF) && len(held) > 0 {
				s.Warn("passed over %d rows of empty cells at the end", len(held))
			}
			switch blank := isBlank(row) && (s.width > 1 || !s.SeeksTexts()); { // a text may be empty
			case err != nil:
				return row, err
			case !blank && len(row.Cells) != s.width:
				return row, fmt.Errorf("line %d: expected %d cells, as in the other rows, but found %d", row.Line, s.width, len(row.Cells))
			case !blank:
				held = append(held, row)
			case bare && len(row.Cells) == s.width:
				held = append(held, table.Record{Line: row.Line})
			}
		}
		row := held[0]
		if held = held[1:]; row.Cells == nil && s.Rows == 0 {
			s.Warn("read line %d, a row of empty cells, as a null vector; delete it if it only pads the table", row.Line)
		}
		return row, nil
	}
}

var totalName = regexp.MustCompile(`(?i)^(grand |sub)?(total|sum|mean|average)s?:?$`)

// withoutTotals refuses a spreadsheet's row of totals. Where the first column is text, that may be
// a word with its vector, so it must also hold the sum or the mean of a dimension in the rows above.
func (s *sheet) withoutTotals(next table.Records, numbered bool, dimension int) table.Records {
	var last table.Record
	var sum, rows float64
	isTotal := func(r table.Record) bool { return len(r.Cell(0)) < 16 && totalName.MatchString(cell.Trim(r.Cell(0))) }
	return func() (table.Record, error) {
		row, err := next()
		if errors.Is(err, io.EOF) && isTotal(last) {
			s.Warn("read line %d, %s, as a vector; delete it if it sums up the others", last.Line, cell.Quote(last.Cell(0)))
		}
		v, _ := cell.AnyNumber(row.Cell(dimension))
		near := func(want float64) bool { return v != 0 && math.Abs(v-want) <= 1e-3*math.Abs(want) } // as a sheet rounds it
		if last = row; err == nil && isTotal(row) && (numbered || near(sum) || near(sum/rows)) {
			err = fmt.Errorf("line %d: expected a vector, but found %s; delete the row of totals", row.Line, cell.Quote(row.Cell(0)))
		}
		sum, rows = sum+v, rows+1
		return row, err
	}
}

var thousands = regexp.MustCompile(`^[-+]?[1-9]\d{0,2},\d{3}$`)

// hasDecimalCommas reports whether the numbers in columns are written as 0,5.
func hasDecimalCommas(rows []table.Record, columns []int) (bool, error) {
	var doubt error
	for _, row := range rows {
		for _, column := range columns {
			text := cell.Trim(row.Cell(column))
			switch _, ok := cell.AnyNumber(text); {
			case !ok:
			case strings.Contains(text, "."):
				return false, nil
			case !strings.Contains(text, ","):
			case !thousands.MatchString(text):
				return true, nil
			case doubt == nil:
				doubt = fmt.Errorf("line %d: the comma in %s may mark decimals or thousands; save the numbers with a decimal point and no grouping", row.Line, cell.Quote(text))
			}
		}
	}
	return false, doubt
}

// withPoints turns the decimal commas in columns into points.
func withPoints(next table.Records, columns []int) table.Records {
	return func() (table.Record, error) {
		row, err := next()
		for _, column := range columns {
			text := row.Cell(column)
			if strings.Contains(text, ".") {
				return row, fmt.Errorf("line %d: expected a number such as 0,5, but found %s", row.Line, cell.Quote(text))
			} else if text != "" {
				row.Cells[column] = strings.Replace(text, ",", ".", 1)
			}
		}
		return row, err
	}
}
