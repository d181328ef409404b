package report

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/embedverify/checks"
	"example.com/embedverify/gate"
	"example.com/embedverify/internal/display"
)

// A section is one table of a report, as the formats for people show it. All
// its text is safe to show, but is not yet escaped for any markup.
type section struct {
	Title string
	// Kind heads the column of names, Columns those of metrics, and Judged that of the badges, if any.
	Kind    string
	Columns []string
	Judged  string
	Rows    []row
	// Answers marks a table that is itself the answer, and so goes first.
	Answers bool
}

type row struct {
	ID, Case string
	Cells    []string
	Badge    badge
	Note     string
	// Blocks marks a row that fails the run. Its note is among the problems.
	Blocks bool
	result *checks.Result
	change *gate.Change
}

// A badge is a verdict or a status, in the word and colour that show it.
type badge struct {
	Word string
	Tone tone
}

type tone string

const (
	good   tone = "good"
	bad    tone = "bad"
	unsure tone = "unsure"
	quiet  tone = "quiet"
)

func verdictBadge(v checks.Verdict) badge {
	tones := map[checks.Verdict]tone{
		checks.Passed: good, checks.Rejected: good, checks.Failed: bad, checks.NotRejected: bad,
		checks.Inconclusive: unsure, checks.Skipped: quiet,
	}
	return badge{strings.ToUpper(strings.ReplaceAll(display.Text(string(v)), "-", " ")), tones[v]}
}

func statusBadge(s gate.Status) badge {
	tones := map[gate.Status]tone{gate.Same: good, gate.Better: good, gate.Worse: bad, gate.Lost: bad, gate.Incomparable: unsure}
	return badge{strings.ToUpper(display.Text(string(s))), tones[s]}
}

func isControl(res checks.Result) bool {
	return res.Verdict == checks.Rejected || res.Verdict == checks.NotRejected
}

func isPrediction(m checks.Measure) bool { return m.TrainSize > 0 }

// The checks of the theory stand apart from those for damage.
const fitTitle, fitKind = "Fit of the theory", "fit of the theory"

// sections returns every table.
func (r *Report) sections() []section {
	return tidy(append(r.recallSections(),
		r.resultSection("Theorems", "theorem", func(res checks.Result) bool { return !isControl(res) && isTheorem(res) }),
		r.resultSection("Checks", "check", func(res checks.Result) bool { return !isControl(res) && !isTheorem(res) && !r.isFit(res) }),
		r.resultSection(fitTitle, fitKind, func(res checks.Result) bool { return !isControl(res) && r.isFit(res) }),
		r.resultSection("Controls", "control", isControl),
		r.predictionSection(), r.measureSection(), r.baselineSection())...)
}

// tidy returns the tables that have rows, without their empty columns.
func tidy(all ...section) []section {
	all = slices.DeleteFunc(all, func(s section) bool { return len(s.Rows) == 0 })
	for i := range all {
		all[i].dropEmptyColumns()
	}
	return all
}

func (s *section) dropEmptyColumns() {
	for j := len(s.Columns) - 1; j >= 0; j-- {
		if slices.ContainsFunc(s.Rows, func(w row) bool { return w.Cells[j] != absent && w.Cells[j] != "" }) {
			continue
		}
		s.Columns = slices.Delete(s.Columns, j, j+1)
		for i := range s.Rows {
			s.Rows[i].Cells = slices.Delete(s.Rows[i].Cells, j, j+1)
		}
	}
}

func newRow(id, name, note string, cells ...string) row {
	return row{ID: display.Text(id), Case: display.Text(name), Note: display.Text(note), Cells: cells}
}

func (r *Report) resultSection(title, kind string, keep func(checks.Result) bool) section {
	s := section{
		Title: title, Kind: kind, Judged: "verdict",
		Columns: []string{"measured", "expected", "error (99%)", "tolerance", "margin"},
	}
	for _, res := range r.Results {
		if keep(res) {
			s.Rows = append(s.Rows, r.resultRow(res))
		}
	}
	return s
}

