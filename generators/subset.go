package generators

import (
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/embedverify/internal/linalg"
)

// Subset draws n different rows of s, with their labels, and projects them on a
// random subspace of dims dimensions. If dims is that of s, the rows are left as
// they are. A projection is 1-Lipschitz, so a subset of a concentrated set is
// concentrated too. X is a [*mat.Dense].
func Subset(rng *rand.Rand, s *Set, n, dims int) (*Set, error) {
	rows, p := s.X.Dims()
	if s.Labels != nil && len(s.Labels) != rows {
		return nil, fmt.Errorf("%d rows, but %d labels", rows, len(s.Labels))
	}
	if n < 1 || n > rows || dims < 1 || dims > p {
		return nil, fmt.Errorf("a set of %d × %d has no subset of %d × %d", rows, p, n, dims)
	}
	x := mat.NewDense(n, p, nil)
	var labels []string
	for to, from := range rng.Perm(rows)[:n] {
		if sparse, ok := s.X.(mat.RowNonZeroDoer); ok {
			sparse.DoRowNonZero(from, func(_, j int, v float64) { x.Set(to, j, v) })
		} else {
			mat.Row(x.RawRowView(to), from, s.X)
		}
		if s.Labels != nil {
			labels = append(labels, s.Labels[from])
		}
	}
	if dims < p {
		frame, err := haarFrame(rng, p, dims)
		if err != nil {
			return nil, err
		}
		x = linalg.Mul(x, frame)
	}
	return &Set{Name: "subset of " + s.Name, X: x, Labels: labels}, nil
}

// Subsets is the rapid generator of subsets of s that keep at least half of its
// rows and of its dimensions.
func Subsets(s *Set) *rapid.Generator[*Set] {
	return seededDraws(func(t *rapid.T, rng *rand.Rand) (*Set, error) {
		n, p := s.X.Dims()
		return Subset(rng, s, rapid.IntRange((n+1)/2, n).Draw(t, "rows"), p-rapid.IntRange(0, p/2).Draw(t, "dims dropped"))
	})
}
