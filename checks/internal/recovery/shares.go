package recovery

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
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

// DocumentShare returns the share of scores that are 1, the others being 0 or NaN.
func DocumentShare(scores []float64) stats.Estimate {
	n, known := float64(len(scores)), solvedScores(scores)
	sum := floats.Sum(known)
	return stats.Estimate{
		Value: sum / max(1, float64(len(known))),
		Low:   stats.Wilson(sum/n, len(scores)).Low,
		High:  stats.Wilson((sum+n-float64(len(known)))/n, len(scores)).High,
	}
}

// documentLead returns the mean of a − b, paired by document.
func documentLead(a, b Scores) stats.Estimate {
	lead := a.minus(b)
	return lead.widen(documentMean(lead.values, -1))
}

// A pairedScores sets a table against Rademacher vectors of its size, on the same
// signals. Rademacher vectors themselves are set against the predicted transition.
type pairedScores struct {
	measured, expected Scores
	// predicted says that expected holds chances, and not a second measurement.
	predicted bool
}

// A scoring scores each document under the given word vectors. Its case is
// that of the measures which it records: empty for the input's own vectors.
type scoring func(words Vectors, measureCase string) (Scores, error)

const baselineCase = "rademacher"

func newPairedScores(ctx context.Context, p *check.Pass, s Bags, nonNegative bool, score scoring) (t pairedScores, err error) {
	c, err := corpusOfWords.Get(ctx, p)
	if err != nil {
		return t, err
	}
	if c.Table == nil {
		t.measured, err = score(c.Rademacher(p, c.Dims), "")
		t.expected, t.predicted = Scores{values: s.Predicted(nonNegative)(c.Dims)}, true
		return t, err
	}
	if t.measured, err = score(Fixed(c.Table), ""); err == nil {
		t.expected, err = score(c.Rademacher(p, c.Dims), baselineCase)
	}
	return t, err
}

// finding returns the table's shortfall, or its distance from a prediction.
func (t pairedScores) finding() (check.Finding, error) {
	const nearZero = 0.02
	measured, expected := t.measured.Share().Value, t.expected.Share().Value
	if len(solvedScores(t.measured.values)) == 0 || len(solvedScores(t.expected.values)) == 0 {
		return check.Finding{}, check.Inapplicable("the solver converged on no document; try another --solver")
	}
	if max(measured, expected) < nearZero {
		return check.Finding{}, check.Inapplicable(fmt.Sprintf(
			"the documents are too long for this dimension: %.1f%% measured, %.1f%% expected; pass shorter ones, such as sentences", 100*measured, 100*expected))
	}
	lead := documentLead(t.measured, t.expected)
	f := finding.Of(lead.Shortfall(0), len(t.measured.values))
	f.Note = "expected: Rademacher vectors of the same size"
	if t.predicted {
		f = finding.Of(lead.Abs(), len(t.measured.values))
		f.Note = "expected: the predicted transition"
	}
	f.Measured, f.Expected = &measured, &expected
	return f, nil
}

// allowPrediction doubles the default tolerance where the error is two-sided,
// and the expected share comes from a formula for large Gaussian matrices.
func (t pairedScores) allowPrediction(p *check.Pass) {
	if _, given := p.Settings.Tolerances[p.Check().ID]; t.predicted && !given {
		p.Tolerance *= 2
	}
}

// measureShare records the share of scores that are 1.
func measureShare(p *check.Pass, id, measureCase string, scores Scores) {
	measureScores(p, id, measureCase, scores.Share(), scores.values)
}

func measureScores(p *check.Pass, id, measureCase string, e stats.Estimate, scores []float64) {
	if len(solvedScores(scores)) > 0 {
		m := finding.Measure(id, e, check.Share, len(scores))
		m.Case = measureCase
		p.Measure(m)
	}
}

// measure records the exact share and F1, under ids with the given prefix.
func (r ReadBack) measure(p *check.Pass, prefix, measureCase string) {
	measureShare(p, prefix+"exact", measureCase, r.Exact)
	measureScores(p, prefix+"f1", measureCase, r.F1.Mean(), r.F1.values)
}
