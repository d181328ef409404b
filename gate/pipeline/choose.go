package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/embedverify/checks"
)

// choose selects the checks. Those that lack their input stay in, so that a
// baseline which has them sees them as lost. But a choice that would leave a part of the gate idle is an error.
func (p *Pipeline) choose() (err error) {
	// A user's check keeps its id, even if a later release builds in one of that name.
	all := slices.DeleteFunc(checks.All(), func(b checks.Check) bool {
		return slices.ContainsFunc(p.Own, func(c checks.Check) bool { return c.ID == b.ID })
	})
	all = append(all, p.Own...)
	if p.List, err = checks.Select(all, p.Only, p.Skip); err != nil {
		return err
	}
	if !slices.ContainsFunc(all, p.fed) {
		return errors.New("the input is empty, so there is no check to run")
	}
	runs := slices.ContainsFunc(p.List, p.fed)
	for _, pattern := range p.Only {
		matched, _ := checks.Select(p.List, []string{pattern}, nil) // none, if Skip took them all
		if len(matched) == 0 || slices.ContainsFunc(matched, p.fed) {
			continue
		}
		why := fmt.Sprintf("--only %s matches no check that can run here; it needs %s", pattern, p.Lacks[matched[0].Needs])
		if err := p.idle(why, runs && !matched[0].Needs.Compares()); err != nil {
			return err
		}
	}
	if !runs {
		return errors.New("--skip leaves no check to run")
	}
	for _, id := range slices.Sorted(maps.Keys(p.Settings.Tolerances)) {
		if at := slices.IndexFunc(p.List, func(c checks.Check) bool { return c.ID == id }); at >= 0 && !p.fed(p.List[at]) {
			p.Warn(fmt.Sprintf("--tolerance %s does nothing in this run; the check needs %s", id, p.Lacks[p.List[at].Needs]))
		}
	}
	return cmp.Or(p.chooseMinimum(all, "--min-accuracy", p.Settings.MinAccuracy, checks.NeedsSet),
		p.chooseMinimum(all, "--min-recall", p.Settings.Search.MinRecall, checks.NeedsCorpus))
}

// chooseMinimum makes sure that some check with the given need will judge a minimum, if its flag sets one.
func (p *Pipeline) chooseMinimum(all []checks.Check, flag string, minimum float64, need checks.Need) error {
	judges := func(c checks.Check) bool { return c.Gate.Floor && c.Needs == need }
	if minimum == 0 || slices.ContainsFunc(p.List, func(c checks.Check) bool { return judges(c) && p.fed(c) }) {
		return nil
	}
	why := flag + " needs a check that judges it"
	if at := slices.IndexFunc(all, judges); at >= 0 {
		why = fmt.Sprintf("%s needs the check %s, which this run leaves out", flag, all[at].ID)
	}
	return p.idle(why, p.Lacks[need] != "")
}

// idle refuses a part of the gate that cannot run, unless the options serve
// several commands, and that part may be meant for another.
func (p *Pipeline) idle(why string, foreign bool) error {
	if !p.Shared || !foreign {
		return errors.New(why)
	}
	p.Warn(why)
	return nil
}

func (p *Pipeline) fed(c checks.Check) bool {
	return p.Lacks[c.Needs] == "" || metByIDs(c.Needs) && p.IDs && p.earlier() != nil
}

// requireComparisons fails the run if Only names comparisons, and every one of them was skipped.
func (p *Pipeline) requireComparisons(results []checks.Result) {
	for _, pattern := range p.Only {
		matched, _ := checks.Select(p.List, []string{pattern}, nil)
		asked := func(res checks.Result) bool {
			return slices.ContainsFunc(matched, func(c checks.Check) bool { return c.ID == res.ID })
		}
		ran := slices.ContainsFunc(results, func(res checks.Result) bool { return asked(res) && res.Verdict != checks.Skipped })
		for i, res := range results {
			if !ran && asked(res) && matched[0].Needs.Compares() {
				results[i].Required = true
			}
		}
	}
}
