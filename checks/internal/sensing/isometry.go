package sensing

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/sensing/rip"
	"example.com/embedverify/theory"
)

var _ = check.Register(prove.Theorem("recovery/isometry",
	check.Doc{
		Claim: "The bounds on the restricted isometry constant always hold, and constructed matrices come close to them.",
		Method: `δk is found exactly, from every set of k columns. Three formulas are tried from both sides.

If norms are kept to within 1 ± ε, then δ ≤ 2ε + ε². It is attained if A stretches more than it shrinks. The control takes δ = 2ε.

For unit columns of coherence μ, δk ≤ (k − 1)μ, and a search finds no more than δk. It is attained at k = 2, and for every k by columns at equal angles. It is also tried at every k on Rademacher, Gaussian and Hadamard matrices of any shape. The control takes δ = μ.

A Gaussian matrix has ε ≤ (√k + √(2 ln(2·sets/chance)))/√d. No matrix attains that, but each term is the limit of some case, and is isolated in it: one set of 100,000 columns; the exact tail of a single entry, at a chance of 1e-300; and the longest k entries of a row with 2⁴⁰.`,
		Tolerance: "1e-9 for what is attained. The Gaussian bound must be above its three cases, by no more than its other terms explain. For the set that is √(2 ln(2/chance)/k) = 1.7%, and 4% is allowed with the noise. For the entry it is 2/√(2 ln(2/chance)) = 5.4%, and 7% is allowed. For the row, √k is 13% of the bound and the normal tail's factor before its exponential 5%, and 24% is allowed.",
		Failure:   "A formula or the enumeration is wrong, and so may be the bounds that 'verify words' prints.",
	},
	prove.Claim[sensingCase]{Name: "norms and squares", Cases: tallCases, Count: 128, Try: trySquaredDistortion},
	prove.Claim[sensingCase]{Name: "coherence", Cases: smallCases, Count: 16, Try: tryCoherenceBound},
	prove.Claim[*mat.Dense]{Name: "any matrix", Cases: generators.SensingMatrices(8, 16), Count: 64, Try: tryAnyMatrix},
	prove.Claim[sensingCase]{Name: "Gaussian bound", Cases: smallCases, Count: 8, Try: tryGaussianBound},
))

// tallCases have k independent columns, and no others.
var tallCases = rapid.Custom(func(t *rapid.T) sensingCase {
	k := rapid.IntRange(2, 6).Draw(t, "k")
	return sensingCase{gaussianFamily, k * rapid.IntRange(3, 10).Draw(t, "dims/k"), k, k}
})

var smallCases = rapid.Custom(func(t *rapid.T) sensingCase {
	return sensingCase{gaussianFamily, rapid.IntRange(4, 60).Draw(t, "dims"), rapid.IntRange(6, 12).Draw(t, "words"), rapid.IntRange(3, 5).Draw(t, "k")}
})

// singular returns the squares of A's singular values, falling, and in each row the unit x that has one.
func singular(columns *mat.Dense) ([]float64, *mat.Dense, error) {
	return linalg.EigenSym(linalg.Mul(columns, columns.T()))
}

func trySquaredDistortion(_ context.Context, c sensingCase, rng *rand.Rand) ([]prove.Figure, error) {
	columns := c.draw(rng)
	squares, _, errSingular := singular(columns)
	delta, errDelta := rip.Exact(columns, c.k)
	if err := cmp.Or(errSingular, errDelta); err != nil {
		return nil, err
	}
	most, least := math.Sqrt(squares[0]), math.Sqrt(squares[c.k-1])
	holds := prove.Below("δ", delta, theory.SquaredDistortion(max(most-1, 1-least))+rounding)

	columns.Scale(1/least, columns)
	delta, err := rip.Exact(columns, c.k)
	epsilon := most/least - 1
	attained := prove.Near("δ of a stretch", delta, theory.SquaredDistortion(epsilon), rounding)
	return []prove.Figure{holds, attained, attained.Control("δ = 2ε", 2*epsilon)}, err
}

