package compress

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/internal/stats"
)

var _ = check.Register(check.Check{
	ID:        "compress/law",
	Needs:     check.NeedsCodecs,
	Unit:      check.Share,
	Tolerance: 0.08,
	Gate:      check.Gate{Topic: check.Theory},
	Doc: check.Doc{
		Claim: "A codec loses the neighbours that independent normal errors in its scores would lose.",
		Method: "The law is that a codec's score is a multiple of the exact score, plus a normal error of variance qᵀΣq, where Σ is the " +
			"covariance of its residuals among the sampled rows nearest to the query q. From that and the exact scores comes each true neighbour's " +
			"chance of staying among the best k × rescore. The error is the gap between the mean of those chances and the measured recall, at the " +
			"rescoring factor where it is widest. The interval is paired, over the queries. The control is the law with a deviation that is wrong " +
			"by the least power of √2 that should show.",
		Tolerance: "On public sets of a few thousand sentence, word or image vectors, the law is mostly within 4 points, and 1,000 queries leave about 2 in doubt. " +
			"A deviation that is wrong by half moves a recall of 80% by more than the tolerance.",
		Failure: "The errors of rows that compete are not independent and normal, as when near-copies share one error, or a few rows have most of it. " +
			"The measured recall stands, and the forecast does not use this law. The check fails the run only if it has a --tolerance, or runs alone.",
	},
	Run: law,
})

func law(ctx context.Context, p *check.Pass) error {
	s, err := studied.Get(ctx, p)
	if err != nil {
		return err
	}
	findings, failed := make([]check.Finding, len(s.trials)), false
	for c, trials := range s.trials {
		for i, t := range trials {
			f := t.against(t.predicted)
			if i > 0 {
				worst := findings[c]
				if f.Error <= worst.Error {
					f, worst = worst, f
				}
				f.Low, f.High = max(f.Low, worst.Low), max(f.High, worst.High)
			}
			findings[c] = f
		}
		failed = failed || findings[c].Low > p.Tolerance
	}
	// A check that has rejected a codec needs no control to show that it can.
	if !failed {
		control, err := s.control(ctx, p.Tolerance)
		if err != nil {
			return err
		}
		findings = append(findings, control)
	}
	for _, f := range findings {
		p.Report(f)
	}
	return nil
}

// against compares the measured recalls with those predicted for the first queries.
func (t trial) against(predicted []float64) check.Finding {
	n := len(predicted)
	measured := t.measured[:n]
	f := finding.Of(stats.BoundedMean(floats.SubTo(make([]float64, n), measured, predicted), -1, 1).Abs(), 0)
	f.Case, f.Measured, f.Expected = t.codec, new(stat.Mean(measured, nil)), new(stat.Mean(predicted, nil))
	f.Advice = fmt.Sprintf("%s has a recall of %.1f%% with %d queries, and the law gives %.1f%%; go by the measurement", t.option, 100**f.Measured, n, 100**f.Expected)
	return f
}

// control returns the comparison with a law whose deviation is too large, for the codec that shows it best.
// The factor is the least that moves the prediction by two tolerances and the interval's width:
// less could not be told from a sound law, which may itself be a tolerance away.
func (s *study) control(ctx context.Context, tolerance float64) (check.Finding, error) {
	const greatest = 32 // powers of √2, which take float16 to less than a bit
	const telling = 0.8 // a recall that has room to fall, and falls steeply with the deviation
	lossy := func(c int) float64 { return math.Abs(stat.Mean(s.trials[c][0].predicted, nil) - telling) }
	c := 0
	for other := range s.trials {
		if lossy(other) < lossy(c) {
			c = other
		}
	}
	t := s.trials[c][0]
	sound := stat.Mean(t.predicted, nil)
	way := math.Copysign(1, sound-0.5) // towards the side that has room
	for power := 1.0; power <= greatest; power += math.Ceil(power / 3) {
		scale := math.Pow(2, way*power/2)
		wrong, err := s.Predicted(ctx, c, t.rescore, scale)
		if err != nil {
			return check.Finding{}, err
		}
		if f := t.against(wrong); math.Abs(*f.Expected-sound) > 2*(tolerance+max(f.High-f.Error, f.Error-f.Low)) {
			f.Case, f.Control, f.Advice = "wrong deviation", true, ""
			f.Note = fmt.Sprintf("the law for %s, with %.3g times its deviation", t.option, scale)
			return f, nil
		}
	}
	return check.Finding{}, check.Inapplicable("no wrong law could be told from the right one here; that needs a codec that loses something, and some 30 queries")
}
