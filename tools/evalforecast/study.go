package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/retrieval/codec"
	"example.com/embedverify/internal/retrieval/compress"
	"example.com/embedverify/internal/stats"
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
	forecast     stats.Estimate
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
	whole, err := s.search(ctx, s.corpus, false)
	if err != nil {
		return nil, err
	}
	for range s.pilots {
		shuffle()
		pilot, err := s.search(ctx, s.corpus[:s.pilotRows], true)
		if err != nil {
			return nil, err
		}
		for c, name := range pilot.Codecs {
			for _, r := range pilot.Rescore {
				forecast := pilot.Forecasts(c, r, []int{len(s.corpus)})[0]
				trials = append(trials, trial{fmt.Sprintf("%s ×%d", name, r), forecast, pilot.Recall(c, r).Value, whole.Recall(c, r).Value})
			}
		}
	}
	slices.SortStableFunc(trials, func(a, b trial) int { return strings.Compare(a.option, b.option) })
	return trials, nil
}

// search has the default settings of "verify compress".
func (s *study) search(ctx context.Context, rows [][]float64, forecast bool) (*compress.Study, error) {
	corpus, err := generators.FromRows("corpus", rows, generators.Tags{})
	if err != nil {
		return nil, err
	}
	queries, err := generators.FromRows("queries", s.queries, generators.Tags{})
	if err != nil {
		return nil, err
	}
	codecs, err := codec.ParseAll(s.codecs)
	if err != nil {
		return nil, err
	}
	return compress.Run(ctx, corpus, queries, compress.Options{K: 10, Metric: codec.Cosine, Codecs: codecs, Rescore: []int{1, 4}, Forecast: forecast, Seed: s.seed})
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
		miss, low, high := math.Abs(t.forecast.Value-t.truth), t.forecast.Low, t.forecast.High
		m.mean, m.worst = m.mean+share*miss, max(m.worst, miss)
		m.quoted += share * math.Abs(t.pilot-t.truth)
		m.width += share * (high - low)
		if low <= t.truth && t.truth <= high {
			m.held += share
		}
	}
	return m
}
