package recovery

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/kernelml/logistic"
	"example.com/embedverify/internal/stats"
)

var _ = check.Register(check.Check{
	ID: "recovery/accuracy", Needs: check.NeedsWords, Unit: check.Share, Tolerance: 0.05, Run: checkCompressedAccuracy,
	Gate: check.Gate{
		Topic: check.Theory, Error: check.Rule{TwoClasses: true},
		Measures: map[string]check.Rule{"recovery/accuracy": {
			Drift: 0.01, Rows: check.EqualRows, TwoClasses: true, Yardsticks: []string{baselineCase, "uncompressed"},
			Fell: "sums of these word vectors say less about the labels",
		}},
	},
	Doc: check.Doc{
		Claim: "A linear classifier loses no more to the compression than it does with random vectors, and little with enough of those.",
		Method: `Up to 10,000 documents of the two largest classes, or of --classes, are used, whatever --sample is. Each bag x is scaled to length 1. Logistic regression is fitted to x and to Ax, with one fixed penalty, and scored by 5-fold cross-validation. The measure recovery/accuracy has each of the accuracies. Rademacher vectors are drawn anew for each fold.

For a table, the error is any shortfall against Rademacher vectors of the same size. For rademacher:DIM, it is any shortfall against the uncompressed bags. The theorem promises that only from about k·ln V/ε² dimensions, for documents of k distinct words out of V; below that for ε = ¼, the accuracies are reported and the check is skipped.

The theorem assumes that order within an n-gram matters little. With --ngrams, the measure recovery/order-cost is the accuracy that keeping it would add to the uncompressed bags.`,
		Tolerance: "5 points. The interval is for the sampling of documents and the draws of the random vectors, which each move the accuracy by a point or so.",
		Failure:   "The sums of these vectors hide the classes more than random sums do. A PASS does not mean that nothing is lost: compare with the uncompressed accuracy.",
	},
})

func checkCompressedAccuracy(ctx context.Context, p *check.Pass) error {
	err := reportCompressedAccuracy(ctx, p)
	if errors.Is(err, logistic.ErrNotConverged) {
		return check.Inapplicable(err.Error() + "; try shorter documents")
	}
	return err
}

func reportCompressedAccuracy(ctx context.Context, p *check.Pass) error {
	const epsilon = 0.25
	c, err := corpusOfWords.Get(ctx, p)
	if err != nil {
		return err
	}
	task, err := NewTextTask(p, c)
	if err != nil {
		return err
	}
	full, err := task.Uncompressed(ctx, p, "accuracy, uncompressed")
	if err != nil {
		return err
	}
	vectors, expected, against := c.Rademacher(p, c.Dims), full, "the uncompressed bags"
	if c.Table != nil {
		yardstick := Vectors{c.Dims, folds, func(fold int) *mat.Dense {
			return generators.RademacherVectors(p.Rand(fmt.Sprint("fold ", fold)), len(c.Words), c.Dims)
		}}
		if expected, err = task.Compressed(ctx, p, "accuracy, Rademacher", yardstick); err != nil {
			return err
		}
		vectors, against = Fixed(c.Table), "Rademacher vectors of the same size"
	}
	measured, err := task.Compressed(ctx, p, "accuracy", vectors)
	if err != nil {
		return err
	}
	record := func(measureCase string, right Scores) {
		share := stats.LeaveOneOutShare(right.Share().Value, float64(len(right.values)))
		measureScores(p, "recovery/accuracy", measureCase, right.widen(share).Clip(0, 1), right.values)
	}
	record("", measured)
	if c.Table != nil {
		record(baselineCase, expected)
	}
	record("uncompressed", full)
	if p.Settings.NGrams > 1 {
		if err := measureOrderCost(ctx, p, c, full); err != nil {
			return err
		}
	}
	if need := float64(c.medianLength()) * math.Log(float64(len(c.Words))) / (epsilon * epsilon); c.Table == nil && float64(c.Dims) < need {
		return check.Inapplicable(fmt.Sprintf("%.1f%% against %.1f%% uncompressed, but the theorem promises nothing under about %.0f dimensions; pass as many to judge it",
			100*measured.Share().Value, 100*full.Share().Value, math.Ceil(need)))
	}
	f := finding.Of(measured.leadInFolds(expected).Shortfall(0), len(measured.values))
	f.Measured, f.Expected = new(measured.Share().Value), new(expected.Share().Value)
	f.Note = fmt.Sprintf("%q against %q; expected: %s", task.classes[0], task.classes[1], against)
	f.Advice = fmt.Sprintf("the sums lose %.1f points; try more dimensions", 100*f.Error)
	p.Report(f)
	return nil
}

// leadInFolds returns the gap between two cross-validated accuracies on the same documents.
// The folds share their training rows, which adds up to 2/π to the variance: see stats.LeaveOneOutShare.
func (s Scores) leadInFolds(o Scores) stats.Estimate {
	gaps := s.minus(o)
	lead := documentMean(gaps.values, -1)
	return gaps.widen(stats.Around(lead.Value, math.Sqrt(1+2/math.Pi)*(lead.High-lead.Low)/2))
}
