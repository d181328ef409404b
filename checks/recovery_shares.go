package checks

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/internal/stats"
)

func solvedScores(scores []float64) []float64 {
	return slices.DeleteFunc(slices.Clone(scores), math.IsNaN)
}

// documentMean returns the mean of scores that lie between low and 1. Those
// that are NaN are left out of it, and its interval allows them any value.
//
// The interval is Wald's after adding z²/2 pseudo-documents, half at each end, in
// the manner of Agresti and Coull: it stays honest when all the scores are equal.
func documentMean(scores []float64, low float64) stats.Estimate {
	const high, pseudo = 1, stats.Z99 * stats.Z99 / 4
	known := solvedScores(scores)
	if len(known) == 0 {
		return stats.Estimate{Value: (low + high) / 2, Low: low, High: high}
	}
	n, value := float64(len(known)), stat.Mean(known, nil)
	weights := append(slices.Repeat([]float64{1}, len(known)), pseudo, pseudo)
	centre, variance := stat.PopMeanVariance(append(known, low, high), weights)
	half := stats.Z99 * math.Sqrt(variance/(n+2*pseudo))
	solved := n / float64(len(scores))
	return stats.Estimate{
		Value: value,
		Low:   min(value, solved*(centre-half)+(1-solved)*low),
		High:  max(value, solved*(centre+half)+(1-solved)*high),
	}.Clip(low, high)
}

// documentShare returns the share of scores that are 1, the others being 0 or NaN.
func documentShare(scores []float64) stats.Estimate {
	n, known := float64(len(scores)), solvedScores(scores)
	sum := floats.Sum(known)
	return stats.Estimate{
		Value: sum / max(1, float64(len(known))),
		Low:   stats.Wilson(sum/n, len(scores)).Low,
		High:  stats.Wilson((sum+n-float64(len(known)))/n, len(scores)).High,
	}
}

// documentLead returns the mean of a − b, paired by document.
func documentLead(a, b []float64) stats.Estimate {
	return documentMean(floats.SubTo(make([]float64, len(a)), a, b), -1)
}

// A contest sets a table against Rademacher vectors of its size, on the same
// signals. Rademacher vectors themselves are set against the predicted transition.
type contest struct {
	measured, expected []float64
	// predicted says that expected holds chances, and not a second measurement.
	predicted bool
}

// A scoring scores each document under the given word vectors. Its case is
// that of the measures which it records: empty for the input's own vectors.
type scoring func(words *mat.Dense, measureCase string) ([]float64, error)

const baselineCase = "rademacher"

func newContest(ctx context.Context, p *Pass, s bagSample, nonNegative bool, score scoring) (t contest, err error) {
	c, err := corpusOfWords.get(ctx, p)
	if err != nil {
		return t, err
	}
	if c.table == nil {
		t.measured, err = score(c.rademacher(p, c.dims), "")
		t.expected, t.predicted = s.predicted(nonNegative)(c.dims), true
		return t, err
	}
	if t.measured, err = score(c.table, ""); err == nil {
		t.expected, err = score(c.rademacher(p, c.dims), baselineCase)
	}
	return t, err
}

// finding returns the table's shortfall, or its distance from a prediction.
func (t contest) finding() (Finding, error) {
	const nearZero = 0.02
	measured, expected := documentShare(t.measured).Value, documentShare(t.expected).Value
	if len(solvedScores(t.measured)) == 0 || len(solvedScores(t.expected)) == 0 {
		return Finding{}, inapplicable("the solver converged on no document; try another --solver")
	}
	if max(measured, expected) < nearZero {
		return Finding{}, inapplicable(fmt.Sprintf(
			"the documents are too long for this dimension: %.1f%% measured, %.1f%% expected; pass shorter ones, such as sentences", 100*measured, 100*expected))
	}
	lead := documentLead(t.measured, t.expected)
	f := estimateFinding(lead.Shortfall(0), len(t.measured))
	f.Note = "expected: Rademacher vectors of the same size"
	if t.predicted {
		f = estimateFinding(lead.Abs(), len(t.measured))
		f.Note = "expected: the predicted transition"
	}
	f.Measured, f.Expected = &measured, &expected
	return f, nil
}

// allowPrediction doubles the default tolerance where the error is two-sided,
// and the expected share comes from a formula for large Gaussian matrices.
func (t contest) allowPrediction(p *Pass) {
	if _, given := p.Settings.Tolerances[p.check.ID]; t.predicted && !given {
		p.Tolerance *= 2
	}
}

// measureShare records the share of scores that are 1.
func measureShare(p *Pass, id, measureCase string, scores []float64) {
	measureScores(p, id, measureCase, documentShare(scores), scores)
}

func measureScores(p *Pass, id, measureCase string, e stats.Estimate, scores []float64) {
	if len(solvedScores(scores)) > 0 {
		m := estimateMeasure(id, e, Share, len(scores))
		m.Case = measureCase
		p.Measure(m)
	}
}

// measure records the exact share and F1, under ids with the given prefix.
func (r readBack) measure(p *Pass, prefix, measureCase string) {
	measureShare(p, prefix+"exact", measureCase, r.exact)
	measureScores(p, prefix+"f1", measureCase, documentMean(r.f1, 0), r.f1)
}
