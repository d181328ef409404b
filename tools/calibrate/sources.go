package main

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
)

// mixture returns n rows in classes of the given shares, whose means are far
// enough apart for an accuracy well between chance and 100%.
func mixture(n, p int, c generators.Covariance, shares ...float64) generators.Mixture {
	m := generators.Mixture{Dims: p}
	for a, share := range shares {
		mean := make([]float64, len(shares))
		mean[a] = 1.5 * max(1, math.Pow(float64(p)/float64(n), 0.25))
		m.Classes = append(m.Classes, generators.Class{Rows: int(math.Round(share * float64(n))), Mean: mean, Covariance: c})
	}
	return m
}

// An edit changes row i of a set in place.
type edit func(rng *rand.Rand, i int, row []float64)

// blurred adds noise in proportion to the size of the row's entries.
func blurred(share float64) edit {
	return func(rng *rand.Rand, i int, row []float64) {
		noisy(share*floats.Norm(row, 2)/math.Sqrt(float64(len(row))))(rng, i, row)
	}
}

func unitLength(_ *rand.Rand, _ int, row []float64) { floats.Scale(1/floats.Norm(row, 2), row) }

// shifted moves one row in 20 along an axis.
func shifted(axis int, by float64) edit {
	return func(rng *rand.Rand, _ int, row []float64) {
		if rng.IntN(20) == 0 {
			row[axis] += by
		}
	}
}

// outwards moves one row in 20 along an axis, away from 0.
func outwards(axis int, by float64) edit {
	return func(rng *rand.Rand, _ int, row []float64) {
		if rng.IntN(20) == 0 {
			row[axis] += math.Copysign(by, row[axis])
		}
	}
}

// clustered moves each row along one of count axes, which the labels do not name.
func clustered(count int, by float64) edit {
	return func(rng *rand.Rand, _ int, row []float64) { row[3+rng.IntN(count)] += by }
}

// topics gives each half of n rows its own count clusters, of which the first is the largest.
func topics(n, count int, by float64) edit {
	return func(rng *rand.Rand, i int, row []float64) {
		row[3+2*i/n*count+min(rng.IntN(count), rng.IntN(count))] += by
	}
}

// unevenLengths scales each row by a log-normal factor.
func unevenLengths(sd float64) edit {
	return func(rng *rand.Rand, _ int, row []float64) { floats.Scale(math.Exp(sd*rng.NormFloat64()), row) }
}

func noisy(sd float64) edit {
	return func(rng *rand.Rand, _ int, row []float64) {
		for j := range row {
			row[j] += sd * rng.NormFloat64()
		}
	}
}

func edited(rng *rand.Rand, s *generators.Set, edits ...edit) *generators.Set {
	x := mat.DenseCopyOf(s.X)
	for i := range x.RawMatrix().Rows {
		for _, e := range edits {
			e(rng, i, x.RawRowView(i))
		}
	}
	return &generators.Set{Name: s.Name, X: x, Labels: s.Labels}
}

// sets is the source of a mixture's samples, with their rows edited.
func sets(name string, m generators.Mixture, edits ...edit) source {
	return source{name, func(rng *rand.Rand) (checks.Input, error) {
		s, err := m.Sample(rng)
		if err != nil {
			return checks.Input{}, err
		}
		if len(m.Classes) == 1 {
			s.Labels = nil
		}
		return checks.Input{Set: edited(rng, s, edits...)}, nil
	}}
}

// withDrift gives each set a reference, of which the set is an edited copy.
func withDrift(from source, e edit) source {
	return source{from.name, func(rng *rand.Rand) (checks.Input, error) {
		in, err := from.draw(rng)
		if err == nil && in.Set != nil {
			in.Reference, in.Set = in.Set, edited(rng, in.Set, e)
		}
		return in, err
	}}
}

// networkImages is the source of a mixture's images under one fixed ReLU network.
func networkImages(name string, m generators.Mixture) source {
	return source{name, func(rng *rand.Rand) (checks.Input, error) {
		network, err := generators.NewNetwork(rand.New(rand.NewPCG(1, 1)), generators.ReLU, m.Dims, m.Dims, m.Dims)
		if err != nil {
			return checks.Input{}, err
		}
		s, err := m.Sample(rng)
		if err == nil {
			s, err = network.Apply(s)
		}
		return checks.Input{Set: s}, err
	}}
}
