// Package rip measures restricted isometry constants: δk is the least δ with
//
//	(1 − δ)‖x‖² ≤ ‖Ax‖² ≤ (1 + δ)‖x‖²
//
// for every x with k entries that are not zero. It is known exactly only by
// trying every set of k columns. A search gives a lower bound, and the coherence
// an upper one.
//
// As in package sparse, columns has a row for each column of A.
package rip

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"

	"example.com/embedverify/internal/linalg"
)

// maxSubsets is the most sets of columns that Exact tries: a second or two.
const maxSubsets = 1e7

// Exact returns δk, for 1 ≤ k ≤ the number of columns.
func Exact(columns *mat.Dense, k int) (float64, error) {
	v, _ := columns.Dims()
	if k < 1 || k > v || combin.LogGeneralizedBinomial(float64(v), float64(k)) > math.Log(maxSubsets) {
		return 0, fmt.Errorf("cannot try every set of %d columns out of %d", k, v)
	}
	gram := mat.NewDense(v, v, nil)
	linalg.Gram(gram, columns)
	delta, subset, factor := 0.0, make([]int, k), make([]float64, k*k)
	for sets := combin.NewCombinationGenerator(v, k); sets.Next(); {
		sets.Combination(subset)
		// Most sets are within the δ found so far, which is cheaper to test than to measure.
		if within(gram, subset, delta, 1, factor) && within(gram, subset, delta, -1, factor) {
			continue
		}
		worst, _, err := extreme(columns, subset)
		if err != nil {
			return 0, err
		}
		delta = max(delta, math.Abs(worst))
	}
	return delta, nil
}

// within reports whether δI + sign·(G − I) has a Cholesky factor on the subset.
func within(gram *mat.Dense, subset []int, delta, sign float64, factor []float64) bool {
	const tie = 1e-13 // so that the many sets which equal δ are not all measured
	k := len(subset)
	for i, a := range subset {
		row := gram.RawRowView(a)
		for j, b := range subset[:i+1] {
			sum := sign * row[b]
			for l := range j {
				sum -= factor[i*k+l] * factor[j*k+l]
			}
			if j < i {
				factor[i*k+j] = sum / factor[j*k+j]
			} else if sum += delta + tie - sign; sum > 0 {
				factor[i*k+i] = math.Sqrt(sum)
			} else {
				return false
			}
		}
	}
	return true
}

// extreme returns the unit x on the subset that A distorts most, and its ‖Ax‖² − 1.
func extreme(columns *mat.Dense, subset []int) (distortion float64, x []float64, err error) {
	k := len(subset)
	gram := mat.NewDense(k, k, nil)
	for i, a := range subset {
		for j, b := range subset {
			gram.Set(i, j, linalg.Dot(columns.RawRowView(a), columns.RawRowView(b)))
		}
	}
	values, vectors, err := linalg.EigenSym(gram)
	if err != nil {
		return 0, nil, err
	}
	i := 0
	if 1-values[k-1] > values[0]-1 {
		i = k - 1
	}
	return values[i] - 1, vectors.RawRowView(i), nil
}

// LowerBound returns a lower bound on δk, and the columns that show it. It grows
// the set start, of at most k columns, by the one most aligned with its worst direction.
func LowerBound(columns *mat.Dense, k int, start ...int) (bound float64, subset []int, err error) {
	v, d := columns.Dims()
	subset = slices.Clone(start)
	image, products := make([]float64, d), make([]float64, v)
	for {
		distortion, x, err := extreme(columns, subset)
		if err != nil || len(subset) >= min(k, v) {
			return math.Abs(distortion), subset, err
		}
		clear(image)
		for i, j := range subset {
			linalg.Axpy(x[i], columns.RawRowView(j), image)
		}
		linalg.MulVec(products, columns, image)
		next := -1
		for j, c := range products {
			if (next < 0 || math.Abs(c) > math.Abs(products[next])) && !slices.Contains(subset, j) {
				next = j
			}
		}
		subset = append(subset, next)
	}
}
