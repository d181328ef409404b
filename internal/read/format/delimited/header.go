package delimited

import (
	"slices"
	"strconv"
	"strings"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/limit"
	"example.com/embedverify/internal/read/table"
)

// takeHeader returns the header, or nil if there is none, and the rows below it and any titles.
func (s *sheet) takeHeader(all []table.Record) (header []string, body []table.Record) {
	rows, titled := all, false
	for ; len(rows) > 1; rows = rows[1:] {
		if isBlank(rows[0]) {
			continue
		}
		if s.lacksCorner(rows) {
			rows[0].Cells = slices.Insert(rows[0].Cells, 0, "")
		}
		if !s.isTitle(rows) {
			break
		}
		s.Warn("passed over line %d, above the table: %s", rows[0].Line, s.Quote(strings.TrimSpace(strings.Join(rows[0].Cells, " "))))
		titled = true
	}
	// pandas writes a row for each level of nested column names.
	for ; s.Goal.NeedsVectors() && len(rows) > 3 && s.heads(rows) && s.heads(rows[1:]); rows = rows[1:] {
		s.Warn("passed over line %d, a header above the header", rows[0].Line)
	}
	switch {
	case s.heads(rows):
		return rows[0].Cells, rows[1:]
	case titled:
		return nil, rows
	}
	return nil, all // with no title and no header, a first row of empty cells is a row
}

func (s *sheet) heads(rows []table.Record) bool {
	return len(rows[0].Cells) == s.width && !isBlank(rows[0]) && s.isHeader(rows[0].Cells, rows[1:])
}

// isTitle reports whether the first row is text that does not fill a row.
func (s *sheet) isTitle(rows []table.Record) bool {
	cells := rows[0].Cells
	var counts [table.Bytes + 1]int
	for _, text := range cells {
		k, _ := table.KindOf(text)
		counts[k]++
	}
	filled := len(cells) - counts[table.Empty]
	data := counts[table.List] > 0 || 2*counts[table.Number] > filled
	switch {
	case len(cells) != s.width:
		return !data || cells[0] == "#" || strings.HasPrefix(cells[0], "# ")
	case !s.Goal.NeedsVectors() || data:
		return false
	case s.separator == ' ': // numpy.savetxt's comment, which happens to have a word for each column
		return cells[0] == "#"
	case filled > min(2, s.width/2) || cell.Trim(cells[0]) == "":
		return false
	}
	// Right above rows that begin with a name, a name and empty cells is a row with no vector.
	named := table.JudgeText("", 0, rows[1:]).Kind == table.Text && !strings.Contains(cell.Trim(cells[0]), " ")
	return !named || isBlank(rows[1]) || s.heads(rows[1:])
}

// lacksCorner reports whether the first row is a header with no cell above the
// names or numbers of the rows, as R writes it.
func (s *sheet) lacksCorner(rows []table.Record) bool {
	first := rows[0].Cells
	if !s.Goal.NeedsVectors() || len(first) != s.width-1 || len(first) < 3 || first[0] == "#" {
		return false
	}
	names := table.JudgeText("", 0, rows[1:])
	if names.Kind != table.Text && !names.IsCounter() {
		return false
	}
	return s.isHeader(append([]string{""}, first...), rows[1:]) && !s.isHeader(rows[1].Cells, rows[2:])
}

// columnName returns a column's name, or its position if there is no header.
func columnName(header []string, i int) string {
	if header == nil {
		return strconv.Itoa(i)
	}
	name := cell.Trim(strings.TrimPrefix(header[i], "# "))
	if v, ok := cell.Number(name); ok && arePositions([]float64{v}) && cell.IsWhole(v) { // 1.0 and 1E+00 name the column that 1 does
		return cell.Float(v, 64)
	}
	return name
}

// A heading is what a row that may be a header holds, and what stands below it.
type heading struct {
	// numbers holds its numbers, and integers says that none has a point or an exponent.
	numbers  []float64
	integers bool
	// data counts the columns of numbers or lists below, names those of them that
	// have text above, and fractions says that some hold fractions.
	data, names int
	fractions   bool
}

func (s *sheet) isHeader(first []string, below []table.Record) bool {
	h := heading{integers: true}
	for i, text := range first {
		k, _ := table.KindOf(text)
		if k == table.List || table.IsEncoded(text) {
			return false
		}
		if v, ok := cell.AnyNumber(text); ok {
			h.numbers, h.integers = append(h.numbers, v), h.integers && !strings.ContainsAny(text, ".,eE")
		}
		if under := table.JudgeText("", i, below[:min(len(below), 50)]); under.Kind >= table.Number {
			if h.data, h.fractions = h.data+1, h.fractions || under.IsFractional(); k == table.Text {
				h.names++
			}
		}
	}
	if !s.Goal.NeedsVectors() {
		cornered := cell.Trim(first[0]) == "" && len(h.numbers) > 0 && h.data > 0 // as pandas writes a Series
		return s.namesColumn(first) || cornered || h.names > 0
	}
	if len(h.numbers) == 0 {
		return h.names > 0 || len(below) == 0 || slices.ContainsFunc(first, table.IsVectorName)
	}
	return 2*h.names >= max(1, h.data) || h.numbersColumns(len(first))
}

// numbersColumns reports whether the numbers are 0, 1, 2, …, or else distinct positions above fractions.
func (h heading) numbersColumns(width int) bool {
	if cell.IsCount(h.numbers) {
		return h.integers || h.fractions
	}
	return h.integers && h.fractions && len(h.numbers) > max(3, width/2) && arePositions(h.numbers)
}

// arePositions reports whether values could number a choice of columns, in any order.
func arePositions(values []float64) bool {
	sorted := slices.Sorted(slices.Values(values))
	return sorted[0] >= 0 && sorted[len(sorted)-1] <= limit.Dims && len(slices.Compact(sorted)) == len(values)
}

// namesColumn reports whether cells hold a name that was asked for, or a usual one.
func (s *sheet) namesColumn(cells []string) bool {
	return slices.ContainsFunc(cells, func(text string) bool {
		if text = cell.Trim(text); text == "" || cell.IsNumber(text) {
			return false
		}
		asked := strings.EqualFold(text, s.Column.Name) || strings.EqualFold(text, s.Tags[table.Label].Name)
		return asked || table.IsUsualName(text) && len(text) > 1 && !strings.Contains(text, " ")
	})
}
