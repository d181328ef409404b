package prep

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

// fromDense copies the given rows, in a unit that keeps their squares in range.
func fromDense(x mat.Matrix, rows []int, standardize bool) (y *mat.Dense, unit float64) {
	_, p := x.Dims()
	y = mat.NewDense(len(rows), p, nil)
	for k, i := range rows {
		if sparse, ok := x.(mat.RowNonZeroDoer); ok {
			sparse.DoRowNonZero(i, func(_, j int, v float64) { y.Set(k, j, v) })
		} else {
			mat.Row(y.RawRowView(k), i, x)
		}
	}
	data := y.RawMatrix().Data
	unit = unitFor(floats.Norm(data, math.Inf(1)))
	floats.Scale(1/unit, data)
	if !standardize {
		return y, unit
	}
	centre(y)
	weights := make([]float64, p)
	for k := range rows {
		for j, v := range y.RawRowView(k) {
			weights[j] += v * v
		}
	}
	for j, sum := range weights {
		weights[j] = weight(sum / float64(len(rows)))
	}
	for k := range rows {
		floats.Mul(y.RawRowView(k), weights)
	}
	return y, 1
}

// unitFor returns a power of two near largest. Dividing by it is exact.
func unitFor(largest float64) float64 {
	_, exponent := math.Frexp(largest)
	return math.Ldexp(1, max(exponent-1, -1022))
}

// weight returns the factor that standardises a column; a constant one is dropped.
func weight(variance float64) float64 {
	if variance > 0 {
		return 1 / math.Sqrt(variance)
	}
	return 0
}

// centre subtracts the mean row, and returns it. Taking the first row off
// beforehand makes a constant column exactly 0, and spares the digits of a set
// that lies far from the origin.
func centre(x *mat.Dense) []float64 {
	n, p := x.Dims()
	first, mean := slices.Clone(x.RawRowView(0)), make([]float64, p)
	for i := range n {
		floats.Sub(x.RawRowView(i), first)
		linalg.Axpy(1/float64(n), x.RawRowView(i), mean)
	}
	for i := range n {
		floats.Sub(x.RawRowView(i), mean)
	}
	floats.Add(mean, first)
	return mean
}

func normalize(x *mat.Dense) {
	n, _ := x.Dims()
	for i := range n {
		if length := floats.Norm(x.RawRowView(i), 2); length > 0 {
			floats.Scale(1/length, x.RawRowView(i))
		}
	}
}

// narrow returns rows with the same distances as those of x, in at most n
// columns. It keeps their lengths too, unless the set is so far from the origin
// (a thousand times its spread) that its Gram matrix would lose the distances.
func narrow(x *mat.Dense) *mat.Dense {
	n, p := x.Dims()
	if p <= n {
		return x
	}
	mean, data := centre(x), x.RawMatrix().Data
	if linalg.Dot(mean, mean) < 1e6*linalg.Dot(data, data)/float64(n) {
		for i := range n {
			floats.Add(x.RawRowView(i), mean)
		}
	}
	gram := mat.NewDense(n, n, nil)
	linalg.Gram(gram, x)
	return linalg.Root(gram)
}
