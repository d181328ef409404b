package vecfile

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/generators"
)

// LoadWords reads a word table: a word2vec, GloVe or fastText file, or any other
// format that has a word beside each vector. It keeps the words that want
// accepts, or all if want is nil; rows count from 0, and want may be asked about
// one more than once. A word keeps its first vector that is finite and not zero.
func LoadWords(ctx context.Context, o Options, path string, want func(row int, word string) bool) (table *generators.WordTable, warnings []string, err error) {
	o.Labels, o.LabelColumn = nil, ""
	table = &generators.WordTable{Name: setName([]string{path})}
	var values []float64
	var unusable []string
	seen := map[string]bool{}
	s := &scan{Options: o, goal: words, wanted: want}
	s.emit = func(r *record) error {
		switch {
		case seen[r.text] || want != nil && !want(s.rows, r.text):
		case r.null() || !(r.Norm() > 0):
			unusable = append(unusable, quoted(r.text))
		default:
			word := strings.Clone(r.text)
			seen[word] = true
			if values == nil && want == nil {
				values = make([]float64, 0, s.promised*len(r.Values))
			}
			if cap(values)-len(values) < len(r.Values) {
				values = slices.Grow(values, len(values)) // append would grow by a quarter, and copy far more
			}
			table.Words, values = append(table.Words, word), append(values, r.Values...)
		}
		return nil
	}
	if err := s.run(ctx, path, newMeter(o, path)); err != nil {
		return nil, nil, err
	}
	if values == nil {
		return nil, nil, fmt.Errorf("%s: none of its %d words is among those needed, with a usable vector", displayName(path), s.rows)
	}
	if len(unusable) > 0 {
		s.warn("left out words whose vectors are zero or not finite: %s", listed(unusable))
	}
	table.Vectors = mat.NewDense(len(table.Words), len(values)/len(table.Words), values)
	return table, s.source.Warnings, nil
}
