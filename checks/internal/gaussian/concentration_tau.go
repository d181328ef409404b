package gaussian

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/kernelml/prep"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/stats"
)

var _ = check.Register(check.Check{
	ID:     "concentration/tau",
	Method: 1,
	Gate: check.Gate{
		Topic: check.Theory,
		Error: check.Rule{Drift: 0.2}, // the tolerance spans all sound models, and one model's spread varies far less
	},
	Doc: check.Doc{
		Claim: "Within a class, all pairs of rows are about equally far apart.",
		Method: "This is Equation 1 of Couillet et al., a limit in many dimensions for covariances of bounded spectral norm. " +
			"The error is the spread, sd/mean of the distances ‖xi − xj‖ within a class, for the worst class. " +
			"Its logarithm is jackknifed over rows, since pairs are not independent, and the interval is ± 3 standard errors. " +
			"The measure tau is τ̂, the mean of ‖xi − xj‖²/p over all pairs. The measure spectral-norm is the largest ‖C‖ of a class, on the scale " +
			"where the identity has 1 and a single direction p. Above √p, and what few rows add, the premise counts as not met.",
		Tolerance: "Gaussian rows in p equal dimensions have a spread near 1/√(2p), so 0.30 asks for about six such dimensions. " +
			"Sentence and image models are well inside that, and four dimensions are outside.",
		Failure: "A few directions, or the rows' lengths, decide the distances, so expansions of a kernel around τ are poor. " +
			"Such a set is outside the premise of Equation 1, and does not refute it. " +
			"The vectors may still be good ones. A PASS does not show that they are Gaussian: tf-idf has the narrowest distances of all.",
	},
	Tolerance: 0.30,
	Run:       runTau,
})

func runTau(ctx context.Context, p *check.Pass) error {
	s, err := prepared.Set.Get(ctx, p)
	if err != nil {
		return err
	}
	t, err := prepared.Distances.Get(ctx, p)
	if err != nil {
		return err
	}
	p.Measure(finding.Measure("tau", stats.AroundLog(s.Tau, 3*tauError(s)), check.Plain, len(s.Rows)))
	norm, err := classNorm.Get(ctx, p)
	if err != nil {
		return err
	}
	p.Measure(check.Measure{ID: "spectral-norm", Value: norm.value, Rows: len(s.Rows), Note: fmt.Sprintf("the largest ‖C‖ of a class at τ = 2, between 1 and about p = %d", norm.dims)})

	var worst stats.Estimate
	var note string
	for c, rows := range prepared.Members(s) {
		e := distanceSpread(t, rows)
		if e.Value > worst.Value && len(s.Names) > 1 {
			note = fmt.Sprintf("class %q has the widest distances", s.Names[c])
		}
		worst = worst.Max(e)
	}
	f := finding.Of(worst, len(s.Rows))
	f.Measured, f.Advice = &worst.Value, note
	return reportLimit(ctx, p, f, false)
}

// tauError returns the relative standard error of τ̂, which is in proportion to
// the rows' mean squared distance from their centre.
func tauError(s *prep.Set) float64 {
	squares := make([]float64, len(s.Rows))
	for i := range squares {
		squares[i] = linalg.Dot(s.X.RawRowView(i), s.X.RawRowView(i))
	}
	mean, sd := stat.MeanStdDev(squares, nil)
	return sd / mean / math.Sqrt(float64(len(squares)))
}

// distanceSpread returns sd/mean of the distances between the given rows.
func distanceSpread(t *mat.Dense, rows []int) stats.Estimate {
	m := float64(len(rows))
	sums, squares := make([]float64, len(rows)), make([]float64, len(rows))
	var sum, square float64
	for a, i := range rows {
		from := t.RawRowView(i)
		for _, j := range rows {
			sums[a] += math.Sqrt(from[j])
			squares[a] += from[j]
		}
		sum, square = sum+sums[a], square+squares[a]
	}
	// A spread under 1e-6 is lost in the rounding of the sums.
	logSpread := func(sum, square, pairs float64) float64 {
		if sum <= 0 {
			return math.Log(1e-6)
		}
		return math.Log(max(square*pairs/(sum*sum)-1, 1e-12)) / 2
	}
	without := make([]float64, len(rows))
	for a := range rows {
		without[a] = logSpread(sum-2*sums[a], square-2*squares[a], (m-1)*(m-2))
	}
	return stats.AroundLog(math.Exp(logSpread(sum, square, m*(m-1))), 3*stats.Jackknife(without))
}
