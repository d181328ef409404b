package gaussian

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/kernelml/prep"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/stats"
	"example.com/embedverify/theory"
)

var _ = check.Register(check.Check{
	ID:     "universality/kernel-shape",
	Method: 1,
	Gate:   check.Gate{Topic: check.Theory},
	Doc: check.Doc{
		Claim: "Only a kernel's value and first two derivatives at τ matter: the RBF kernel and its quadratic give the same matrix.",
		Method: "Couillet et al. claim this in the limit where all distances gather at τ, under the premise of concentration/tau. " +
			"The error is the mean gap between exp(−t/2) and the quadratic with the same f, f′ and f″ at τ, over all pairs of rows, " +
			"in units of the standard deviation of the RBF entries. Its logarithm is jackknifed over rows, ± 4 standard errors, " +
			"since the furthest rows weigh as their distance cubed, and the jackknife understates what unseen ones would do.",
		Tolerance: "0.10 is about what Gaussian rows give at the limit of concentration/tau, so the two checks agree on such rows. " +
			"On averaged word vectors, the two kernels' accuracies at γ = 1 are within 2 points below 0.15, and up to 5 apart above 0.2.",
		Failure: "The distances range too widely for the paper's expansion, so the choice of kernel matters beyond f′/f″. " +
			"The set is then outside the theory's premise, which is no damage: averaged word vectors often fail, since one direction holds much of their variance. " +
			"--standardize evens that out, and verify predict does not expand the kernel.",
	},
	Tolerance: 0.10,
	Run:       runKernelShape,
})

func runKernelShape(ctx context.Context, p *check.Pass) error {
	t, err := prepared.Distances.Get(ctx, p)
	if err != nil {
		return err
	}
	n, _ := t.Dims()
	f := theory.RBF(prep.Tau, 1)
	quadratic := func(t float64) float64 { return f.F + (t-prep.Tau)*(f.F1+(t-prep.Tau)*f.F2/2) }

	gaps, sums, squares, k := make([]float64, n), make([]float64, n), make([]float64, n), make([]float64, n)
	for i := range n {
		linalg.Exp(k, t.RawRowView(i), -0.5)
		for j, v := range t.RawRowView(i) {
			if j != i {
				gaps[i] += math.Abs(k[j] - quadratic(v))
				sums[i] += k[j] - f.F
				squares[i] += (k[j] - f.F) * (k[j] - f.F)
			}
		}
	}
	// The floors keep the ratio at 0, not 0/0, where all distances are equal but for rounding.
	logRatio := func(gap, sum, square, pairs float64) float64 {
		return math.Log(max(gap/pairs, 1e-15)) - math.Log(max(square/pairs-sum*sum/(pairs*pairs), 1e-18))/2
	}
	gap, sum, square := floats.Sum(gaps), floats.Sum(sums), floats.Sum(squares)
	without := make([]float64, n)
	for i := range without {
		without[i] = logRatio(gap-2*gaps[i], sum-2*sums[i], square-2*squares[i], float64((n-1)*(n-2)))
	}
	e := stats.AroundLog(math.Exp(logRatio(gap, sum, square, float64(n*(n-1)))), 4*stats.Jackknife(without))
	found := finding.Of(e, n)
	found.Advice = "the choice of kernel matters for these rows, so tune its bandwidth with verify predict"
	return reportLimit(ctx, p, found, false)
}
