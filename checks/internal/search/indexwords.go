package search

import (
	"fmt"

	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/retrieval/index"
	"example.com/embedverify/internal/retrieval/index/audit"
	"example.com/embedverify/internal/retrieval/search"
)

// audited is an index, and what its audit found.
type audited struct {
	index.Info
	*audit.Report
	truth   *search.Truth
	minimum float64
}

func indexShare(share float64) string { return fmt.Sprintf("%.1f%%", 100*share) }

// at spells a width, or is "" for an index that has none.
func (a audited) at(width int) string {
	if a.Setting == "" {
		return ""
	}
	return fmt.Sprintf("%s=%d", a.Setting, width)
}

func (a audited) title() string { return display.Join(" at ", a.Kind, a.at(a.Width)) }

func (a audited) answer() string {
	subject := fmt.Sprintf("The index (%s) returns", a.title())
	if a.Bypassed {
		subject = "The server does not use its index, and by a scan returns"
	} else if a.Metric == "" {
		subject = "The engine returns"
	}
	sentence := fmt.Sprintf("%s %s of the true %d nearest by %s (%s to %s)", subject,
		indexShare(a.Recall.Value), a.truth.K, a.truth.Metric, indexShare(a.Recall.Low), indexShare(a.Recall.High))
	return display.Join("; ", sentence, a.remedy()) + "."
}

// remedy says what width would do, if the stored one does not.
func (a audited) remedy() string {
	d, goal := a.Diagnosis, fmt.Sprintf("clear %.6g%%", 100*a.minimum)
	switch {
	case d == nil || a.Setting == "":
		return ""
	case d.LeastBypasses:
		return fmt.Sprintf("%s is the least that would %s, but only since the server then scans the table", a.at(d.Least), goal)
	case d.Least > 0:
		return fmt.Sprintf("%s is the least that would %s", a.at(d.Least), goal)
	case d.Widest.Width >= a.MaxWidth:
		return fmt.Sprintf("no %s up to %d would %s", a.Setting, d.Widest.Width, goal)
	}
	return fmt.Sprintf("no %s would %s", a.Setting, goal)
}

func (a audited) note(x index.Index) string {
	var plan, unreachable string
	if _, served := x.(index.Server); served {
		plan = map[bool]string{false: "the plan uses the index", true: "the plan does not use the index"}[a.Bypassed]
	}
	if n := len(a.Unreachable); n > 0 {
		unreachable = fmt.Sprintf("%s of the %s rows can never be returned", display.Count(n), display.Count(a.truth.Corpus.Records))
	}
	return display.Join("; ", fmt.Sprintf("%s, on %s queries", a.title(), display.Count(a.Queries)), plan, unreachable)
}

func (a audited) advice() string {
	var more, unknown string
	if a.Recall.High >= a.minimum {
		more = "more queries would narrow the interval"
	}
	if a.Diagnosis != nil && a.Metric == "" && a.causes() == nil {
		unknown = "results alone do not show why; widen the engine's search, or let it rescore its codes, and ask again"
	}
	return display.Join("; ", a.remedy(), more, unknown)
}
