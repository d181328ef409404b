package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/stats"
)

// A law is a source whose metrics can be worked out.
type law struct {
	source
	gaussian bool
	// A source of corpora has a number of documents, and large gives ten times as many.
	documents int
	large     source
}

// laws returns Gaussian and other sources of n rows in p dimensions.
func laws(n, p int) []law {
	flat := mixture(n, p, generators.Covariance{}, 0.5, 0.5)
	steep := mixture(n, p, generators.Covariance{Shape: generators.PowerLaw, Param: 1}, 0.7, 0.3)
	student := flat
	student.Degrees = 10
	words := func(name string, percent float64) law {
		return law{corpora(name, n/2, percent), percent == 0, n / 2, corpora(name+", large", 5*n, percent)}
	}
	return []law{
		{source: sets("the paper's mixture", generators.PaperMixture(n, p, 1.2)), gaussian: true},
		{source: sets("power law, unbalanced", steep), gaussian: true},
		{source: sets("unit length", steep, unitLength), gaussian: true},
		{source: sets("Student t", student)},
		{source: networkImages("ReLU network", flat)},
		{source: sets("five clusters", flat, clustered(5, 6))},
		{source: sets("two clusters that rival the classes", generators.PaperMixture(n, p, 3), clustered(2, 4.4))},
		{source: sets("topics within classes", flat, topics(n, 4, 3))},
		{source: sets("outliers", flat, shifted(3, 12))},
		{source: sets("uneven lengths", steep, unevenLengths(0.3))},
		words("word table", 0),
		words("shared word vectors", 1),
	}
}

// estimates collects each metric that has an interval, by name.
func estimates(outs []*checks.Outcome) map[string][]stats.Estimate {
	all := map[string][]stats.Estimate{}
	for _, out := range outs {
		for _, r := range out.Results {
			if name := display.Join(" ", r.ID, r.Case); r.Error != nil {
				all[name] = append(all[name], stats.Estimate{Value: *r.Error, Low: *r.Low, High: *r.High})
			}
		}
		for _, m := range out.Measures {
			// A case is the same measure of a yardstick.
			if name := "measure " + m.ID; m.Low != nil && m.Case == "" {
				all[name] = append(all[name], stats.Estimate{Value: m.Value, Low: *m.Low, High: *m.High})
			}
		}
	}
	return all
}

// observe returns the metrics of some draws of a law, and what they estimate.
func (s study) observe(ctx context.Context, l law, runs int) (map[string][]stats.Estimate, truth, error) {
	list, err := checks.Select(checks.All(), s.only, nil)
	if err != nil {
		return nil, nil, err
	}
	if l.documents > 0 {
		if !slices.ContainsFunc(list, func(c checks.Check) bool { return c.Needs == checks.NeedsWords }) {
			return nil, nil, nil
		}
		return s.observeWords(ctx, l, runs)
	}
	outs, err := s.outcomes(ctx, list, checks.Settings{}, l.source, 0, runs)
	if err != nil {
		return nil, nil, err
	}
	drift := slices.DeleteFunc(list, func(c checks.Check) bool { return c.Needs != checks.NeedsReference })
	changed := withDrift(l.source, blurred(0.3))
	drifted, err := s.outcomes(ctx, drift, checks.Settings{}, changed, 0, runs)
	if err != nil {
		return nil, nil, err
	}
	t, err := s.setTruth(changed, l.gaussian, max(20, runs))
	return estimates(slices.Concat(outs, drifted)), t, err
}

// covered counts, for each check and measure with an interval, how often it holds the truth.
func (s study) covered(ctx context.Context, l law, runs int) (map[string]tally, error) {
	metrics, t, err := s.observe(ctx, l, runs)
	if err != nil {
		return nil, err
	}
	counts := map[string]tally{}
	for name, list := range metrics {
		// An exact count has no interval to test.
		if !slices.ContainsFunc(list, func(e stats.Estimate) bool { return e.Low < e.High }) {
			continue
		}
		want, known := t[name]
		if !known {
			return nil, fmt.Errorf("%s has an interval, and no truth to hold it to", name)
		}
		for _, e := range list {
			counts[name] = counts[name].with(e.Low <= want && want <= e.High)
		}
	}
	return counts, nil
}

// coverage prints how often each 99% interval holds the true metric.
func (s study) coverage(ctx context.Context, w io.Writer) error {
	type row struct {
		pooled    map[bool]tally // by whether the law is Gaussian
		worst     tally
		worstName string
	}
	rows := map[string]*row{}
	for _, l := range laws(500, 50) {
		if !strings.Contains(l.name, s.source) {
			continue
		}
		counts, err := s.covered(ctx, l, s.runs(100))
		if err != nil {
			return err
		}
		for name, t := range counts {
			if rows[name] == nil {
				rows[name] = &row{pooled: map[bool]tally{}}
			}
			r := rows[name]
			r.pooled[l.gaussian] = tally{r.pooled[l.gaussian].events + t.events, r.pooled[l.gaussian].trials + t.trials}
			if r.worstName == "" || t.share() < r.worst.share() {
				r.worst, r.worstName = t, l.name
			}
		}
	}
	printHeader(w, "coverage", "Gaussian", "not Gaussian", "worst source")
	for _, name := range slices.Sorted(maps.Keys(rows)) {
		r := rows[name]
		worst := r.worst.String()
		if r.worst.share() < 1 {
			worst += fmt.Sprintf(" (%s)", r.worstName)
		}
		printRow(w, strings.Replace("`"+name+"`", "`measure ", "measure `", 1), r.pooled[true].String(), r.pooled[false].String(), worst)
	}
	return nil
}
