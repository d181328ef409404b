// Package sparse recovers a sparse x from b = Ax: by basis pursuit, by
// orthogonal matching pursuit, and in principle, by the supporting-hyperplane test.
//
// A matrix A is passed as its transpose, so that each column lies together in
// memory: the argument called columns has a row for each column of A. Its
// entries must be finite.
package sparse

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

// A Vector lists the entries that are not zero, by rising index.
type Vector struct {
	Index []int
	Value []float64
}

// NewVector returns the vector with the given entries.
func NewVector(entries map[int]float64) Vector {
	var v Vector
	for j, x := range entries {
		if x != 0 {
			v.Index = append(v.Index, j)
		}
	}
	slices.Sort(v.Index)
	for _, j := range v.Index {
		v.Value = append(v.Value, entries[j])
	}
	return v
}

// At returns entry j.
func (v Vector) At(j int) float64 {
	if i, ok := slices.BinarySearch(v.Index, j); ok {
		return v.Value[i]
	}
	return 0
}

// Distance returns the largest difference between entries of v and w.
func (v Vector) Distance(w Vector) (far float64) {
	for _, j := range slices.Concat(v.Index, w.Index) {
		far = max(far, math.Abs(v.At(j)-w.At(j)))
	}
	return far
}

// Measure returns Ax.
func Measure(columns *mat.Dense, x Vector) []float64 {
	_, d := columns.Dims()
	b := make([]float64, d)
	for i, j := range x.Index {
		linalg.Axpy(x.Value[i], columns.RawRowView(j), b)
	}
	return b
}

// A Method is a way to find x.
type Method struct {
	// Greedy asks for orthogonal matching pursuit in place of basis pursuit.
	Greedy bool
	// NonNegative confines the search to x ≥ 0.
	NonNegative bool
}

// A Solution is a solver's answer.
type Solution struct {
	X Vector
	// Dual is the certificate of basis pursuit: a y with bᵀy = ‖x‖₁ and
	// |Aᵀy| ≤ 1 (Aᵀy ≤ 1 for non-negative x). It proves that no other solution
	// of Ax = b has a smaller norm, though one may tie.
	Dual []float64
	// Steps is how many columns matching pursuit took, with those that it dropped again.
	Steps int
	// Converged is false if the solver gave up, as it must when Ax = b has no
	// solution. X and Dual are then empty.
	Converged bool
}

// Solve solves Ax = b for each b. Progress, if not nil, is called as each ends,
// perhaps from several goroutines.
func Solve(ctx context.Context, columns *mat.Dense, bs [][]float64, m Method, progress func()) ([]Solution, error) {
	out := make([]Solution, len(bs))
	if m.Greedy {
		return out, sweep(ctx, columns, len(bs), progress, func(i int, room *storage) problem {
			return newMatching(columns, bs[i], m.NonNegative, room, &out[i])
		})
	}
	w := whiten(columns, len(bs))
	err := sweep(ctx, w.columns, len(bs), progress, func(i int, room *storage) problem {
		return newPursuit(w.columns, w.forward(bs[i]), m.NonNegative, room, &out[i])
	})
	for _, s := range out {
		w.back(s.Dual)
	}
	return out, err
}

// Scatter returns a vector of the given size with the values in random places.
func Scatter(rng *rand.Rand, values []float64, size int, signed bool) Vector {
	entries := map[int]float64{}
	for len(entries) < len(values) {
		if j := rng.IntN(size); entries[j] == 0 {
			x := values[len(entries)]
			if signed && rng.IntN(2) == 0 {
				x = -x
			}
			entries[j] = x
		}
	}
	return NewVector(entries)
}
