package pipeline

import (
	"fmt"
	"slices"
	"strings"

	"example.com/embedverify/checks"
	"example.com/embedverify/gate/baseline"
	"example.com/embedverify/report"
	"example.com/embedverify/report/record"
)

// earlier returns the baseline's summary of its rows, if there is one.
func (p *Pipeline) earlier() *checks.RowSummary {
	if p.baseline == nil {
		return nil
	}
	return p.baseline.RowSummary
}

// byID returns the selected checks that a baseline with ids would feed, and that nothing feeds.
func (p *Pipeline) byID() (ids []string) {
	for _, c := range p.List {
		if metByIDs(c.Needs) && !p.fed(c) && p.Lacks[checks.NeedsSet] == "" {
			ids = append(ids, c.ID)
		}
	}
	return ids
}

func metByIDs(need checks.Need) bool { return need == checks.NeedsEarlier || need == checks.NeedsIDs }

// followBaseline takes over the methods that the baseline was made with, and refuses a run that cannot be compared with it.
func (p *Pipeline) followBaseline() error {
	if p.baseline == nil {
		return nil
	}
	if idle := p.byID(); p.earlier() != nil && len(idle) > 0 {
		return fmt.Errorf("the baseline has ids, and this run has none, so its rows would go unchecked; give --ids, or --skip %s", strings.Join(idle, ","))
	}
	// An accuracy compares only with one that left out rows in the same way.
	if was := p.baseline.Settings.Ungrouped; was && !p.Settings.Ungrouped && slices.ContainsFunc(p.baseline.Inputs, func(in report.Input) bool { return in.Kind == "set" }) {
		p.Settings.Ungrouped = true
		p.Warn("near-copies are not grouped, since the baseline did not group them; to group them, make a new baseline")
	}
	// The luck of a single draw is in the baseline's figures, and not in its intervals.
	if p.baseline.Settings.OneDraw && !p.Settings.OneDraw && slices.ContainsFunc(p.baseline.Inputs, func(in report.Input) bool { return in.Kind == "words" }) {
		p.Settings.OneDraw = true
		p.Warn("random vectors are drawn once, as they were for the baseline; for intervals that include the draw, make a new baseline")
	}
	return p.baseline.Admits(p.Settings)
}

// compare judges r against the baseline, and says if their rows could not be matched.
func (p *Pipeline) compare(r *report.Report) error {
	if p.baseline == nil {
		return nil
	}
	if err := r.Compare(p.baseline); err != nil {
		return err
	}
	if idle := p.byID(); p.IDs && len(idle) > 0 {
		baseline.Omit((*record.Report)(r), strings.Join(idle, ", ")+": the baseline has no ids; to refresh it, "+baseline.Refresh)
	}
	return nil
}
