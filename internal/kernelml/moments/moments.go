// Package moments estimates, without bias, the statistics of two classes that
// the closed forms take. It feeds predictions, and so shares nothing with the
// measurements but linear algebra.
package moments

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

// Moments has the fields of theory.Moments, and converts to it.
type Moments struct {
	MeanGap float64
	Trace   [2]float64
	Square  [2]float64
	Cross   float64
	Along   [2]float64
}

// Estimate returns the moments of classes 0 and 1 of x, each of at least 3 rows.
// The estimates are unbiased for Gaussian rows, so a small one may be negative.
func Estimate(x *mat.Dense, class []int) Moments {
	var (
		m     Moments
		mean  [2][]float64
		z     [2]*mat.Dense
		count [2]float64
	)
	for a := range 2 {
		z[a], mean[a] = Centred(x, class, a)
		rows, _ := z[a].Dims()
		count[a] = float64(rows)
		m.Trace[a], m.Square[a] = Traces(z[a])
	}
	m.Cross = sumSquares(linalg.Mul(z[0], z[1].T())) / ((count[0] - 1) * (count[1] - 1))

	gap := floats.SubTo(make([]float64, len(mean[0])), mean[1], mean[0])
	m.MeanGap = linalg.Dot(gap, gap) - m.Trace[0]/count[0] - m.Trace[1]/count[1]
	for a := range 2 {
		along := make([]float64, int(count[a]))
		linalg.MulVec(along, z[a], gap)
		m.Along[a] = linalg.Dot(along, along)/(count[a]-1) - m.Square[a]/count[a] - m.Cross/count[1-a]
	}
	return m
}

// Centred returns the rows of class a less their mean, and that mean. With no
// classes, it takes every row.
func Centred(x *mat.Dense, class []int, a int) (z *mat.Dense, mean []float64) {
	n, p := x.Dims()
	var rows []int
	mean = make([]float64, p)
	for i := range n {
		if class == nil || class[i] == a {
			rows = append(rows, i)
			floats.Add(mean, x.RawRowView(i))
		}
	}
	floats.Scale(1/float64(len(rows)), mean)
	z = linalg.New(len(rows), p)
	for k, i := range rows {
		floats.SubTo(z.RawRowView(k), x.RawRowView(i), mean)
	}
	return z, mean
}

// Traces returns tr C and tr C² from m ≥ 3 centred rows. The plain tr Ĉ² is too
// large by about (tr C)²/m, which is most of it when p is near m.
func Traces(z *mat.Dense) (trace, square float64) {
	rows, p := z.Dims()
	var short mat.Matrix = z
	if p < rows {
		short = z.T()
	}
	gram := mat.NewDense(min(rows, p), min(rows, p), nil)
	linalg.Gram(gram, short)
	m := float64(rows)
	trace = mat.Trace(gram) / (m - 1)
	plain := sumSquares(gram) / ((m - 1) * (m - 1))
	return trace, (m - 1) * (m - 1) / ((m - 2) * (m + 1)) * (plain - trace*trace/(m-1))
}

func sumSquares(a *mat.Dense) float64 {
	data := a.RawMatrix().Data
	return linalg.Dot(data, data)
}
