package prep

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

// fromDense copies the given rows, in a unit that keeps their squares in range.
func fromDense(x mat.Matrix, rows []int, o Options) (y *mat.Dense, unit float64) {
	_, p := x.Dims()
	y = linalg.New(len(rows), p)
	for k, i := range rows {
		if sparse, ok := x.(mat.RowNonZeroDoer); ok {
			sparse.DoRowNonZero(i, func(_, j int, v float64) { y.Set(k, j, v) })
		} else {
			mat.Row(y.RawRowView(k), i, x)
		}
	}
	data := y.RawMatrix().Data
	unit = unitFor(largest(data))
	if floats.Scale(1/unit, data); o.Standardize {
		standardize(y)
	}
	if o.Normalize {
		normalize(y)
	}
	return y, unit
}

func largest(values []float64) (size float64) {
	for _, v := range values {
		if v > size || -v > size {
			size = math.Abs(v)
		}
	}
	return size
}

// standardize gives each column mean 0 and variance 1.
func standardize(x *mat.Dense) {
	n, p := x.Dims()
	centre(x)
	weights := make([]float64, p)
	for i := range n {
		for j, v := range x.RawRowView(i) {
			weights[j] += v * v
		}
	}
	for j, sum := range weights {
		weights[j] = weight(sum / float64(n))
	}
	for i := range n {
		floats.Mul(x.RawRowView(i), weights)
	}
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
