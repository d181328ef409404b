package compress

import (
	"context"
	"fmt"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/codec"
	"example.com/embedverify/internal/retrieval/search"
)

// A refit shows how much a trained codec flatters the rows that it was trained on. It is two
// searches of one half of the sample: under the study's codecs, and under those that the other half teaches.
type refit struct {
	sampled, k   int
	seen, unseen *search.State
}

func newRefit(ctx context.Context, job search.Job, sample f32.Matrix) (*refit, error) {
	codecs, trained := make([]codec.Codec, len(job.Plan.Codecs)), false
	for c, given := range job.Plan.Codecs {
		// A codec that is not trained keeps its place, and costs nothing.
		if codecs[c] = (codec.Codec{{Name: "float32"}}); given.Trained() > 0 {
			codecs[c], trained = given, true
		}
	}
	if !trained {
		return &refit{}, nil
	}
	// Half of the sample must have room to lose a neighbour in.
	if job.K = min(job.K, sample.Rows/4); job.K == 0 {
		return nil, fmt.Errorf("%d distinct rows are too few for a forecast", sample.Rows)
	}
	training, test := f32.New(sample.Rows/2, sample.Cols), f32.New(sample.Rows-sample.Rows/2, sample.Cols)
	copy(training.Data, sample.Data[:training.Rows*sample.Stride])
	copy(test.Data, sample.Data[training.Rows*sample.Stride:])

	job.Folds, job.Found, job.Cutoff, job.Name, job.Progress = 1, job.K, 0, nil, nil
	seen, err := job.Search(ctx, matrix(test))
	if err != nil {
		return nil, err
	}
	if job.Plan, err = codec.NewPlan(codecs, sample.Cols, job.Plan.Metric, job.Seed); err != nil {
		return nil, err
	}
	if err := job.Plan.Fit(ctx, training); err != nil {
		return nil, fmt.Errorf("a forecast trains each codec again on half of the rows: %w", err)
	}
	survey, _, err := job.Survey(ctx, matrix(test))
	if err != nil {
		return nil, err
	}
	job.SetRanges(survey)
	unseen, err := job.Search(ctx, matrix(test))
	if err != nil {
		return nil, err
	}
	return &refit{sample.Rows, job.K, seen.Folds[0], unseen.Folds[0]}, nil
}

// A matrix is a source of its rows.
type matrix f32.Matrix

func (m matrix) Scan(_ context.Context, yield func(*generators.Row) error) (generators.Origin, error) {
	row := generators.Row{Values: make([]float64, m.Cols)}
	for i := range m.Rows {
		for k, x := range f32.Matrix(m).Row(i) {
			row.Values[k] = float64(x)
		}
		if err := yield(&row); err != nil {
			return generators.Origin{}, err
		}
	}
	return generators.Origin{}, nil
}
