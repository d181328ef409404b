package generators

import (
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/embedverify/internal/kernelml/twin"
)

// Twin returns a rotation twin of s: a Gaussian set whose classes have exactly
// the sample means and covariances of those of s. Gaussian data is exchangeable
// with its twins, so any statistic that tells s from them shows that s is not Gaussian.
//
// If the rows of s have equal length, the twin's have that length too, and its
// moments are then very nearly those of s. The rows must be finite.
func Twin(rng *rand.Rand, s *Set) (*Set, error) {
	x := mat.DenseCopyOf(s.X)
	n, _ := x.Dims()
	if s.Labels != nil && len(s.Labels) != n {
		return nil, fmt.Errorf("%d rows, but %d labels", n, len(s.Labels))
	}
	classes, index := make([]int, n), map[string]int{}
	for i, label := range s.Labels {
		if _, ok := index[label]; !ok {
			index[label] = len(index)
		}
		classes[i] = index[label]
	}
	if err := twin.New(x, classes, nil).Draw(x, rng); err != nil {
		return nil, err
	}
	return &Set{Name: "twin of " + s.Name, X: x, Labels: s.Labels}, nil
}

// Twins is the rapid generator of the rotation twins of s.
func Twins(s *Set) *rapid.Generator[*Set] {
	return seededDraws(func(_ *rapid.T, rng *rand.Rand) (*Set, error) { return Twin(rng, s) })
}
