package gate

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/embedverify/checks"
)

// choose selects the checks. Those that lack their input stay in, so that a
// baseline which has them sees them as lost. But a choice that would leave a part of the gate idle is an error.
func (run *Run) choose() (err error) {
	if run.Lacks == nil {
		return nil
	}
	// A user's check keeps its id, even if a later release builds in one of that name.
	all := slices.DeleteFunc(checks.All(), func(b checks.Check) bool {
		return slices.ContainsFunc(run.Own, func(c checks.Check) bool { return c.ID == b.ID })
	})
	all = append(all, run.Own...)
	if run.List, err = checks.Select(all, run.Only, run.Skip); err != nil {
		return err
	}
	if !slices.ContainsFunc(all, run.fed) {
		return errors.New("the input is empty, so there is no check to run")
	}
	if err := run.choosePatterns(); err != nil {
		return err
	}
	for _, id := range slices.Sorted(maps.Keys(run.Settings.Tolerances)) {
		if at := slices.IndexFunc(run.List, func(c checks.Check) bool { return c.ID == id }); at >= 0 && !run.fed(run.List[at]) {
			run.lacking(run.List[at], run.Spell("tolerance")+" "+id)
		}
	}
	searched := checks.NeedsCorpus
	if run.Lacks[searched] != "" && run.Lacks[checks.NeedsSet] != "" {
		searched = checks.NeedsIndex
	}
	return cmp.Or(run.chooseRows(), run.chooseMinimum(all, "min-accuracy", run.Settings.MinAccuracy, checks.NeedsSet),
		run.chooseMinimum(all, "min-recall", run.Settings.Search.MinRecall, searched))
}

// choosePatterns makes sure that each pattern of Only names a check that can run, or a comparison that a later run could make.
func (run *Run) choosePatterns() error {
	runs := slices.ContainsFunc(run.List, run.fed)
	for _, pattern := range run.Only {
		matched, _ := checks.Select(run.List, []string{pattern}, nil) // none, if Skip took them all
		if len(matched) == 0 || slices.ContainsFunc(matched, run.fed) {
			continue
		}
		if at := slices.IndexFunc(matched, byID); at >= 0 && run.IDs && (runs || run.Stored) {
			run.lacking(matched[at], pattern)
			runs = true
			continue
		}
		why := fmt.Sprintf("%s %s matches no check that can run here; it needs %s", run.Spell("only"), pattern, run.Lacks[matched[0].Needs])
		if err := run.idle(why, runs && !matched[0].Needs.Compares()); err != nil {
			return err
		}
	}
	if !runs {
		return errors.New(run.Spell("skip") + " leaves no check to run")
	}
	return nil
}

// lacking records that something the user named has no input in this run.
func (run *Run) lacking(c checks.Check, what string) {
	switch {
	case !c.Needs.Compares() || run.Shared && run.Lacks[checks.NeedsSet] != "":
		run.Warn(fmt.Sprintf("%s does nothing in this run; the check needs %s", what, run.Lacks[c.Needs]))
	case run.baseline == nil || !byID(c) || !run.IDs: // Otherwise chooseRows says it.
		run.uncompared = append(run.uncompared, what+": there are no earlier rows; it needs "+run.Lacks[c.Needs])
	}
}

// chooseRows makes sure that the rows of a baseline and of this run do not go unmatched in silence.
func (run *Run) chooseRows() error {
	var idle []string
	for _, c := range run.List {
		if byID(c) && !run.fed(c) && run.Lacks[checks.NeedsSet] == "" {
			idle = append(idle, c.ID)
		}
	}
	switch {
	case run.baseline == nil || idle == nil:
	case run.baseline.RowSummary != nil:
		return fmt.Errorf("the baseline has ids, and this run has none, so its rows would go unchecked; give %s, or %s %s",
			run.Spell("ids"), run.Spell("skip"), strings.Join(idle, ","))
	case run.IDs:
		run.uncompared = append(run.uncompared, strings.Join(idle, ", ")+": the baseline has no ids; make a new one")
	}
	return nil
}

// chooseMinimum makes sure that some check with the given need will judge a minimum, if its option sets one.
func (run *Run) chooseMinimum(all []checks.Check, option string, minimum float64, need checks.Need) error {
	judges := func(c checks.Check) bool { return c.Gate.Floor && c.Needs == need }
	if minimum == 0 || slices.ContainsFunc(run.List, func(c checks.Check) bool { return judges(c) && run.fed(c) }) {
		return nil
	}
	why := run.Spell(option) + " needs a check that judges it"
	if at := slices.IndexFunc(all, judges); at >= 0 {
		why = fmt.Sprintf("%s needs the check %s, which this run leaves out", run.Spell(option), all[at].ID)
	}
	return run.idle(why, run.Lacks[need] != "")
}

// idle refuses a part of the gate that cannot run, unless the options serve
// several commands, and that part may be meant for another.
func (run *Run) idle(why string, foreign bool) error {
	if !run.Shared || !foreign {
		return errors.New(why)
	}
	run.Warn(why)
	return nil
}

// byID reports whether a baseline or a history with ids would feed a check.
func byID(c checks.Check) bool { return c.Needs == checks.NeedsEarlier || c.Needs == checks.NeedsIDs }

func (run *Run) fed(c checks.Check) bool {
	return run.Lacks[c.Needs] == "" || byID(c) && run.IDs && (run.History != "" || run.baseline != nil && run.baseline.RowSummary != nil)
}
