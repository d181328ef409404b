package vecfile

import (
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strings"
)

// The kinds of a text table's columns are judged from this many rows, or bytes.
const (
	lookaheadRows  = 1000
	lookaheadBytes = 8 << 20
)

// A textRow is the cells of a CSV or JSON record, and the line on which it begins.
type textRow struct {
	cells []string
	line  int
}

// lookahead reads the first rows, and returns the function that gives the others.
func lookahead(next func() (textRow, error)) (rows []textRow, more func() (textRow, error), err error) {
	for size := 0; len(rows) < lookaheadRows && size < lookaheadBytes; {
		row, err := next()
		if errors.Is(err, io.EOF) {
			return rows, func() (textRow, error) { return textRow{}, io.EOF }, nil
		} else if err != nil {
			return nil, nil, err
		}
		rows = append(rows, row)
		for _, cell := range row.cells {
			size += len(cell) + 1
		}
	}
	return rows, next, nil
}

// replay returns the rows of a lookahead, and then the rest.
func replay(rows []textRow, more func() (textRow, error)) func() (textRow, error) {
	return func() (row textRow, err error) {
		if len(rows) == 0 {
			return more()
		}
		row, rows = rows[0], rows[1:]
		return row, nil
	}
}

// A textTable is a table whose cells are text.
type textTable struct {
	source func() (textRow, error)
	row    textRow
	// decimalComma marks numbers written as 0,5.
	decimalComma bool
}

func (t *textTable) next() (err error) {
	t.row, err = t.source()
	return err
}

func (t *textTable) where() string { return fmt.Sprintf("line %d", t.row.line) }

func (t *textTable) text(column int) string { return t.row.cell(column) }

func (r textRow) cell(column int) string {
	if column >= len(r.cells) {
		return ""
	}
	return r.cells[column]
}

func (t *textTable) list(column int, dst []float64) ([]float64, error) {
	return cellList(dst, t.text(column))
}

// cellList appends the numbers in a cell of text, of which a missing one has none.
func cellList(dst []float64, cell string) ([]float64, error) {
	if cell = trimBlanks(cell); isMissing(cell) || strings.EqualFold(cell, "nan") {
		return dst, nil
	}
	return appendList(dst, cell)
}

func (t *textTable) number(column int) (v float64, present bool, err error) {
	cell := trimBlanks(t.text(column))
	written, example := cell, "0.5"
	if t.decimalComma {
		written, example = strings.Replace(cell, ",", ".", 1), "0,5"
	}
	if v, ok := parseNumber(written); ok && (!t.decimalComma || !strings.Contains(cell, ".")) {
		return v, true, nil
	}
	if isMissing(cell) {
		return 0, false, nil
	}
	return 0, false, fmt.Errorf("expected a number such as %s, but found %s", example, quoted(cell))
}

func trimBlanks(cell string) string {
	if cell == "" || !isBlank(cell[0]) && !isBlank(cell[len(cell)-1]) {
		return cell
	}
	return strings.Trim(cell, blanks)
}

// anyNumber reads a number with a decimal point or a decimal comma.
func anyNumber(cell string) (float64, bool) {
	return parseNumber(strings.Replace(trimBlanks(cell), ",", ".", 1))
}

var (
	listStart = regexp.MustCompile(`^((np\.)?(array|tensor)\()?[\[({][\[\s]*(np\.\w+\()?([-+.]?\d|-\.\d|(?i:-?(nan|inf|null|none)))`)
	// likeNumber matches numbers that are not read, such as 1,234.5, 12% and −1 with a typographic minus.
	likeNumber = regexp.MustCompile(`^[-+−(]?[$€£]?[\d.,' \x{a0}\x{202f}]*\d[-%)]?$`)
)

// cellKind says what one cell looks like, and how many numbers it holds.
func cellKind(cell string) (k kind, count int) {
	cell = trimBlanks(cell)
	if isMissing(cell) || cell == "[]" {
		return emptyKind, 0
	}
	if _, ok := anyNumber(cell); ok {
		return numberKind, 1
	}
	values, err := appendList(nil, cell)
	bracketed := listStart.MatchString(cell[:min(len(cell), 64)])
	switch {
	case bracketed && (err == nil && cell[0] != '(' || errors.Is(err, errElided) || len(values) > 1):
		return listKind, len(values)
	case err == nil && (len(values) > 3 || len(values) > 1 && strings.Count(cell, ".") == len(values)):
		return listKind, len(values)
	case len(cell) < 32 && likeNumber.MatchString(cell) && strings.Count(cell, ".") < 2:
		return numberKind, 1 // so that it is refused, and not passed over as text
	}
	return textKind, 0
}

// describe judges a column by most of its cells in rows.
func describe(name string, column int, rows []textRow) field {
	f := field{name: name, kind: emptyKind, dtype: "text", integer: true}
	var (
		votes   [listKind + 1]int
		numbers []float64
		nan     bool
		lengths = map[int]int{}
	)
	for _, row := range rows {
		cell := row.cell(column)
		k, count := cellKind(cell)
		if f.length += len(cell); k == numberKind {
			v, _ := anyNumber(cell)
			if math.IsNaN(v) {
				nan = true
				continue
			}
			numbers = append(numbers, v)
			f.integer = f.integer && !strings.ContainsAny(cell, ".,eE")
		} else if k == listKind {
			lengths[count]++
			f.integer = f.integer && !strings.ContainsAny(cell, ".eE")
		}
		votes[k]++
	}
	most := 0
	for _, k := range []kind{listKind, numberKind, textKind} {
		if votes[k] > most {
			f.kind, most = k, votes[k]
		}
	}
	f.ragged = true
	for _, count := range lengths {
		f.ragged = f.ragged && 2*count <= votes[listKind]
	}
	if f.kind == numberKind {
		f.judgeNumbers(numbers)
	}
	if most == 0 && nan { // a dead dimension, which health/finite must see
		f.kind, f.integer = numberKind, false
	}
	return f
}

// judgeNumbers claims nothing that a few rows could show by chance.
func (f *field) judgeNumbers(numbers []float64) {
	steps, rises := true, true
	f.constant = true
	for i := 1; i < len(numbers); i++ {
		step := numbers[i] - numbers[i-1]
		steps, rises, f.constant = steps && step == 1, rises && step > 0, f.constant && step == 0
	}
	f.whole = isWhole(numbers...) && (f.integer || len(numbers) >= 5)
	f.counter = f.whole && (steps && len(numbers) >= 5 || rises && len(numbers) >= 10)
}
