package delimited

import (
	"bytes"
	"cmp"
	"regexp"
	"slices"
	"strings"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/table"
)

// A fit says how well a dialect suits the start of a file.
type fit struct {
	dialect
	// width is the commonest count of cells, and even the share of records that have it.
	width int
	even  float64
	// numeric counts the bytes in cells that are numbers or lists of them, and listed those in lists.
	numeric, listed int
	// cut marks lists that all have one whole number at an end, beside fractions, as the rest of an id would be.
	cut bool
	// first is the first record of that width.
	first []string
}

func (d dialect) try(head []byte) fit {
	const enough = 100
	var rows []table.Record
	for next := d.records(bytes.NewReader(head)); len(rows) < enough; {
		row, err := next()
		if err != nil {
			break
		}
		rows = append(rows, row)
	}
	if len(head) == stream.HeadSize && len(rows) > 1 && len(rows) < enough {
		rows = rows[:len(rows)-1] // it was cut short
	}
	rows = slices.DeleteFunc(rows, isBlank)
	f, all := fit{dialect: d, width: commonWidth(rows)}, len(rows)
	rows = slices.DeleteFunc(rows, func(r table.Record) bool { return len(r.Cells) != f.width })
	f.cut = true
	for _, row := range rows {
		f.first, f.even = rows[0].Cells, float64(len(rows))/float64(all)
		for _, text := range row.Cells {
			switch k, _ := table.KindOf(text); k {
			case table.List, table.Nested:
				f.listed, f.cut = f.listed+len(text)+1, f.cut && endsInInteger(text)
				f.numeric += len(text) + 1
			case table.Number:
				if !strings.ContainsAny(text, ";|") { // or it is several values, and a piece of an id
					f.numeric += len(text) + 1
				}
			}
		}
	}
	return f
}

var outerInteger = regexp.MustCompile(`^\s*\d+[,;|\t]\s*-?\d*\.|\.\d[-+e\d]*[,;|\t]\s*\d+\s*$`)

func endsInInteger(list string) bool {
	const end = 40
	return outerInteger.MatchString(list[:min(len(list), end)] + "…" + list[max(0, len(list)-end):])
}

func isBlank(r table.Record) bool {
	return !slices.ContainsFunc(r.Cells, func(text string) bool { return cell.Trim(text) != "" })
}

// commonWidth returns the commonest count of cells in rows that are not blank. Of equals, the widest wins.
func commonWidth(rows []table.Record) (width int) {
	counts := map[int]int{}
	for _, row := range rows {
		if n := len(row.Cells); !isBlank(row) {
			if counts[n]++; counts[n] > counts[width] || counts[n] == counts[width] && n > width {
				width = n
			}
		}
	}
	return width
}

// separators returns the fits of the usual separators, the least likely to occur by chance first.
func separators(head []byte) []fit {
	tabs := dialect{'\t', true}.try(head)
	if quoting := (dialect{separator: '\t'}).try(head); tabs.even < 1 && quoting.even > tabs.even && quoting.width > 1 {
		tabs = quoting
	}
	fits := []fit{tabs}
	for _, separator := range []byte(";|,") {
		fits = append(fits, dialect{separator: separator}.try(head))
	}
	return fits
}

// score is how much text a dialect makes numbers of. One that gives a single column
// wins only if no other comes near. One that finds a list beside other cells beats
// one that splits that list: in id,v|v|v that would leave the first value in the id.
// It is the other way round if the list has a piece of the id, as in "doc 7;v;v;v".
func (f fit) score() float64 {
	switch score := float64(f.numeric); {
	case f.width == 1, f.listed > 0 && f.cut:
		return score / 2
	case 2*f.listed > f.numeric:
		return score * 1.25
	default:
		return score
	}
}

// vectorDialect returns the dialect under which the first line is a header that
// names the columns, or failing that the one with the best score.
func vectorDialect(head []byte) dialect {
	fits := append(separators(head), dialect{' ', true}.try(head))
	most := slices.MaxFunc(fits, func(a, b fit) int { return cmp.Compare(a.numeric, b.numeric) }).numeric
	if headed := slices.DeleteFunc(slices.Clone(fits), func(f fit) bool { return !f.isHeaded() || 2*f.numeric < most }); len(headed) > 0 {
		fits = headed
	}
	best := fit{dialect: dialect{separator: ','}}
	for _, f := range fits {
		margin := 1.05
		if f.separator == ' ' && best.separator == '\t' && best.width > 1 && best.even >= f.even {
			margin = 2 // blanks split whatever tabs do, and the numbers in an id too
		}
		if f.score() > margin*best.score() {
			best = f
		}
	}
	return best.dialect
}

// isHeaded reports whether a record of names fills the width of the rows, with a usual one among them.
func (f fit) isHeaded() bool {
	isData := func(text string) bool {
		k, _ := table.KindOf(text)
		return k > table.Number || k == table.Number && strings.Contains(text, ".")
	}
	isName := func(text string) bool { return table.IsVectorName(text) || table.IsUsualName(text) }
	return f.width > 1 && !slices.ContainsFunc(f.first, isData) && slices.ContainsFunc(f.first, isName)
}

// textDialect returns the dialect of a file of tags or documents, or false if it is just lines.
func (s *sheet) textDialect(head []byte, ext string) (dialect, bool) {
	if s.SeeksTexts() && s.Column.Name == "" && ext != ".csv" && ext != ".tsv" {
		return dialect{}, false
	}
	fits := separators(head)
	commas := fits[len(fits)-1]
	fits = slices.DeleteFunc(fits, func(f fit) bool { return f.width < 2 || f.even <= 0.5 })
	for _, f := range fits {
		if s.namesColumn(f.first) || f.separator == '\t' && (f.even > 0.9 || ext == ".tsv") {
			return f.dialect, true
		}
	}
	labels := s.Goal == table.Tags && s.Role == table.Label // unlike an id, a label seldom has a separator in it
	for _, f := range fits {
		if f.even > 0.9 && (ext == ".csv" || labels && f.even == 1) {
			return f.dialect, true
		}
	}
	oneColumn := commas.width == 1 && commas.even == 1
	return commas.dialect, (s.Goal == table.Documents || s.SeeksTexts()) && ext == ".csv" && oneColumn
}
