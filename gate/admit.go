package gate

import (
	"fmt"
	"slices"
	"strings"

	"example.com/embedverify/checks"
	"example.com/embedverify/internal/display"
)

// A Speller returns the name by which a user knows an option, such as "min-accuracy": a flag, or a field.
type Speller func(option string) string

func plainly(option string) string { return option }

// Shaping spells out the settings that change what the metrics estimate.
func Shaping(s checks.Settings, spell Speller) []string {
	s = s.WithDefaults()
	optional := func(name string, set bool, value string) string {
		if !set {
			return "no " + spell(name)
		}
		return display.Join(" ", spell(name), value)
	}
	valued := func(name string, value any) string { return display.Text(fmt.Sprint(spell(name), " ", value)) }
	return []string{
		optional("standardize", s.Standardize, ""),
		optional("normalize", s.Normalize, ""),
		optional("classes", len(s.Classes) > 0, display.Text(strings.Join(slices.Sorted(slices.Values(s.Classes)), ","))),
		valued("gamma", s.Gamma), valued("bandwidth", s.Bandwidth), valued("solver", s.Solver), valued("ngrams", s.NGrams),
		valued("k", s.Search.WithDefaults().K), valued("metric", s.Search.WithDefaults().Metric),
	}
}

func otherSetting(was, now string) error {
	return fmt.Errorf("the baseline was made with %s, and this run has %s, which changes the metrics; match it, or make a new baseline", was, now)
}

// admits returns an error that names a setting, if a run with settings s cannot
// be compared with r. Seeds, sample sizes, twins and tolerances may differ.
func (r *Record) admits(s checks.Settings, spell Speller) error {
	was, now := Shaping(r.Settings, spell), Shaping(s, spell)
	for i := range was {
		if was[i] != now[i] {
			return otherSetting(was[i], now[i])
		}
	}
	if s.Ungrouped && !r.Settings.Ungrouped {
		return otherSetting("near-copies left out in groups", spell("groups")+" none")
	}
	return nil
}

// groupGrowth is how much the mean size of a corpus's groups may change. Twice the size is another way of grouping.
const groupGrowth = 1.5

// admitsGroups returns an error if a run left other rows out together than r did, so that their accuracies differ.
func (r *Record) admitsGroups(now *Record, spell Speller) error {
	was, is := r.Input("set").GroupSize, now.Input("set").GroupSize
	if was == nil || is == nil || r.Input("set").Classes == 0 || max(*was, *is) <= groupGrowth*min(*was, *is) {
		return nil
	}
	describe := func(size float64) string {
		if size == 0 {
			return "no " + spell("groups")
		}
		return fmt.Sprintf("%s of %.3g rows on average", spell("groups"), size)
	}
	return otherSetting(describe(*was), describe(*is))
}
