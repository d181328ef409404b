package report

import (
	"fmt"
	"slices"

	"example.com/embedverify/checks"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/rowcheck/diagnose"
)

// A point is one of the labelled lines that follow the verdict. Its text is safe to show.
type point struct{ Label, Text string }

// points says what broke, where and what to do; or, if nothing did, how well the theory fits. It ends with what was not compared.
func (r *Report) points() (list []point) {
	add := func(label, text string) {
		if text != "" {
			list = append(list, point{label, display.Text(text)})
		}
	}
	for i, c := range r.Causes {
		switch {
		case i > 0:
			add("Also", display.Join(": ", causeName(c), c.Note))
		case r.ExitCode() == 0:
			add("Seen", c.Note)
		default:
			add("Seen", c.Note)
			add("To do", c.Advice)
		}
	}
	if len(r.Causes) == 0 && r.unexplained() {
		add("Cause", "none of the known causes fits, and no row stands out")
	} else if len(r.Causes) == 0 {
		add("Theory", r.fit())
	}
	add("Rows", r.listed())
	add("History", r.turnover())
	for _, omitted := range r.omitted() {
		add("Not compared", omitted)
	}
	return list
}

// unexplained reports whether a set broke or changed, so that the reader expects a cause.
func (r *Report) unexplained() bool {
	return r.Input("set").Kind != "" && slices.ContainsFunc(r.Decision.Faulty(), func(id string) bool {
		return r.Rules[id].Topic == checks.Soundness && (!r.Rules[id].Floor || r.Baseline != nil)
	})
}

// fit says in plain words how well the theory fits the input, and what follows from that.
func (r *Report) fit() string {
	t := r.tally(func(res checks.Result) bool { return r.isFit(res) && !isControl(res) })
	judged := t[checks.Passed] + t[checks.Failed] + t[checks.Inconclusive]
	theory, use := "the theory", "its formulas"
	if r.Input("set").Kind != "" && r.Input("words").Kind == "" {
		theory, use = "Gaussian theory", "its closed forms"
	}
	counts := fmt.Sprintf("(%d of %d checks pass)", t[checks.Passed], judged)
	switch {
	case judged == 0:
		return ""
	case t[checks.Failed] > 0:
		return fmt.Sprintf("%s fits only in part %s. That is common, and is no damage; trust what was measured over %s", theory, counts, use)
	case t[checks.Inconclusive] > 0:
		return fmt.Sprintf("%s fits as far as these rows can tell %s; the others need more rows, and are no sign of damage", theory, counts)
	}
	return fmt.Sprintf("%s fits %s, so %s can be trusted here", theory, counts, use)
}

// listed says where the bad rows are.
func (r *Report) listed() string {
	count := plural(r.BadRowCount, "bad row", "bad rows")
	if len(r.Causes) == 0 {
		count += " within tolerance"
	}
	switch {
	case r.BadRowCount > 0 && r.BadRows != "":
		return count + ", listed in " + r.BadRows
	case r.BadRowCount > 0:
		return count + "; --bad-rows FILE.csv lists them"
	case slices.ContainsFunc(r.Causes, func(c checks.Cause) bool { return c.Cause == string(diagnose.RowsMissing) }):
		return "a baseline holds no ids, so it cannot list them; a --history does"
	}
	return ""
}

// turnover says how the rows differ from those of the history, and whether it takes them in.
func (r *Report) turnover() string {
	h := r.History
	switch {
	case h == nil:
		return ""
	case r.First && r.Taken():
		return fmt.Sprintf("run %d starts it with %s; the next is compared with them", h.Run, plural(h.Added, "row", "rows"))
	case r.First:
		return fmt.Sprintf("run %d has failed, so it holds no rows yet; if they are as they should be, give --accept", h.Run)
	}
	text := fmt.Sprintf("run %d has %s added, %s edited and %s gone", h.Run, display.Count(h.Added), display.Count(h.Edited), display.Count(h.Gone))
	if !r.Taken() {
		return text + "; none is taken in"
	}
	return text
}

// firstCause names the cause that explains most, if there is one.
func (r *Report) firstCause() string {
	if len(r.Causes) == 0 {
		return ""
	}
	return display.Text(causeName(r.Causes[0]))
}

func causeName(c checks.Cause) string {
	switch {
	case c.Rows == 0:
		return c.Cause
	case c.Estimated:
		return c.Cause + ", about " + plural(c.Rows, "row", "rows")
	}
	return c.Cause + ", " + plural(c.Rows, "row", "rows")
}
