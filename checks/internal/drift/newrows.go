package drift

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/internal/rowcheck/diagnose"
	"example.com/embedverify/internal/rowcheck/movement"
	"example.com/embedverify/internal/stats"
)

var _ = check.Register(check.Check{
	ID: "drift/new-rows", Needs: check.NeedsIDs, Unit: check.Share, Tolerance: 0.10, Method: 1,
	Gate: check.Gate{Topic: check.Soundness, SameModel: true, Error: check.Rule{Absolute: true}},
	Doc: check.Doc{
		Claim: "The new and edited rows could come from the pipeline that gave the others.",
		Method: "The share of tonight's new and edited rows that are out of the range of the rows that have not moved. A row is if its norm is 3 times " +
			"the largest or a third of the smallest, or is 1 where theirs are not; if it ends in zeros that they fill; if it repeats another row, and such rows " +
			"are far more than the corpus usually has; if its text was embedded before, to another vector; or if it is no closer to any of them than a random " +
			"vector is. The last is tested, by reading the input again, only if many projections lie outside the others' cone, and counts only if it holds " +
			"for most of those. Where the cone is faint or absent, 20 or more new rows are scored together against the others, as search/queries scores queries; " +
			"and from 5 to 400 are scored one by one, as in its case \"mixed\", with earlier rows held out to show how sound ones do. Where that cannot tell, a warning says so. " +
			"A row or two are no pattern, so the share is taken of 25 rows at the least.",
		Tolerance: "10%: a night's rows come from one run, so a wrong model or a missed step spoils most of them; a new subject in a public set gives none. " +
			"No tolerance allows a row that is not finite, a zero row in a corpus that had none, or a change in most of the vectors whose texts are known.",
		Failure: "The rows were embedded by another model, without a step, or twice; or they are on a subject that shares nothing with the rest. " +
			"A PASS does not rule out a new version of the same model, unless some known texts are among the new ones.",
	},
	Run: checkNewRows,
}, check.Detector{Stage: check.Compared, Certain: true, Detect: blameNewRows})

// fewestChanged known texts with other vectors show that the pipeline has changed. One may be a slip of the service.
const fewestChanged = 2

func (b *batch) pipelineChanged() bool {
	return len(b.changed) >= fewestChanged && len(b.changed) > len(b.same)
}

func checkNewRows(ctx context.Context, p *check.Pass) error {
	b, err := tonight.Get(ctx, p)
	if err != nil {
		return err
	}
	odd := slices.Concat(b.empty, b.long, b.cut, b.alien, b.foreign, slices.Collect(maps.Keys(b.copies)))
	for _, known := range b.changed {
		odd = append(odd, known.Row)
	}
	odd = slices.Compact(slices.Sorted(slices.Values(odd)))
	f := finding.Of(b.share(odd), len(b.Batch))
	f.Note = fmt.Sprintf("%d of %d new or edited rows are unlike those shared with %s", len(odd), max(b.size(), len(odd)), b.Name)
	if f.Certain = len(b.empty) > 0 || b.pipelineChanged(); f.Certain {
		f.Low = f.Error
	} else if b.unseen != "" && f.Low <= p.Tolerance {
		return check.Inapplicable("the new rows could not be set against the others, since " + b.unseen)
	}
	if mixed := b.mixed.share; mixed.Value > p.Tolerance && f.Low <= p.Tolerance && !f.Certain {
		e := mixed.Max(stats.Estimate{Value: f.Error, Low: f.Low, High: f.High})
		f.Error, f.Low, f.High, f.Measured, f.Rows = e.Value, e.Low, e.High, &e.Value, 0
		f.Note, f.Advice = "of the new or edited rows, "+b.mixed.seen, "some may be from another model"
		p.Report(f)
		return nil
	} else if mixed.High > p.Tolerance {
		warnUnjudged(p, f, b.mixed.seen+", but here sound ones may not either")
	} else if b.doubt != "" && float64(b.size()) > p.Tolerance*fewestInBatch {
		warnUnjudged(p, f, b.doubt)
	}
	reportShare(p, f)
	return nil
}

// warnUnjudged keeps a finding that does not fail from standing for more than was judged.
func warnUnjudged(p *check.Pass, f check.Finding, why string) {
	if f.Low <= p.Tolerance && !f.Certain {
		p.Warn("drift/new-rows cannot tell whether some of the new rows are from another model: " + why)
	}
}

// share returns some rows' share of the batch. A sampled baseline knows only some rows to be new: those
// bound the share from below, and all the rows that it does not hold, from above.
func (b *batch) share(odd []int) stats.Estimate {
	e := stats.Around(min(1, float64(len(odd))/float64(max(fewestInBatch, b.size()))), 0)
	if b.Was.Whole() {
		return e
	}
	known := len(slices.DeleteFunc(slices.Clone(odd), func(i int) bool { return !b.InBatch(i) }))
	if e.Low = 0; known >= fewestOdd {
		sampled := stats.SampledShare(known, len(b.Batch), b.Now.Records)
		e = stats.Estimate{Value: sampled.Value, Low: sampled.Low, High: max(e.High, sampled.High)}
	}
	return e
}

