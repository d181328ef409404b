package prep

import (
	"cmp"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

// stripColumns is how many columns of a wide matrix are copied at a time.
const stripColumns = 1024

// wide is some rows of a matrix that has more columns than that.
type wide struct {
	x           mat.Matrix
	rows        []int
	unit        float64
	standardize bool
	buffer      linalg.Buffer
}

// strips yields copies of the columns, in the unit, and standardised if that is asked.
func (w *wide) strips(yield func(*mat.Dense) bool) {
	_, p := w.x.Dims()
	for from := 0; from < p; from += stripColumns {
		strip := w.buffer.Matrix(len(w.rows), min(stripColumns, p-from))
		for k, i := range w.rows {
			row := strip.RawRowView(k)
			if raw, ok := w.x.(mat.RawRowViewer); ok {
				floats.ScaleTo(row, 1/w.unit, raw.RawRowView(i)[from:][:len(row)])
				continue
			}
			for j := range row {
				row[j] = w.x.At(i, from+j) / w.unit
			}
		}
		if w.standardize {
			standardize(strip)
		}
		if !yield(strip) {
			return
		}
	}
}

// lengths returns the length of each row, or 1 where that is 0.
func (w *wide) lengths() []float64 {
	lengths := make([]float64, len(w.rows))
	for strip := range w.strips {
		for i, length := range lengths {
			lengths[i] = math.Hypot(length, floats.Norm(strip.RawRowView(i), 2))
		}
	}
	for i, length := range lengths {
		lengths[i] = cmp.Or(length, 1)
	}
	return lengths
}

// fromWide returns rows with the distances of those of [fromDense], in at most n
// columns, and with no copy of x. It keeps their lengths too, unless the set is so far from
// the origin (a thousand times its spread) that its Gram matrix would lose the distances.
func fromWide(x mat.Matrix, rows []int, o Options) (y *mat.Dense, unit float64) {
	n, w := len(rows), &wide{x: x, rows: rows, unit: 1}
	for strip := range w.strips {
		unit = max(unit, largest(strip.RawMatrix().Data))
	}
	w.unit, w.standardize = unitFor(unit), o.Standardize
	var lengths []float64
	if o.Normalize {
		lengths = w.lengths()
	}
	// With m the mean and z the centred rows: zi·zj, zi·m and m·m.
	gram, along, square := linalg.New(n, n), make([]float64, n), 0.0
	for strip := range w.strips {
		for i, length := range lengths {
			floats.Scale(1/length, strip.RawRowView(i))
		}
		mean := centre(strip)
		linalg.AddGram(gram, strip)
		for i := range along {
			along[i] += linalg.Dot(strip.RawRowView(i), mean)
		}
		square += linalg.Dot(mean, mean)
	}
	if square < 1e6*mat.Trace(gram)/float64(n) {
		for i, own := range along {
			row := gram.RawRowView(i)[:i+1]
			floats.Add(row, along[:i+1])
			floats.AddConst(own+square, row)
		}
	}
	root, _ := linalg.PivotedRoot(gram)
	return linalg.Transposed(root), w.unit
}