func (r *Report) resultRow(res checks.Result) row {
	tolerance, margin := absent, absent
	if res.Error != nil {
		tolerance, margin = gap(res.Unit, res.Tolerance), signed(bare(res.Unit, res.Tolerance-*res.Error))
	}
	w := newRow(res.ID, res.Case, res.Note,
		optional(res.Unit, res.Measured), optional(res.Unit, res.Expected), errorText(res), tolerance, margin)
	c, compared := r.Change(res)
	worse := compared && c.Status == gate.Worse
	w.Badge, w.Blocks, w.result = verdictBadge(res.Verdict), r.blocks(res) || worse && !r.isFit(res), &res
	switch {
	case r.blocks(res):
		w.Badge.Tone = bad
	case res.Verdict == checks.Failed && !worse:
		w.Badge.Tone = unsure // It does not fail the run.
	}
	return w
}

func (r *Report) measureSection() section {
	s := section{Title: "Measures", Kind: "measure", Columns: []string{"value", "interval (99%)"}}
	first := func(m checks.Measure) int {
		return slices.IndexFunc(r.Measures, func(o checks.Measure) bool { return o.ID == m.ID })
	}
	together := func(a, b checks.Measure) int { return first(a) - first(b) }
	for _, m := range slices.SortedStableFunc(slices.Values(r.Measures), together) {
		if slices.ContainsFunc(r.Results, func(res checks.Result) bool { return strings.HasSuffix(res.Note, m.Note) }) {
			m.Note = "" // Once is enough.
		}
		if !isPrediction(m) && !isRecall(m) {
			s.Rows = append(s.Rows, newRow(m.ID, m.Case, m.Note, measureCells(m)...))
		}
	}
	return s
}

// measureCells shows a count as a whole number, and a small scale, such as τ̂ of
// unit-length rows, to three digits.
func measureCells(m checks.Measure) []string {
	plain, bounded := m.Unit == checks.Plain, m.Low != nil && m.High != nil
	switch n := int(m.Value); {
	case plain && !bounded && float64(n) == m.Value:
		return []string{display.Count(n), ""}
	case plain && bounded && m.Value > 0 && m.Value < 0.1:
		return []string{fmt.Sprintf("%#.3g", m.Value), fmt.Sprintf("[%#.3g, %#.3g]", *m.Low, *m.High)}
	}
	return []string{level(m.Unit, m.Value), interval(m.Unit, m.Low, m.High)}
}

func (r *Report) predictionSection() section {
	s := section{
		Title: "Predictions", Kind: "training rows",
		Columns: []string{"gamma", "bandwidth", "threshold", "accuracy", "interval (99%)"},
	}
	for _, m := range r.Measures {
		if !isPrediction(m) {
			continue
		}
		gamma, bandwidth, threshold := absent, absent, absent
		if m.Gamma > 0 { // Logistic regression has neither.
			gamma, bandwidth = short(m.Gamma), short(m.Bandwidth)
		}
		if m.Threshold != nil {
			threshold = fmt.Sprintf("%.5f", *m.Threshold) // At small γ, all the scores lie within about 0.01.
		}
		s.Rows = append(s.Rows, newRow(display.Count(m.TrainSize), "", m.Note,
			gamma, bandwidth, threshold, level(m.Unit, m.Value), interval(m.Unit, m.Low, m.High)))
	}
	return s
}

func (r *Report) baselineSection() section {
	s := section{
		Title: "Against the baseline", Kind: "against the baseline", Judged: "status",
		Columns: []string{"before", "after", "allowed", "change", "detectable"},
	}
	for _, c := range r.Changes() {
		after, allowed, note := absent, absent, c.Note
		if c.After != nil {
			after, allowed = show(c, c.After.Value), gap(c.Unit, c.Allowed)
			if by := c.After.Value - c.Before.Value; c.Status == gate.Same && max(by, -by) > c.Allowed {
				note = "the intervals overlap, so this may be chance"
			}
		}
		if c.Status == gate.Same && c.Was == checks.Failed {
			note = display.Join("; ", "it failed in the baseline too", note)
		}
		w := newRow(c.ID, c.Case, note, append([]string{show(c, c.Before.Value), after, allowed}, changeCells(c)...)...)
		w.Badge, w.Blocks, w.change = statusBadge(c.Status), r.changeBlocks(c), &c
		s.Rows = append(s.Rows, w)
	}
	return s
}

// changeCells shows how far a metric moved, and the least move that the run could have detected.
func changeCells(c gate.Change) []string {
	if c.After == nil || c.Status == gate.Incomparable {
		return []string{absent, absent}
	}
	by := math.Round((c.After.Value-c.Before.Value)*1e12) / 1e12 // Less is the rounding of sums in another order.
	return []string{signed(gap(c.Unit, by)), gap(c.Unit, max(c.Detectable, c.Allowed))}
}
