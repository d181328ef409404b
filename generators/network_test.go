package generators_test

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/stats/seed"
)

// stretch returns the largest factor by which the network moves two neighbouring rows apart.
func stretch(t rapid.TB, network *generators.Network, scale float64, dims int) float64 {
	class := generators.Class{Rows: 200, Covariance: generators.Covariance{Scale: scale}}
	s, err := generators.Mixture{Dims: dims, Classes: []generators.Class{class}}.Sample(seed.Rand(1, "stretch"))
	if err != nil {
		t.Fatal(err)
	}
	image, err := network.Apply(s)
	if err != nil {
		t.Fatal(err)
	}
	gap := func(x mat.Matrix, i int) float64 { return floats.Distance(mat.Row(nil, i, x), mat.Row(nil, i+1, x), 2) }
	most := 0.0
	for i := range class.Rows - 1 {
		most = max(most, gap(image.X, i)/gap(s.X, i))
	}
	return most
}

func TestNetworksKeepToTheirConstant(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		dims := rapid.IntRange(1, 12).Draw(t, "dims")
		network := generators.Networks(dims).Draw(t, "network")
		scale := rapid.SampledFrom([]float64{1e-6, 1, 1e8}).Draw(t, "scale")
		if got := stretch(t, network, scale, dims); !(got <= network.Lipschitz()*(1+1e-9)) {
			t.Fatalf("stretched by %g, past %g", got, network.Lipschitz())
		}
	})
}

// Near 0, tanh is the identity, and a network that only widens attains its constant.
func TestLipschitzConstantIsSharp(t *testing.T) {
	network, err := generators.NewNetwork(seed.Rand(1, ""), generators.Tanh, 5, 10, 45)
	if err != nil {
		t.Fatal(err)
	}
	if got := stretch(t, network, 1e-8, 5); math.Abs(got-3) > 1e-6 || math.Abs(network.Lipschitz()-3) > 1e-12 {
		t.Errorf("stretched by %g with a constant of %g, want 3", got, network.Lipschitz())
	}
}

func TestLipschitzSetsAreActivated(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		x := generators.LipschitzSets().Draw(t, "set").X
		low, high := mat.Min(x), mat.Max(x)
		if rectified, squashed := low == 0 && high > 0, -1 <= low && low < 0 && high <= 1; !rectified && !squashed {
			t.Fatalf("entries from %g to %g", low, high)
		}
	})
}

func TestBadNetworks(t *testing.T) {
	rng := seed.Rand(1, "")
	for _, widths := range [][]int{nil, {3}, {3, 0}} {
		if _, err := generators.NewNetwork(rng, generators.ReLU, widths...); err == nil {
			t.Errorf("widths %v were accepted", widths)
		}
	}
	if _, err := generators.NewNetwork(rng, "sine", 2, 2); err == nil {
		t.Error("an unknown activation was accepted")
	}
	if _, err := generators.Networks(3).Example(1).Apply(&generators.Set{X: mat.NewDense(2, 4, nil)}); err == nil {
		t.Error("rows of the wrong width were accepted")
	}
}
