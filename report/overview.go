package report

import (
	"cmp"
	"slices"
	"strings"

	"example.com/embedverify/checks"
	"example.com/embedverify/gate"
	"example.com/embedverify/internal/display"
)

// shown returns the tables of a terminal or of Markdown: all of them if the
// report is verbose, and otherwise those that answer the question.
func (r *Report) shown() []section {
	if r.Verbose {
		return r.sections()
	}
	return tidy(append(r.recallSections(), r.overview("Checks", "check", false), r.overview(fitTitle, fitKind, true), r.predictionSection())...)
}

// A standing is one metric of a check, and how much it matters to the reader.
type standing struct {
	check string
	row
	weight float64
}

// overview has one line for each check of the theory's fit, or for each other one: that of its case or measure which matters most.
func (r *Report) overview(title, kind string, fit bool) section {
	s := section{Title: title, Kind: kind, Judged: "verdict"}
	s.Columns = []string{"measured", "expected", "error or value (99%)", "tolerance", "change", "detectable"}
	var all []standing
	for _, res := range r.Results {
		all = append(all, r.resultStanding(res))
	}
	for _, m := range r.Measures {
		if w, ok := r.measureStanding(m); ok {
			all = append(all, w)
		}
	}
	for _, c := range r.Changes() {
		if c.After == nil {
			w := standing{c.Check, newRow(c.Check, "", "", absent, absent, absent, absent), 0}
			all = append(all, r.against(w, c))
		}
	}
	all = slices.DeleteFunc(all, func(w standing) bool {
		return fit != (r.Rules[w.check].Topic == checks.Theory && (w.result == nil || !isTheorem(*w.result)))
	})
	// A run without a reference has no line for the checks that need one.
	place := func(w standing) int { return slices.Index(r.Checks, w.check) }
	first := func(w standing) int {
		return slices.IndexFunc(all, func(o standing) bool { return o.check == w.check })
	}
	for _, w := range slices.CompactFunc(slices.SortedStableFunc(slices.Values(all), func(a, b standing) int {
		return cmp.Or(cmp.Compare(place(a), place(b)), cmp.Compare(first(a), first(b)), cmp.Compare(b.weight, a.weight))
	}), func(a, b standing) bool { return a.check == b.check }) {
		w.Cells = append(w.Cells, absent, absent)[:len(s.Columns)]
		if detects := r.resolution(w.check); detects != "" {
			w.Cells[len(s.Columns)-1] = detects
		}
		if r.Baseline != nil && !r.Baseline.History {
			w.Cells[0], w.Cells[1] = absent, absent // The comparison takes their room.
		}
		s.Rows = append(s.Rows, w.row)
	}
	return s
}

// resolution returns the finest and the coarsest resolution of a theorem's cases, if it has any.
func (r *Report) resolution(id string) string {
	var all []float64
	for _, res := range r.Results {
		if res.ID == id && res.Resolution > 0 {
			all = append(all, res.Resolution)
		}
	}
	if len(all) == 0 {
		return ""
	}
	show := func(share float64) string { return percent(max(share, 0.001)) }
	return strings.Join(slices.Compact([]string{show(slices.Min(all)), show(slices.Max(all))}), "–") + "%"
}

// The weights of standings. Between equals, the one nearer to its tolerance counts.
const (
	unremarkable = iota
	judged
	undecided
	harmless
	blocking
)

func (r *Report) resultStanding(res checks.Result) standing {
	w := standing{check: res.ID, row: r.resultRow(res), weight: judged}
	w.Case, w.Cells = "", w.Cells[:4]
	switch {
	case r.blocks(res):
		w.weight = blocking
	case res.Verdict == checks.Failed:
		if w.weight = harmless; r.Rules[res.ID].Counts() && r.Baseline != nil {
			w.Badge.Word = "FAIL, as accepted"
		}
	case res.Verdict == checks.Inconclusive:
		w.weight = undecided
	case res.Verdict == checks.Rejected:
		w.weight, w.Note = unremarkable, ""
	case res.Verdict == checks.Passed:
		w.Note = ""
	}
	if res.Error != nil && *res.Error > 0 {
		w.weight += 0.9 * *res.Error / (*res.Error + res.Tolerance)
	}
	if c, ok := r.Change(res); ok {
		return r.against(w, c)
	}
	return w
}

// measureStanding lets a measure stand for a check that has no result, or for one whose measure got worse.
func (r *Report) measureStanding(m checks.Measure) (standing, bool) {
	value := display.Join(" ", measureCells(m)...)
	w := standing{m.Check, newRow(m.Check, "", "", absent, absent, value, absent), unremarkable}
	w.Badge = badge{"MEASURED", quiet}
	at := slices.IndexFunc(r.Changes(), func(c gate.Change) bool { return c.ID == m.ID && c.Case == m.Case && c.Was == "" })
	if at < 0 {
		return w, slices.Contains(r.Checks, m.Check) && !isRecall(m)
	}
	c := r.Changes()[at]
	w.check, w.ID, w.Badge = c.Check, display.Text(c.Check), statusBadge(c.Status)
	return r.against(w, c), true
}

// against adds the comparison with the baseline. If that fails the run, it is the verdict shown.
func (r *Report) against(w standing, c gate.Change) standing {
	if !r.Baseline.History || c.Status == gate.Worse {
		w.Cells = append(w.Cells, changeCells(c)...)
	}
	if r.changeBlocks(c) && w.weight < blocking {
		w.weight, w.Badge, w.Blocks = blocking, statusBadge(c.Status), true
	}
	return w
}

// notes returns what the rows of the tables have to say, but for those that fail
// the run. A clause that several rows share, such as a piece of advice, is given once.
func notes(sections []section, problems []problem) []string {
	said := map[string]bool{}
	for _, p := range problems {
		for clause := range strings.SplitSeq(p.Text, "; ") {
			said[clause] = true
		}
	}
	var whole byReason
	for _, s := range sections {
		for _, w := range s.Rows {
			if !w.Blocks && s.Judged != "" {
				whole.add(w.ID, w.Note)
			}
		}
	}
	var fresh byReason
	for i, note := range whole.reasons {
		if note = unsaid(note, said); note != "" {
			fresh.add(strings.Join(whole.names[i], ", "), note)
		}
	}
	return fresh.lines()
}

// unsaid returns the clauses of text that are not yet said, and marks them as said.
func unsaid(text string, said map[string]bool) string {
	return strings.Join(slices.DeleteFunc(strings.Split(text, "; "), func(clause string) bool {
		defer func() { said[clause] = true }()
		return said[clause]
	}), "; ")
}
