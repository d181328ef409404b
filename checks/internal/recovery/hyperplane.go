package recovery

import (
	"context"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/display"
)

var _ = check.Register(check.Check{
	ID: "recovery/hyperplane", Needs: check.NeedsWords, Unit: check.Share, Tolerance: 0.05, Run: checkHyperplaneShare,
	Gate: check.Gate{Topic: check.Theory},
	Doc: check.Doc{
		Claim: "A document's words have a supporting hyperplane at least as often as they do with random vectors.",
		Method: `A hyperplane supports a document if it passes through the unit vectors of its words, and has every other word strictly on the origin's side. Non-negative basis pursuit then recovers the document, whatever its counts (see recovery/donoho-tanner). The test ends with such a hyperplane, or with a proof that there is none.

The shares, the error and its interval are as in recovery/documents.`,
		Tolerance: "As in recovery/documents: 5 points, or 10 for rademacher:DIM.",
		Failure:   "Other words crowd among those of a document. A word that shares its vector with another never has a hyperplane, even if a solver happens to choose it.",
	},
})

func checkHyperplaneShare(ctx context.Context, p *check.Pass) error {
	s, err := sampledBags.Get(ctx, p)
	if err != nil {
		return err
	}
	t, err := newPairedScores(ctx, p, s, true, func(words Vectors, measureCase string) (Scores, error) {
		scores, err := s.Faces(ctx, p, display.Join(", ", "hyperplanes", measureCase), words)
		if err == nil {
			measureShare(p, "recovery/hyperplane-share", measureCase, scores)
		}
		return scores, err
	})
	if err != nil {
		return err
	}
	t.allowPrediction(p)
	f, err := t.finding()
	if err != nil {
		return err
	}
	f.Plot = s.plotByLength("Documents with a supporting hyperplane", t)
	p.Report(f)
	return nil
}
