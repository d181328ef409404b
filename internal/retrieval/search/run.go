package search

import (
	"context"
	"errors"
	"maps"
	"slices"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/codec"
)

// A Spread source lies on several machines, and sees to each pass itself: it takes the job to
// every shard, calls the job's method of the same name there, and merges what they return.
// Its own Scan is read no further than the first vector.
type Spread interface {
	generators.Source
	Survey(context.Context, *Job) (*Survey, generators.Origin, error)
	Search(context.Context, *Job) (*Found, error)
}

// A Result is a finished job.
type Result struct {
	Read
	MaxNorm float64
	// Sample is a uniform sample of the distinct rows of the corpus, in random order.
	Sample f32.Matrix
	// Folds holds the state of each fold, and Ranges its ranges.
	Folds  []*State
	Ranges []codec.Ranges
}

var errChanged = errors.New("the rows changed while they were being read; a search reads them more than once")

// Run makes every pass over one source: two, or three if levels follow principal components.
func (j *Job) Run(ctx context.Context, source generators.Source) (*Result, error) {
	first, origin, err := j.Survey(ctx, source)
	if err != nil {
		return nil, err
	}
	r := &Result{Read: Read{first.Counts, origin, j.dims()}, MaxNorm: first.MaxNorm, Ranges: slices.Clone(first.Ranges)}
	if r.Sample, err = j.Prepare(ctx, first); err != nil {
		return nil, err
	}
	if j.Plan.Unranged() != nil {
		second, _, err := j.Survey(ctx, source)
		if err != nil {
			return nil, err
		}
		if second.Counts != r.Counts {
			return nil, errChanged
		}
		j.SetRanges(second)
		for fold, ranges := range second.Ranges {
			maps.Copy(r.Ranges[fold], ranges)
		}
	}
	found, err := j.Search(ctx, source)
	if err != nil {
		return nil, err
	}
	if found.Counts != r.Counts {
		return nil, errChanged
	}
	r.Folds = found.Folds
	return r, nil
}
