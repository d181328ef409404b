package baseline

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/embedverify/checks"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/report/record"
)

// Admits returns an error that names a setting, if a run with settings s cannot
// be compared with r.
func Admits(r *record.Report, s checks.Settings) error {
	was, now := Shaping(r.Settings), Shaping(s)
	for i, setting := range was {
		if setting != now[i] {
			return fmt.Errorf("the baseline was made with %s, and this run has %s, which changes the figures; match it, or make a new baseline",
				setting, now[i])
		}
	}
	if s.Ungrouped && !r.Settings.Ungrouped {
		return errors.New("the baseline left out near-copies in groups, and this run has --groups none, which raises the accuracy; drop it, or make a new baseline")
	}
	return nil
}

// Shaping spells out the settings that change what the figures estimate.
func Shaping(s checks.Settings) []string {
	s = s.WithDefaults()
	flag := func(name string, set bool, value string) string {
		if !set {
			return "no --" + name
		}
		return display.Join(" ", "--"+name, value)
	}
	return []string{
		flag("standardize", s.Standardize, ""),
		flag("normalize", s.Normalize, ""),
		flag("classes", len(s.Classes) > 0, display.Text(strings.Join(slices.Sorted(slices.Values(s.Classes)), ","))),
		fmt.Sprint("--gamma ", s.Gamma),
		fmt.Sprint("--bandwidth ", s.Bandwidth),
		"--solver " + display.Text(s.Solver),
		fmt.Sprint("--ngrams ", s.NGrams),
		fmt.Sprint("--k ", s.Search.WithDefaults().K),
		"--metric " + display.Text(s.Search.WithDefaults().Metric),
	}
}

// Validate refuses a stored report that a comparison would misread.
func Validate(r *record.Report) error {
	verdicts := []checks.Verdict{checks.Passed, checks.Failed, checks.Inconclusive, checks.Skipped, checks.Rejected, checks.NotRejected}
	damaged := func(id, name, how string) error {
		return fmt.Errorf("the report is damaged: %s %s", display.Name(id, name), how)
	}
	within := func(x float64, low, high *float64) bool { return low != nil && high != nil && *low <= x && x <= *high }
	seen := map[[2]string]bool{}
	for _, res := range r.Results {
		key := [2]string{res.ID, res.Case}
		switch {
		case !slices.Contains(verdicts, res.Verdict):
			return damaged(res.ID, res.Case, fmt.Sprintf("has the unknown verdict %q", res.Verdict))
		case seen[key]:
			return damaged(res.ID, res.Case, "is there twice")
		case judged(res) && (res.Error == nil || !within(*res.Error, res.Low, res.High)):
			return damaged(res.ID, res.Case, "has no error within an interval")
		}
		seen[key] = true
	}
	for _, m := range r.Measures {
		if m.Low != nil && m.High != nil && *m.Low > *m.High {
			return damaged(m.ID, m.Case, "has an interval that runs backwards")
		}
	}
	return nil
}