func tryCoherenceBound(ctx context.Context, c sensingCase, rng *rand.Rand) ([]prove.Figure, error) {
	columns := toUnitLength(c.draw(rng))
	closest, err := coherence(ctx, columns)
	if err != nil {
		return nil, err
	}
	// Each of these columns has a dimension of its own, and one that all share.
	mu, equiangular := closest.Product, mat.NewDense(c.words, c.words+1, nil)
	for j := range c.words {
		equiangular.Set(j, j, math.Sqrt(1-mu))
		equiangular.Set(j, c.words, math.Sqrt(mu))
	}
	found, _, errSearch := rip.LowerBound(columns, c.k, closest.First, closest.Second)
	delta, errDelta := rip.Exact(columns, c.k)
	pair, errPair := rip.Exact(columns, 2)
	equal, errEqual := rip.Exact(equiangular, c.k)
	holds := prove.Below("δk", delta, theory.CoherenceBound(c.k, mu)+rounding)
	return []prove.Figure{
		holds, holds.Control("δ = μ", mu+rounding),
		prove.Below("the search", found, delta+rounding),
		prove.Near("δ2", pair, theory.CoherenceBound(2, mu), rounding),
		prove.Near("δk at equal angles", equal, theory.CoherenceBound(c.k, mu), rounding),
	}, cmp.Or(errSearch, errDelta, errPair, errEqual)
}

// tryAnyMatrix holds every δk to the bound from coherence, with columns that may be equal or orthogonal.
func tryAnyMatrix(ctx context.Context, drawn *mat.Dense, _ *rand.Rand) (figures []prove.Figure, _ error) {
	columns := toUnitLength(mat.DenseCopyOf(drawn))
	words, _ := columns.Dims()
	var closest rip.Pair
	if words > 1 {
		var err error
		if closest, err = coherence(ctx, columns); err != nil {
			return nil, err
		}
	}
	for k := 1; k <= words; k++ {
		delta, err := rip.Exact(columns, k)
		if err != nil {
			return nil, err
		}
		figures = append(figures, prove.Below("δk", delta, theory.CoherenceBound(k, closest.Product)+rounding))
	}
	return figures, nil
}

func tryGaussianBound(_ context.Context, c sensingCase, rng *rand.Rand) ([]prove.Figure, error) {
	const (
		wide, wideDims = 100_000, 2
		rare           = 1e-300
		row            = 1 << 40
	)
	delta, errDelta := rip.Exact(c.draw(rng), c.k)
	// A and Aᵀ have the same singular values.
	squares, _, errSet := singular(mat.DenseCopyOf(generators.GaussianVectors(rng, wide, wideDims).T()))
	if err := cmp.Or(errDelta, errSet); err != nil {
		return nil, err
	}
	// The largest of very many |g| have tail chances that are the first arrivals of a Poisson process.
	k, arrival, longest := 20*c.k, 0.0, 0.0
	for range k {
		arrival += rng.ExpFloat64()
		longest += math.Pow(distuv.UnitNormal.Quantile(arrival/row/2), 2)
	}
	// ε lies between the bound and a share less.
	near := func(name string, epsilon, bound, share float64) prove.Figure {
		return prove.Ratio(name, epsilon, bound*(1-share/2), share/(2-share))
	}
	return []prove.Figure{
		prove.Below("δk", delta, theory.SquaredDistortion(theory.RandomDistortion(c.k, c.words, c.dims, prove.Chance))),
		near("ε of one set", math.Sqrt(squares[0])-1, theory.RandomDistortion(wide, wide, wideDims, prove.Chance), 0.04),
		near("ε of one entry", -distuv.UnitNormal.Quantile(rare/2)-1, theory.RandomDistortion(1, 1, 1, rare), 0.07),
		near("ε of one row", math.Sqrt(longest)-1, theory.RandomDistortion(k, row, 1, prove.Chance), 0.24),
	}, nil
}
