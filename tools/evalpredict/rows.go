package main

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/kernelml/prep"
)

// noisyCopies repeats a set, whose rows have variance 1, and adds noise of variance 0.01.
func noisyCopies(rng *rand.Rand, s *prep.Set, copies int) *generators.Set {
	rows := make([]int, copies*len(s.Class))
	for i := range rows {
		rows[i] = i % len(s.Class)
	}
	set := subset(s, rows)
	x := mat.DenseCopyOf(set.X)
	sd := 0.1 / math.Sqrt(float64(x.RawMatrix().Cols))
	x.Apply(func(_, _ int, v float64) float64 { return v + sd*rng.NormFloat64() }, x)
	set.X = x
	return set
}

func subset(s *prep.Set, rows []int) *generators.Set {
	_, p := s.X.Dims()
	x, labels := mat.NewDense(len(rows), p, nil), make([]string, len(rows))
	for k, i := range rows {
		x.SetRow(k, s.X.RawRowView(i))
		labels[k] = s.Names[s.Class[i]]
	}
	return &generators.Set{X: x, Labels: labels}
}

// classCounts divides n rows between the classes, in the proportions of s.
func classCounts(s *prep.Set, n int) []int {
	counts := make([]int, len(s.Sizes))
	counts[0] = n
	for c := 1; c < len(counts); c++ {
		counts[c] = int(math.Round(float64(s.Sizes[c]) / float64(len(s.Class)) * float64(n)))
		counts[0] -= counts[c]
	}
	return counts
}

// split draws the given number of rows from each class, and returns them and the
// rest. The set is so many copies of itself, and a row's copies go with it.
func split(rng *rand.Rand, class []int, copies int, counts []int) (drawn, rest []int) {
	items := len(class) / copies
	for _, item := range rng.Perm(items) {
		side := &rest
		if counts[class[item]] -= copies; counts[class[item]] >= 0 {
			side = &drawn
		}
		for i := item; i < len(class); i += items {
			*side = append(*side, i)
		}
	}
	return drawn, rest
}