func blameNewRows(ctx context.Context, p *check.Pass, d *diagnose.Diagnosis) error {
	if p.Settings.NewModel {
		return nil
	}
	b, err := tonight.Get(ctx, p)
	if err != nil {
		return err
	}
	d.Emptied(b.empty)
	if !d.Tolerating {
		b.blameCopies(d)
		d.Add(diagnose.Cut(b.Now, b.cut))
		d.Alien(b.alien)
		d.Add(diagnose.Finding{
			Cause: diagnose.OtherSpace, Rows: b.foreign,
			What: "the rows are new or edited, and vary in directions that have nothing to do with those of the earlier rows",
		}.AmongMatched(b.Matching))
		b.blameNorms(d)
		d.Add(b.mixed.finding.AmongMatched(b.Matching))
	}
	b.blameChanged(d)
	return nil
}

// blameCopies tells one vector that stands for many texts from the vectors of other rows, and from rows that were added twice.
func (b *batch) blameCopies(d *diagnose.Diagnosis) {
	for _, clump := range b.clumps() {
		rows := b.unjudged(clump.In(b.Now))
		if b.Now.Texts && slices.ContainsFunc(rows, func(i int) bool { return b.otherText(i, rows[0]) }) || !b.Now.Texts && len(rows) > fewestOdd {
			d.Add(diagnose.Shared(rows))
		}
	}
	detail := func(i int) string { return "the vector of id " + b.Now.ID(b.copies[i]) }
	rows := slices.Sorted(maps.Keys(b.copies))
	d.Add(diagnose.Finding{
		Cause: diagnose.WrongIDs, Rows: slices.DeleteFunc(slices.Clone(rows), func(i int) bool { return !b.otherText(i, b.copies[i]) }),
		What: "the row is new or edited, and has the vector of a row with another text", Detail: detail,
	}.AmongMatched(b.Matching))
	d.Add(diagnose.Finding{Cause: diagnose.NearCopies, Rows: rows, What: "the row is new, and repeats another", Detail: detail}.AmongMatched(b.Matching))
}

func (b *batch) blameNorms(d *diagnose.Diagnosis) {
	long := b.long
	// If most of the batch is far out of range, the rows that are just out of it have the same fault.
	if 2*len(slices.DeleteFunc(slices.Clone(long), func(i int) bool { return !b.InBatch(i) })) > len(b.rows) {
		outside := slices.DeleteFunc(slices.Clone(b.Batch), func(i int) bool { return !b.usual.OutOfRange(b.Now.At(i)) })
		long = slices.Compact(slices.Sorted(slices.Values(append(outside, long...))))
	}
	d.Add(diagnose.Finding{
		Cause: diagnose.Lengths, Rows: long,
		What:   fmt.Sprintf("the row is new or edited, and its norm is outside the %.3g to %.3g of the earlier rows", b.usual.Shortest, b.usual.Longest),
		Detail: func(i int) string { return fmt.Sprintf("norm %.4g", b.Now.At(i).Norm) },
	})
}

// blameChanged blames the rows whose texts were known. If they show that the pipeline has changed, the whole batch came from it.
func (b *batch) blameChanged(d *diagnose.Diagnosis) {
	if len(b.changed) == 0 {
		return
	}
	distances := map[int]float64{}
	turn := func(k movement.Known) float64 {
		return b.Now.At(k.Row).Sketch.SquaredDistance(&b.Was.At(k.Earlier).Sketch)
	}
	for _, known := range b.changed {
		distances[known.Row] = turn(known)
	}
	usual := stats.MedianOf(b.changed, turn)
	c := diagnose.Finding{
		Cause: diagnose.RowsChanged, Rows: slices.Sorted(maps.Keys(distances)),
		What:   fmt.Sprintf("%d texts that were embedded before now have other vectors, at a cosine of about %s", len(b.changed), diagnose.Cosine(usual)),
		Advice: "look for a change of model, pooling, prefix or length limit, and embed tonight's rows again; if it was meant, embed every row again, as for a new model",
		Detail: func(i int) string {
			if turn, known := distances[i]; known {
				return "its text had another vector, at a cosine of about " + diagnose.Cosine(turn)
			}
			return "embedded tonight, by a pipeline that has changed"
		},
	}
	if usual > diagnose.Unrelated {
		c.Cause = diagnose.OtherSpace
	}
	if b.pipelineChanged() {
		c.Rows = slices.DeleteFunc(slices.Clone(b.rows), func(i int) bool {
			_, unchanged := slices.BinarySearchFunc(b.same, i, func(k movement.Known, i int) int { return k.Row - i })
			return unchanged
		})
	}
	d.Add(c.AmongMatched(b.Matching))
}
