package logistic

import (
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/sensing/sparse"
)

// Rows are examples, dense or sparse.
type Rows interface {
	// Width is the length of a row, and of a classifier.
	Width() int
	// Dot returns wᵀxi.
	Dot(i int, w []float64) float64

	add(i int, alpha float64, w []float64)
	square(i int) float64
}

// Dense returns the rows of x.
func Dense(x *mat.Dense) Rows { return dense{x} }

type dense struct{ x *mat.Dense }

func (r dense) Width() int                            { return r.x.RawMatrix().Cols }
func (r dense) Dot(i int, w []float64) float64        { return linalg.Dot(r.x.RawRowView(i), w) }
func (r dense) add(i int, alpha float64, w []float64) { linalg.Axpy(alpha, r.x.RawRowView(i), w) }
func (r dense) square(i int) float64                  { return r.Dot(i, r.x.RawRowView(i)) }

// Sparse returns rows of the given width.
func Sparse(x []sparse.Vector, width int) Rows { return bags{x, width} }

type bags struct {
	x     []sparse.Vector
	width int
}

func (r bags) Width() int           { return r.width }
func (r bags) square(i int) float64 { return linalg.Dot(r.x[i].Value, r.x[i].Value) }

func (r bags) Dot(i int, w []float64) (sum float64) {
	for k, j := range r.x[i].Index {
		sum += r.x[i].Value[k] * w[j]
	}
	return sum
}

func (r bags) add(i int, alpha float64, w []float64) {
	for k, j := range r.x[i].Index {
		w[j] += alpha * r.x[i].Value[k]
	}
}
