package drift

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/kernelml/prep"
)

const driftIndexID = "drift/index"

var _ = check.Register(check.Check{
	ID:        driftIndexID,
	Needs:     check.NeedsReference,
	Unit:      check.Share,
	Tolerance: 0.10,
	Method:    1,
	Gate:      check.Gate{Topic: check.Soundness},
	Doc: check.Doc{
		Claim: "Old and new vectors can share one index.",
		Method: "Each new vector queries two indexes by cosine: one rebuilt from the new vectors, and one in which a random half of the rows still have their old vectors. " +
			"The error is the share of the ten nearest in the first that the second loses. The vectors are taken as given, whatever --standardize says.",
		Tolerance: "A recall of 90% at ten is a usual aim for an index. With --new-model, or when --queries measures the search itself, " +
			"the index is taken to be rebuilt, and this is only a measure, unless it is given a tolerance.",
		Failure: "Embed every row again before any new vector is stored or used as a query, and give --new-model. A rotation does this while keeping every distance.",
	},
	Run: driftIndex,
}, geometry...)

func driftIndex(ctx context.Context, p *check.Pass) error {
	rows, err := driftRows.Get(ctx, p)
	if err != nil {
		return err
	}
	both, err := aligned.Get(ctx, p)
	if err != nil {
		return err
	}
	before, after := both.ref.X, both.set.X
	_, was := before.Dims()
	_, gated := p.Settings.Tolerances[driftIndexID]
	gated = gated || !p.Settings.NewModel && p.Input.Corpus == nil
	if _, is := after.Dims(); is != was {
		why := fmt.Sprintf("vectors of %d and %d dimensions cannot share an index", was, is)
		if p.Settings.NewModel {
			p.Answer(indexAnswer(false, why))
		}
		if !gated {
			return check.Inapplicable(why)
		}
		p.Report(check.Finding{Measured: new(0.0), Expected: new(1.0), Error: 1, Low: 1, High: 1, Rows: len(rows), Note: why, Advice: "if that was meant, give --new-model"})
		return nil
	}
	n := len(rows)
	stale := p.Rand("stale").Perm(n)[:n/2]
	old := rowsOf{x: before}
	for _, k := range stale {
		old.rows = append(old.rows, rows[k])
	}
	t, err := driftSquared(stackRows(rowsOf{after, rows}, old), prep.Options{Normalize: true})
	if err != nil {
		return err
	}
	rebuilt := t.Slice(0, n, 0, n).(*mat.Dense)
	if mat.Max(rebuilt) < driftRounding {
		return check.Inapplicable("the new vectors all point one way, so they have no neighbours to find")
	}
	mixed := mat.DenseCopyOf(rebuilt)
	for i := range n {
		for m, k := range stale {
			mixed.Set(i, k, t.At(i, n+m))
		}
	}

	f := neighbourLoss(rebuilt, mixed)
	f.Plot.Title = "Neighbours found in a half-rebuilt index"
	f.Advice = fmt.Sprintf("old and new vectors cannot share one index: a mixed one finds %.0f%% of the right neighbours; if that was meant, embed every row again and give --new-model", 100**f.Measured)
	answer := "old and new vectors can share one index"
	if ratio := driftLengthRatio(before, after, rows); math.Abs(ratio-1) > 0.01 {
		f.Note = fmt.Sprintf("by cosine only: the new vectors are %.3g times as long", ratio)
	}
	switch check.Decide(f.Low, f.High, p.Tolerance, false) {
	case check.Failed:
		answer, f.Note = "old and new vectors cannot share one index", ""
	case check.Inconclusive:
		answer = "unclear whether old and new vectors can share one index"
		f.Advice = answer
	}
	if p.Settings.NewModel {
		p.Answer(indexAnswer(f.High <= p.Tolerance, answer))
	}
	if gated {
		p.Report(f)
	}
	p.Measure(check.Measure{
		ID: "shared-index", Value: *f.Measured, Low: new(1 - f.High), High: new(1 - f.Low),
		Unit: check.Share, Rows: n, Note: display.Join(", ", answer, f.Note),
	})
	return nil
}

func indexAnswer(shared bool, why string) string {
	if shared {
		return "The index need not be rebuilt: " + why + "."
	}
	return "The index must be rebuilt: " + why + "."
}

// driftLengthRatio returns the median over rows of the new norm over the old.
func driftLengthRatio(before, after mat.Matrix, rows []int) float64 {
	length := func(x mat.Matrix, i int) (norm float64) {
		eachEntry(x, i, func(_ int, v float64) { norm = math.Hypot(norm, v) })
		return norm
	}
	ratios := make([]float64, len(rows))
	for k, i := range rows {
		ratios[k] = length(after, i) / length(before, i)
	}
	slices.Sort(ratios)
	return ratios[len(ratios)/2]
}
