package prep

import (
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

// A column holds the entries of a sparse column that are not 0.
type column struct {
	rows   []int
	values []float64
}

// fromSparse returns dense rows with the inner products of the given sparse
// ones, in at most n columns. Its cost does not depend on the width of x.
func fromSparse(x mat.RowNonZeroDoer, rows []int, o Options) (y *mat.Dense, unit float64) {
	columns, largest := map[int]column{}, 0.0
	for k, i := range rows {
		x.DoRowNonZero(i, func(_, j int, v float64) {
			c := columns[j]
			columns[j] = column{append(c.rows, k), append(c.values, v)}
			largest = max(largest, math.Abs(v))
		})
	}
	n := len(rows)
	gram := linalg.New(n, n)
	unit = unitFor(largest)
	for _, j := range slices.Sorted(maps.Keys(columns)) {
		c := columns[j]
		floats.Scale(1/unit, c.values)
		if o.Standardize {
			c.standardize(n)
		}
		for a, i := range c.rows {
			row := gram.RawRowView(i)
			for b, k := range c.rows {
				row[k] += c.values[a] * c.values[b]
			}
		}
	}
	root, _ := linalg.PivotedRoot(gram)
	if y = linalg.Transposed(root); o.Standardize {
		centre(y)
	}
	if o.Normalize {
		normalize(y)
	}
	return y, unit
}

// standardize gives the column, of n rows with its zeros, variance 1.
func (c column) standardize(n int) {
	if len(c.rows) == n {
		floats.AddConst(-c.values[0], c.values) // a full column may be constant
	}
	mean := floats.Sum(c.values) / float64(n)
	floats.Scale(weight(linalg.Dot(c.values, c.values)/float64(n)-mean*mean), c.values)
}
