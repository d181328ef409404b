package table

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

var digits = regexp.MustCompile(`\d+`)

// pattern returns a column's name without its digits, which is the same for dim_7 and dim_10.
func (f Field) pattern() string { return digits.ReplaceAllString(f.Name, "#") }

// Padded respells a name so that part-2 sorts before part-10.
func Padded(name string) string {
	const zeros = "00000000000000000000"
	return digits.ReplaceAllStringFunc(name, func(n string) string { return zeros[min(len(n), len(zeros)):] + n })
}

// byNumber puts columns that differ only in their numbers in the order of those, since a
// table that was sorted by name has dim_10 before dim_2. Any others stay as they are.
func (t Fields) byNumber(columns []int) []int {
	pattern, keys := t[columns[0]].pattern(), make(map[int]string, len(columns))
	for _, i := range columns {
		if t[i].pattern() != pattern || strings.Contains(pattern, "#.#") { // 0.25 is no later than 0.5
			return columns
		}
		keys[i] = Padded(t[i].Name)
	}
	return slices.SortedStableFunc(slices.Values(columns), func(a, b int) int { return cmp.Compare(keys[a], keys[b]) })
}

// between returns the columns from one to another: by their numbers if they differ only in those, and otherwise by position.
func (t Fields) between(first, last int) []int {
	columns := t.where(func(Field) bool { return true })
	if pattern := t[first].pattern(); pattern == t[last].pattern() {
		columns = t.byNumber(t.where(func(f Field) bool { return f.pattern() == pattern }))
	}
	from, to := slices.Index(columns, first), slices.Index(columns, last)
	if from >= to {
		return nil
	}
	return distinct(columns[from : to+1])
}
