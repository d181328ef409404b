package vecfile

import (
	"slices"
	"strconv"
	"strings"
)

// dropTitles drops what stands above the table: blank rows, and text that does not fill a row.
func (s *scan) dropTitles(rows []textRow, width int) []textRow {
	for ; len(rows) > 1; rows = rows[1:] {
		row := rows[0]
		if row.isBlank() {
			continue
		}
		if s.goal <= words && s.lacksCorner(rows, width) {
			rows[0].cells = append([]string{""}, row.cells...)
			break
		}
		if !s.isTitle(row.cells, width) {
			break
		}
		s.warn("passed over line %d, above the table: %s", row.line, quoted(strings.TrimSpace(strings.Join(row.cells, " "))))
	}
	return rows
}

func (s *scan) isTitle(cells []string, width int) bool {
	var counts [listKind + 1]int
	for _, cell := range cells {
		k, _ := cellKind(cell)
		counts[k]++
	}
	filled := len(cells) - counts[emptyKind]
	data := counts[listKind] > 0 || 2*counts[numberKind] > filled
	switch {
	case len(cells) != width:
		return !data || cells[0] == "#" || strings.HasPrefix(cells[0], "# ")
	case s.goal > words || data:
		return false
	case s.source.Format == "text": // numpy.savetxt's comment, which happens to have a word for each column
		return cells[0] == "#"
	}
	return filled <= min(2, width/2) && trimBlanks(cells[0]) != ""
}

// lacksCorner reports whether the first row is a header with no cell above the
// names or numbers of the rows, as R writes it.
func (s *scan) lacksCorner(rows []textRow, width int) bool {
	first := rows[0].cells
	if len(first) != width-1 || len(first) < 3 || first[0] == "#" {
		return false
	}
	names := describe("", 0, rows[1:])
	return (names.kind == textKind || names.counter) && s.isHeader(append([]string{""}, first...), rows[1:]) && !s.isHeader(rows[1].cells, rows[2:])
}

// header returns the columns' names: those in the first row if it is a header,
// and otherwise their positions, from 0.
func (s *scan) header(rows []textRow, width int) (names []string, named bool) {
	first := rows[0].cells
	if len(first) != width || !s.isHeader(first, rows[1:]) {
		for i := range width {
			names = append(names, strconv.Itoa(i))
		}
		return names, false
	}
	for _, cell := range first {
		name := trimBlanks(strings.TrimPrefix(cell, "# "))
		if v, ok := parseNumber(name); ok && v >= 0 && v <= maxDims && isWhole(v) { // 1.0 and 1E+00 name the column that 1 does
			name = numberLabel(v, 64)
		}
		names = append(names, name)
	}
	return names, true
}

func (s *scan) isHeader(first []string, below []textRow) bool {
	below = below[:min(len(below), 50)]
	var numbers []float64
	data, names, integers, fractions := 0, 0, true, false
	for i, cell := range first {
		k, _ := cellKind(cell)
		if k == listKind {
			return false
		}
		if v, ok := anyNumber(cell); ok {
			numbers, integers = append(numbers, v), integers && !strings.ContainsAny(cell, ".,eE")
		}
		if under := describe("", i, below); under.kind == numberKind || under.kind == listKind {
			fractions = fractions || isFractional(under)
			if data++; k == textKind {
				names++
			}
		}
	}
	if s.goal > words {
		return s.namesColumn(first) || trimBlanks(first[0]) == "" && names+len(numbers) > 0 && data > 0 || names > 0
	}
	return 2*names >= max(1, data) || len(numbers) == 0 && (names > 0 || len(below) == 0) || (integers || fractions) && isCount(numbers) ||
		integers && fractions && arePositions(numbers) && 2*len(numbers) > len(first) && len(numbers) > 3
}

// arePositions reports whether values could number a choice of columns, in any order.
func arePositions(values []float64) bool {
	sorted := slices.Sorted(slices.Values(values))
	return len(sorted) > 0 && sorted[0] >= 0 && sorted[len(sorted)-1] <= maxDims && len(slices.Compact(sorted)) == len(values)
}

// dropUpperHeaders drops the upper rows of a header that has several, as pandas writes for nested column names.
func (s *scan) dropUpperHeaders(rows []textRow, width int) []textRow {
	heads := func(rows []textRow) bool {
		return len(rows[0].cells) == width && !rows[0].isBlank() && s.isHeader(rows[0].cells, rows[1:])
	}
	for ; s.goal <= words && len(rows) > 3 && heads(rows) && heads(rows[1:]); rows = rows[1:] {
		s.warn("passed over line %d, a header above the header", rows[0].line)
	}
	return rows
}

// withoutRepeats passes over copies of the header, as are left when files are joined.
func (s *scan) withoutRepeats(header textRow, next func() (textRow, error)) func() (textRow, error) {
	return func() (textRow, error) {
		row, err := next()
		for ; err == nil && slices.Equal(row.cells, header.cells); row, err = next() {
			s.warn("passed over line %d, which repeats the header", row.line)
		}
		return row, err
	}
}

// namesColumn reports whether cells hold a name that was asked for, or a usual one.
func (s *scan) namesColumn(cells []string) bool {
	return slices.ContainsFunc(cells, func(cell string) bool {
		cell = trimBlanks(cell)
		if _, number := parseNumber(cell); number || cell == "" {
			return false
		}
		usual := labelName.MatchString(cell) || textName.MatchString(cell) || indexName.MatchString(cell) || wordName.MatchString(cell)
		return strings.EqualFold(cell, s.Column) || strings.EqualFold(cell, s.ownLabels()) || usual && len(cell) > 1 && !strings.Contains(cell, " ")
	})
}
