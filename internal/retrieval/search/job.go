package search

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/codec"
	"example.com/embedverify/internal/stats/seed"
)

const (
	// A plan is fitted on trainingRows, or its centroids on more, if they take no more than trainingValues (64 MiB).
	trainingRows, trainingValues = 8192, 16 << 20
	// Up to heldOut rows, and up to one in heldOutShare, serve as queries if none are given. They give recall to about 2 points.
	heldOut, heldOutShare = 1000, 5
)

// A Job is a search that is yet to be made. Its methods are the passes, each of
// which may be given one shard at a time. Package gob can carry it to where a shard lies.
type Job struct {
	Plan *codec.Plan
	// K is how many neighbours are wanted, and Found the most rows that a codec may return for them.
	K, Found int
	// Folds is how many random parts of the corpus are searched apart: at least 1.
	Folds int
	Seed  uint64
	// Progress, if set, is told how many records a pass has read, and of how many, or 0.
	Progress func(task string, done, total int)
	// Name, if set, names each row that is searched, for [State.Ranked]. It is called in the order of the rows.
	Name func(position int, id string) int

	// Queries is left empty to hold rows out. [Job.Prepare] then sets it, and HeldOut.
	Queries f32.Matrix
	// HeldOut is how many rows left the corpus: those whose keys are below Cutoff.
	HeldOut int
	Cutoff  uint64

	records int
}

func (j *Job) dims() int { return j.Plan.Stages[0].Dims }

func (j *Job) stream(source generators.Source, task string) stream {
	salt := seed.Derive(j.Seed, "search keys")
	return stream{
		source: source, metric: j.Plan.Metric, dims: j.dims(), folds: j.Folds,
		key: func(hash uint64, _ int, _ string) (uint64, bool) {
			key := rand.NewPCG(hash, salt).Uint64()
			return key, key >= j.Cutoff
		},
		progress: reporter(j.Progress, task, j.records),
	}
}

func reporter(progress func(string, int, int), task string, total int) func(int) {
	return func(done int) {
		if progress != nil {
			progress(task, done, total)
		}
	}
}

// Prepare takes the survey of the whole corpus. It holds queries out if there are
// none, teaches the plan, and returns the sample of the rows that remain. If the
// plan is still [codec.Plan.Unranged], another survey must be given to [Job.SetRanges].
func (j *Job) Prepare(ctx context.Context, s *Survey) (f32.Matrix, error) {
	rest, usual := s.Sample.Sorted(), j.sampleSize(trainingRows)
	if j.Queries.Rows == 0 {
		count := min(heldOut, len(rest)/heldOutShare)
		if len(rest) == s.Sample.K {
			count = min(heldOut, s.Usable()/heldOutShare)
		}
		if count == 0 {
			return f32.Matrix{}, fmt.Errorf("%d distinct usable rows are too few to hold any out as queries; give --queries", len(rest))
		}
		// A query's copies leave with it, or it would find itself under any codec.
		for _, row := range rest[:count] {
			j.HeldOut += row.Value.Copies
		}
		j.Queries, j.Cutoff, rest = matrixOf(rest[:count]), rest[count].Key, rest[count:]
		usual -= count
	}
	if err := j.check(s.Usable() - j.HeldOut); err != nil {
		return f32.Matrix{}, err
	}
	j.records = s.Records
	j.SetRanges(s)
	sample := matrixOf(rest)
	reporter(j.Progress, "fitting the codecs", 0)(0)
	j.Plan.SampleRows = usual
	err := j.Plan.Fit(ctx, sample)
	sample.Rows = min(sample.Rows, usual)
	return sample, err
}

// check refuses a search of too few rows, or with lists that are too long.
func (j *Job) check(rows int) error {
	switch {
	case j.K > rows && j.HeldOut > 0:
		return fmt.Errorf("k is %d, but the corpus has only %d usable rows once %d are held out as queries", j.K, rows, j.HeldOut)
	case j.K > rows:
		return fmt.Errorf("k is %d, but the corpus has only %d usable rows", j.K, rows)
	}
	j.Found = min(j.Found, rows)
	return sizesFor(j.K, j.Found).check(j.Queries.Rows, j.Folds, len(j.Plan.Ends))
}

// SetRanges gives the plan the ranges of a survey of the whole corpus.
func (j *Job) SetRanges(s *Survey) { j.Plan.SetRanges(Joined(s.Ranges)) }

// Joined returns the ranges of all the folds.
func Joined(folds []codec.Ranges) codec.Ranges {
	all := codec.Ranges{}
	for _, ranges := range folds {
		all.Merge(ranges)
	}
	return all
}

// Found is what a search has found among some rows: the state of each fold.
type Found struct {
	Counts
	Folds []*State
}

// Merge adds what was found among other rows. The zero value stands for no rows.
func (f *Found) Merge(other *Found) {
	f.Counts = f.plus(other.Counts)
	for fold, state := range other.Folds {
		if fold == len(f.Folds) {
			f.Folds = append(f.Folds, state)
		} else {
			f.Folds[fold] = f.Folds[fold].Merged(state)
		}
	}
}

// Search is the last pass. The plan has learned all that it needs.
func (j *Job) Search(ctx context.Context, source generators.Source) (*Found, error) {
	if spread, ok := source.(Spread); ok {
		if j.Name != nil {
			return nil, errors.New("rows that lie on several machines cannot be matched with judgements")
		}
		return spread.Search(ctx, j)
	}
	s, rows := newSearcher(j.Plan, j.Queries, sizesFor(j.K, j.Found), j.Folds), j.stream(source, "searching")
	rows.name, s.rescores = j.Name, j.Name != nil
	counts, _, err := rows.run(ctx, func() func(*block) { return s.newWorker(rows.blockRows()).search })
	return &Found{counts, s.folds}, err
}
