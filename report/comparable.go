package report

import (
	"fmt"
	"slices"
	"strings"
)

// sameSize reports whether two row counts are within 10%, which leaves room for
// dropped rows. A learning curve moves far less over that than its interval's width.
func sameSize(a, b int) bool {
	return a == 0 || b == 0 || 10*max(a, b) <= 11*min(a, b)
}

// againstOtherSize compares a figure that depends on the row count with a
// reading from another count. Only a fall in accuracy that the count cannot
// explain is certain. A learning curve rises, and bends down: so more rows
// lose nothing, and a share of the rows keeps that share of the lead over chance.
func (t tracked) againstOtherSize(old Reading, classes int) (Status, string) {
	counts := fmt.Sprintf("%s rows against the baseline's %s", count(t.Rows), count(old.Rows))
	if t.check == accuracyCheckID {
		chance, kept := 1/float64(max(classes, 2)), min(1, float64(t.Rows)/float64(old.Rows))
		floor := func(x float64) float64 { return min(x, chance+kept*(x-chance)) }
		if status, _ := t.against(Reading{Value: floor(old.Value), Low: floor(old.Low), High: old.High}); status == Worse {
			return Worse, counts + " cannot explain that"
		}
	}
	return Incomparable, "cannot compare " + counts
}

// toEqualise says which sample would give two runs equal row counts, if they lack them.
func toEqualise(baseline, r *Report) string {
	sampled := func(r *Report) (rows int) {
		for _, t := range r.tracked() {
			// Word vectors are classified on the whole corpus, whatever the sample.
			if t.learnt && t.check != "recovery/accuracy" {
				rows = max(rows, t.Rows)
			}
		}
		return rows
	}
	switch was, now := sampled(baseline), sampled(r); {
	case sameSize(was, now):
		return ""
	case now > was:
		return fmt.Sprint("run with --sample ", was)
	default:
		return fmt.Sprint("make the baseline with --sample ", now)
	}
}

// set returns the description of the first set that was checked.
func (r *Report) set() Input {
	if at := slices.IndexFunc(r.Inputs, func(in Input) bool { return in.Kind == "set" }); at >= 0 {
		return r.Inputs[at]
	}
	return Input{}
}

// otherPair reports whether a check of two classes may have taken different
// pairs in the two runs: the largest changed, or there is a tie for second place.
func otherPair(baseline, r *Report, id string) bool {
	a, b := baseline.set().Largest, r.set().Largest
	twoClass := strings.HasPrefix(id, "lssvm/") || id == "universality/clustering"
	if !twoClass || len(r.Settings.Classes) > 0 || len(a) < 3 || len(b) < 3 {
		return false
	}
	pair := func(c []Class) [2]string { return [2]string{min(c[0].Name, c[1].Name), max(c[0].Name, c[1].Name)} }
	return pair(a) != pair(b) || a[1].Rows == a[2].Rows || b[1].Rows == b[2].Rows
}
