package health

import (
	"context"
	"fmt"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/rowcheck/agreement"
	"example.com/embedverify/internal/rowcheck/diagnose"
	"example.com/embedverify/internal/stats"
)

var _ = check.Register(check.Check{
	ID: "health/texts", Needs: check.NeedsTexts, Unit: check.Share,
	Gate: check.Gate{Topic: check.Soundness, Error: check.Rule{Absolute: true}},
	Doc: check.Doc{
		Claim: "Each vector belongs to its text.",
		Method: "Ridge regression on the sample predicts a vector from its text's words, and every row is scored by how well it fits its prediction. " +
			"The error is the share of rows that are shown to be wrong: by poorly fitting texts that fit one another's vectors, or by a stretch of " +
			"consecutive rows, or of new ones, that fits no better than chance. It is 100% if all the vectors are shifted by some rows, or if " +
			"a fit that the earlier run had is gone. The control swaps some held-out rows in pairs. " +
			"If under half of those are found, and nothing else is, the check cannot tell, and is skipped.",
		Tolerance: "0: a row is listed only on evidence that is scaled to the number of rows.",
		Failure: "Vectors and ids parted ways, in batching, sorting or retries. A PASS says how many swapped pairs would have been found, " +
			"and nothing of the rows whose words the sample lacks.",
	},
	Run: checkTexts,
})

func checkTexts(ctx context.Context, p *check.Pass) error {
	rows, err := newTextRows(ctx, p)
	if err != nil {
		return err
	}
	model, err := agreement.Train(ctx, p.Rand("model"), rows.sample)
	if err != nil {
		return err
	}
	now, was := model.Quality, agreement.Quality{}
	if _, err := p.Earlier(&was); err != nil {
		return err
	}
	if p.Keep(now); now.Rows > 0 {
		p.Measure(finding.Measure("text-fit", stats.Around(now.Fit, now.Margin), check.Plain, now.Rows))
	}
	verdict, err := rows.judge(ctx, model)
	if err != nil {
		return err
	}
	if len(verdict.Wrong) > 0 {
		p.Report(rows.listing(verdict))
		return nil
	}
	switch shift, err := agreement.Shift(ctx, p.Rand("shift"), rows.window); {
	case err != nil:
		return err
	case shift != 0:
		first := rows.window[0].Number
		p.Report(rows.allWrong(fmt.Sprintf("the text of row i fits the vector of row i%+d, in rows %d to %d and perhaps in all", shift, first, first+len(rows.window)-1)))
	case now.Lost(was):
		p.Report(rows.allWrong(fmt.Sprintf("the texts no longer predict the vectors: their mean fit has fallen from %.1f to %.1f, where chance gives 0", was.Fit, now.Fit)))
	case model.CannotTell != "":
		return check.Inapplicable("cannot tell: " + model.CannotTell)
	case !verdict.Control.Rejected():
		return check.Inapplicable(fmt.Sprintf("cannot tell: no wrong row was found, but nor were %d of %d pairs that were swapped on purpose; "+
			"it takes more rows, or longer texts", verdict.Control.Pairs-verdict.Control.Found, verdict.Control.Pairs))
	default:
		c := verdict.Control
		p.Report(check.Finding{Rows: verdict.Rows, Note: fmt.Sprintf("%s; of %d pairs swapped on purpose, %d would each be found alone", rows.extent(verdict), c.Pairs, c.Alone)})
		found := float64(c.Found) / float64(c.Pairs)
		p.Report(check.Finding{Case: "swapped pairs", Control: true, Certain: true, Error: found, Low: found, High: found, Rows: 2 * c.Pairs})
	}
	return nil
}

// extent says how many rows a verdict speaks for.
func (t *textRows) extent(v agreement.Verdict) string {
	note := fmt.Sprintf("judged %s of %s rows", display.Count(v.Rows), display.Count(t.set.Summary.Records()))
	if len(t.batch) > 0 {
		note += fmt.Sprintf(", and %s of the %s new or edited", display.Count(v.New), display.Count(len(t.batch)))
	}
	return note
}

func wrongIDs(share float64, of int, cause check.Cause) check.Finding {
	cause.Cause, cause.Advice = string(diagnose.WrongIDs), diagnose.WrongIDs.Advice()
	return check.Finding{Error: share, Low: share, High: share, Rows: of, Certain: true, Note: cause.Note, Advice: cause.Advice, Causes: []check.Cause{cause}}
}

// allWrong is the finding for damage to the whole corpus, in which no row can be told from another.
func (t *textRows) allWrong(note string) check.Finding {
	return wrongIDs(1, t.set.Summary.Records(), check.Cause{Rows: t.set.Summary.Usable, Note: note})
}

// listing is the finding for a verdict that has wrong rows.
func (t *textRows) listing(v agreement.Verdict) check.Finding {
	counted, fresh := t.set.Summary, 0
	for _, w := range v.Wrong {
		if w.New {
			fresh++
		}
	}
	note := "the vector is that of another text"
	if fresh > 0 {
		note += fmt.Sprintf(", as in %s of the %s new or edited rows", display.Count(fresh), display.Count(len(t.batch)))
	}
	return wrongIDs(float64(len(v.Wrong))/float64(v.Rows), v.Rows, check.Cause{Rows: len(v.Wrong), Note: note, BadRows: func(yield func(check.BadRow) bool) {
		for _, w := range v.Wrong {
			bad := check.BadRow{Row: w.Row, Detail: "the vector does not fit the text"}
			if w.Owner >= 0 {
				bad.Detail = "the vector fits the text of row " + counted.Locate(w.Owner)
			}
			if !yield(bad) {
				return
			}
		}
	}})
}
