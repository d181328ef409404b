package generators_test

import (
	"math"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/stats/seed"
)

func TestSubsetsKeepRowsWithTheirLabels(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		whole := rapid.OneOf(generators.GaussianSets(), generators.StudentSets()).Draw(t, "set")
		for i := range whole.Labels {
			whole.Labels[i] = strconv.Itoa(i)
		}
		part, seen := generators.Subsets(whole).Draw(t, "subset"), map[int]bool{}
		for i, label := range part.Labels {
			from, err := strconv.Atoi(label)
			if err != nil || seen[from] {
				t.Fatalf("row %q is unknown, or is drawn twice", label)
			}
			seen[from] = true
			got, source := mat.Row(nil, i, part.X), mat.Row(nil, from, whole.X)
			if len(got) == len(source) && !slices.Equal(got, source) || floats.Norm(got, 2) > floats.Norm(source, 2) {
				t.Fatalf("row %d is not a projection of row %d", i, from)
			}
		}
		if n, _ := part.X.Dims(); n != len(seen) || 2*n < len(whole.Labels) {
			t.Fatalf("%d rows with %d labels, of %d", n, len(seen), len(whole.Labels))
		}
	})
}

func TestSubsetOfASparseMatrix(t *testing.T) {
	band := mat.NewBandDense(3, 3, 0, 0, []float64{1, 2, 4})
	part, err := generators.Subset(seed.Rand(1, ""), &generators.Set{X: band}, 3, 3)
	if err != nil || mat.Sum(part.X) != 7 || part.Labels != nil {
		t.Errorf("got %v, %v", part, err)
	}
	for _, size := range [][2]int{{0, 3}, {4, 3}, {3, 0}, {3, 4}} {
		if _, err := generators.Subset(seed.Rand(1, ""), &generators.Set{X: band}, size[0], size[1]); err == nil {
			t.Errorf("a subset of %v was drawn from 3 × 3", size)
		}
	}
}

func TestSparseSetsHaveShortUnitRows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := generators.SparseSets().Draw(t, "set").X.(*mat.Dense)
		n, _ := x.Dims()
		for i := range n {
			row := x.RawRowView(i)
			used := floats.Count(func(v float64) bool { return v != 0 }, row)
			if length := math.Sqrt(floats.Dot(row, row)); used > 8 || !(math.Abs(length-1) < 1e-12) {
				t.Fatalf("row %d has %d entries and length %g", i, used, length)
			}
		}
	})
	if _, err := generators.Sparse(seed.Rand(1, ""), 3, 0, 1); err == nil {
		t.Error("a set of no dimensions was drawn")
	}
}
