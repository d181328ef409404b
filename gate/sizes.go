package gate

import (
	"cmp"
	"fmt"

	"example.com/embedverify/checks"
	"example.com/embedverify/internal/display"
)

// allowForInputs corrects a change for other classes, or another number of rows.
func (with comparison) allowForInputs(c *Change, now metric) {
	was, is := with.was.Input("set").Classes, with.now.Input("set").Classes
	sized := now.Rows == checks.EqualRows || now.Rows == checks.LearningCurve
	switch {
	case now.TwoClasses && c.Status != Same && with.otherPair():
		c.Status, c.Note = Incomparable, "the two largest classes may not be the baseline's; name two with --classes, in both runs"
	case with.history && now.Rows == checks.LearningCurve && was != is:
		c.Status, c.Note = Incomparable, fmt.Sprintf("there are %d classes, against the earlier %d", is, was)
	case !sized || sameSize(c.Before.Rows, c.After.Rows):
	case c.Status != Worse && with.fullSamples():
		// The classes share out equal samples in another way, and nothing is worse for it.
	default:
		c.Status, c.Note = now.againstOtherSize(c.Before, is)
		if c.Status == Incomparable {
			c.Note = display.Join("; ", c.Note, with.toEqualise())
		}
	}
	if c.Status == Worse && now.Rows == checks.LearningCurve && was != is {
		c.Note = display.Join("; ", c.Note, fmt.Sprintf("there are %d classes, against the baseline's %d", is, was))
	}
	// A corpus with a history is meant to grow, and to gain classes.
	c.Expected = with.history && c.Status == Incomparable
}

// sizeRoom between two row counts allows for dropped rows. A learning curve moves far less over that than its interval's width.
const sizeRoom = 1.1

func sameSize(a, b int) bool {
	return a == 0 || b == 0 || float64(max(a, b)) <= sizeRoom*float64(min(a, b))
}

// fullSamples reports whether both sets fill samples of one size.
func (with comparison) fullSamples() bool {
	size := func(r *Record) int { return cmp.Or(r.Settings.Sample, checks.DefaultRows) }
	return size(with.was) == size(with.now) && min(with.was.Input("set").Rows, with.now.Input("set").Rows) >= size(with.was)
}

// againstOtherSize compares a metric that depends on the row count with a
// reading from another count. Only a fall in accuracy that the count cannot
// explain is certain. A learning curve rises, and bends down: so more rows
// lose nothing, and a share of the rows keeps that share of the lead over chance.
func (f metric) againstOtherSize(old Reading, classes int) (Status, string) {
	counts := fmt.Sprintf("%s rows against the baseline's %s", display.Count(f.reading.Rows), display.Count(old.Rows))
	if f.Rows == checks.LearningCurve {
		chance, kept := 1/float64(max(classes, 2)), min(1, float64(f.reading.Rows)/float64(old.Rows))
		floor := func(x float64) float64 { return min(x, chance+kept*(x-chance)) }
		if status, _, _ := f.against(Reading{Value: floor(old.Value), Low: floor(old.Low), High: old.High}); status == Worse {
			return Worse, counts + " cannot explain that"
		}
	}
	return Incomparable, "cannot compare " + counts
}

// toEqualise says which sample would give the two runs equal row counts, if they lack them.
func (with comparison) toEqualise() string {
	sampled := func(metrics []metric) (rows int) {
		for _, f := range metrics {
			// A metric of two classes does not show the sample: word vectors are classified on the whole corpus.
			if !f.TwoClasses && (f.Rows == checks.EqualRows || f.Rows == checks.LearningCurve) {
				rows = max(rows, f.reading.Rows)
			}
		}
		return rows
	}
	switch was, now := sampled(with.earlierMetrics()), sampled(with.metrics); {
	case sameSize(was, now):
		return ""
	case now > was:
		return fmt.Sprint("run with --sample ", was)
	default:
		return fmt.Sprint("make the baseline with --sample ", now)
	}
}

// otherPair reports whether a check of two classes may have taken different
// pairs in the two runs: the largest changed, or there is a tie for second place.
func (with comparison) otherPair() bool {
	a, b := with.was.Input("set", "documents"), with.now.Input("set", "documents")
	if len(with.now.Settings.Classes) > 0 || len(a.Largest) < 2 || len(b.Largest) < 2 {
		return false
	}
	pair := func(c []Class) [2]string {
		return [2]string{min(c[0].Name, c[1].Name), max(c[0].Name, c[1].Name)}
	}
	tied := func(c []Class) bool { return len(c) > 2 && c[1].Rows == c[2].Rows }
	return pair(a.Largest) != pair(b.Largest) || tied(a.Largest) || tied(b.Largest)
}
