package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/stats/seed"
)

// A study forecasts some codecs, or the default ones, from random pilots of one corpus.
type study struct {
	seed              uint64
	pilotRows, pilots int
	codecs            []string
	// Without queries, up to 1,000 rows leave the corpus to serve as them.
	corpus, queries [][]float64
}

// A trial is one forecast, beside the recall in its pilot and in the whole corpus.
type trial struct {
	option       string
	forecast     checks.Measure
	pilot, truth float64
}

// run returns the trials of each codec and rescoring factor together.
func (s *study) run(ctx context.Context) (trials []trial, err error) {
	rng := seed.Rand(s.seed, "pilots")
	shuffle := func() {
		rng.Shuffle(len(s.corpus), func(i, j int) { s.corpus[i], s.corpus[j] = s.corpus[j], s.corpus[i] })
	}
	if shuffle(); s.queries == nil {
		held := min(1000, len(s.corpus)/5)
		s.queries, s.corpus = s.corpus[:held], s.corpus[held:]
	}
	if s.pilotRows = cmp.Or(s.pilotRows, len(s.corpus)/8); s.pilotRows >= len(s.corpus) {
		return nil, fmt.Errorf("a pilot must have fewer rows than the corpus's %d", len(s.corpus))
	}
	whole, err := s.search(ctx, s.corpus, nil)
	if err != nil {
		return nil, err
	}
	for range s.pilots {
		shuffle()
		pilot, err := s.search(ctx, s.corpus[:s.pilotRows], []int{len(s.corpus)})
		if err != nil {
			return nil, err
		}
		for option, forecast := range pilot["compress/forecast"] {
			trials = append(trials, trial{option, forecast, pilot["compress/recall"][option].Value, whole["compress/recall"][option].Value})
		}
	}
	slices.SortStableFunc(trials, func(a, b trial) int { return strings.Compare(a.option, b.option) })
	return trials, nil
}

// search returns the measures by id, and then by codec and rescoring factor.
func (s *study) search(ctx context.Context, rows [][]float64, sizes []int) (map[string]map[string]checks.Measure, error) {
	corpus, err := generators.FromRows("corpus", rows, generators.Tags{})
	if err != nil {
		return nil, err
	}
	queries, err := generators.FromRows("queries", s.queries, generators.Tags{})
	if err != nil {
		return nil, err
	}
	list, err := checks.Select(checks.All(), []string{"compress/target"}, nil)
	if err != nil {
		return nil, err
	}
	settings := checks.Settings{Seed: s.seed, Search: checks.Search{Codecs: s.codecs, Rows: sizes}}
	out, err := checks.Run(ctx, list, settings, checks.Input{Corpus: &checks.Corpus{Rows: corpus, Queries: queries}})
	if err != nil {
		return nil, err
	}
	measures := map[string]map[string]checks.Measure{"compress/recall": {}, "compress/forecast": {}}
	for _, m := range out.Measures {
		measures[m.ID][fmt.Sprintf("%s ×%d", m.Codec, m.Rescore)] = m
	}
	return measures, nil
}

// A summary has the forecasts' errors, the mean error of quoting the pilot's recall instead,
// the share of the intervals that hold the truth, and their mean width.
type summary struct {
	count                            int
	mean, worst, quoted, held, width float64
}

func summarise(trials []trial) summary {
	m, share := summary{count: len(trials)}, 1/float64(len(trials))
	for _, t := range trials {
		miss, low, high := math.Abs(t.forecast.Value-t.truth), *t.forecast.Low, *t.forecast.High
		m.mean, m.worst = m.mean+share*miss, max(m.worst, miss)
		m.quoted += share * math.Abs(t.pilot-t.truth)
		m.width += share * (high - low)
		if low <= t.truth && t.truth <= high {
			m.held += share
		}
	}
	return m
}
