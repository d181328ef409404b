// Package compress joins the three accounts of a codec: the recall that a search
// measures, the recall that the error law predicts, and the forecast for other sizes.
// The three share no code, and meet only here.
package compress

import (
	"context"
	"fmt"
	"slices"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/codec"
	"example.com/embedverify/internal/retrieval/forecast"
	"example.com/embedverify/internal/retrieval/search"
	"example.com/embedverify/internal/stats"
)

// Options are a study's settings, all valid.
type Options struct {
	K      int
	Metric codec.Metric
	// Codecs is empty for [codec.Defaults].
	Codecs  []codec.Codec
	Rescore []int
	// Forecast asks for what [Study.Forecasts] needs.
	Forecast bool
	// Name, if set, names each row that is searched, for [Study.Ranked] and [Study.Truth].
	Name     func(position int, id string) int
	Seed     uint64
	Progress func(task string, done, total int)
}

// A Study is a finished search of one corpus under several codecs.
type Study struct {
	Options
	// Corpus is what was read, and Given the queries, unless rows were held out.
	Corpus, Given search.Read
	// Rows is how many were searched, and Queries with how many. HeldOut rows left the corpus to be queries.
	Rows, Queries, HeldOut int
	// Saturated is set if a value may be too large for a codec that rounds to float16.
	Saturated bool
	// Sample holds some distinct rows of those searched, in random order.
	Sample f32.Matrix

	plan   *codec.Plan
	ranges []codec.Ranges
	// parts holds the states of the whole, and for a forecast those of its halves and quarters.
	parts map[int][]*search.State
	law   *law
	refit *refit
}

// Run searches the corpus, which is read more than once. Queries is nil to hold rows out.
func Run(ctx context.Context, corpus, queries generators.Source, o Options) (*Study, error) {
	s := &Study{Options: o}
	job, err := s.newJob(ctx, corpus, queries)
	if err != nil {
		return nil, err
	}
	found, err := job.Run(ctx, corpus)
	if err != nil {
		return nil, err
	}
	s.Corpus, s.Sample, s.ranges, s.Saturated = found.Read, found.Sample, found.Ranges, s.plan.Saturates(found.MaxNorm)
	s.parts = map[int][]*search.State{len(found.Folds): found.Folds}
	for count := len(found.Folds); count > 1; count /= 2 {
		for pair := range slices.Chunk(s.parts[count], 2) {
			s.parts[count/2] = append(s.parts[count/2], pair[0].Merged(pair[1]))
		}
	}
	s.Rows, s.Queries, s.HeldOut = s.parts[1][0].Rows, job.Queries.Rows, job.HeldOut
	if err := s.parts[1][0].Resolves(s.K); err != nil {
		return nil, err
	}
	if o.Forecast {
		if least := forecast.MinRows(s.K); s.Rows < least {
			return nil, fmt.Errorf("a forecast of recall@%d needs at least %d rows to search, and there are %d", s.K, least, s.Rows)
		}
		if s.refit, err = newRefit(ctx, *job, found.Sample); err != nil {
			return nil, err
		}
	}
	s.law, err = newLaw(ctx, job, found.Sample, s.parts[1][0])
	return s, err
}

func (s *Study) newJob(ctx context.Context, corpus, queries generators.Source) (job *search.Job, err error) {
	dims, err := search.Dims(ctx, corpus)
	if err != nil {
		return nil, err
	}
	if len(s.Codecs) == 0 {
		s.Codecs = codec.Defaults(dims)
	}
	if s.plan, err = codec.NewPlan(s.Codecs, dims, s.Metric, s.Seed); err != nil {
		return nil, err
	}
	job = &search.Job{Plan: s.plan, K: s.K, Found: s.K * slices.Max(s.Rescore), Folds: 1, Seed: s.Seed, Progress: s.Progress, Name: s.Name}
	if s.Forecast {
		job.Folds = forecast.Parts
	}
	if queries == nil {
		return job, nil
	}
	read, err := search.ReadQueries(ctx, queries, s.Metric, dims)
	if err != nil {
		return nil, err
	}
	job.Queries, s.Given = read.Matrix(), read.Read
	return job, nil
}

// Recalls returns each query's measured recall under a codec, given by its place in Codecs.
func (s *Study) Recalls(codec, rescore int) []float64 {
	return s.parts[1][0].Recalls(codec, s.K, s.K*rescore)
}

// Recall returns the mean of Recalls, with its 99% interval.
func (s *Study) Recall(codec, rescore int) stats.Estimate {
	return stats.MeanRecall(s.Recalls(codec, rescore), s.K)
}

// Ranked returns the names of the K rows that each query gets from a codec, the first first.
func (s *Study) Ranked(codec, rescore int) [][]int {
	return s.parts[1][0].Ranked(codec, s.K, s.K*rescore)
}

// Truth returns the names of each query's K nearest rows.
func (s *Study) Truth() [][]int { return s.parts[1][0].Truth(s.K) }
