package search

import (
	"context"
	"sync"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/dataset/bottomk"
	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/codec"
)

// A Survey is what a first pass learns of some rows.
type Survey struct {
	Counts
	Sample bottomk.Sample[Sampled]
	// Ranges holds, for each fold, those that the plan was waiting for.
	Ranges []codec.Ranges
	// MaxNorm is the greatest norm of a row.
	MaxNorm float64
}

// Merge adds the survey of other rows. The zero value stands for no rows.
func (s *Survey) Merge(other *Survey) {
	s.Counts, s.MaxNorm = s.plus(other.Counts), max(s.MaxNorm, other.MaxNorm)
	s.Sample.K = max(s.Sample.K, other.Sample.K)
	for _, item := range other.Sample.Items {
		offer(&s.Sample, item.Key, item.Value)
	}
	s.Sample.Sorted()
	for fold, ranges := range other.Ranges {
		if fold == len(s.Ranges) {
			s.Ranges = append(s.Ranges, codec.Ranges{})
		}
		s.Ranges[fold].Merge(ranges)
	}
}

// sampleSize returns the most rows that a survey samples to train on so many, queries to hold out included.
func (j *Job) sampleSize(wanted int) int { return heldOut + min(wanted, trainingValues/j.dims()) }

func (j *Job) newSurvey() *Survey {
	s := &Survey{}
	for range j.Folds {
		s.Ranges = append(s.Ranges, codec.Ranges{})
	}
	return s
}

// Survey counts the rows, and finds the ranges that the plan is waiting for. Before [Job.Prepare], it samples them too.
func (j *Job) Survey(ctx context.Context, source generators.Source) (*Survey, generators.Origin, error) {
	if spread, ok := source.(Spread); ok {
		return spread.Survey(ctx, j)
	}
	var (
		mu    sync.Mutex
		parts []*Survey
	)
	whole, stages, s := j.newSurvey(), j.Plan.Unranged(), j.stream(source, "surveying the rows")
	if j.Plan.SampleRows == 0 {
		whole.Sample.K = j.sampleSize(max(trainingRows, j.Plan.CentroidRows()))
	}
	counts, origin, err := s.run(ctx, func() func(*block) {
		part, views := j.newSurvey(), j.Plan.NewViews(s.blockRows())
		parts = append(parts, part)
		return func(b *block) {
			views[0].Rows = b.rows
			j.Plan.Observe(part.Ranges[b.fold], stages, views)
			for i := range b.keys {
				part.MaxNorm = max(part.MaxNorm, f32.Norm(b.rows.Row(i)))
			}
			mu.Lock()
			defer mu.Unlock()
			for i, key := range b.keys {
				offer(&whole.Sample, key, Sampled{1, b.rows.Row(i)})
			}
		}
	})
	whole.Sample.Sorted()
	for _, part := range parts {
		whole.Merge(part)
	}
	whole.Counts = counts
	return whole, origin, err
}
