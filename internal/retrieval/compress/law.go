package compress

import (
	"context"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/parallel"
	"example.com/embedverify/internal/retrieval/codec"
	"example.com/embedverify/internal/retrieval/errorlaw"
	"example.com/embedverify/internal/retrieval/search"
)

// lawQueries bounds the queries that the law is worked out for, and so its memory.
const lawQueries = 2000

// A law holds what the error law needs to predict each codec's recall.
type law struct {
	corpus *errorlaw.Corpus
	noises [][]float64 // by codec and query
	// rounding holds the share of each codec's variance that comes from a last step that quantises.
	rounding []float64
}

// newLaw hands the law the exact top scores, and a sample as each codec decodes it.
func newLaw(ctx context.Context, job *search.Job, sample f32.Matrix, state *search.State) (*law, error) {
	asked := job.Queries
	asked.Rows, sample.Rows = min(asked.Rows, lawQueries), min(sample.Rows, errorlaw.SampleRows)
	queries, rows := job.Plan.Queries(asked), job.Plan.NewViews(sample.Rows)
	rows[0].Rows = sample
	job.Plan.Encode(rows)
	vectors := func(stage int) errorlaw.Vectors {
		return errorlaw.Vectors{
			Queries: values(queries[stage]), QueryBias: queries[stage].Bias,
			Rows: values(rows[stage]), RowBias: rows[stage].Bias,
		}
	}
	best := make([][]float64, asked.Rows)
	for i := range best {
		for _, e := range state.Lists[i].Exact.Entries {
			best[i] = append(best[i], e.Score)
		}
	}
	corpus, err := errorlaw.NewCorpus(ctx, vectors(0), best, state.Rows)
	if err != nil {
		return nil, err
	}
	ends := job.Plan.Ends
	l := &law{corpus, make([][]float64, len(ends)), make([]float64, len(ends))}
	return l, parallel.For(ctx, len(ends), func(_, c int) error {
		l.noises[c] = corpus.Noises(vectors(ends[c]))
		// Only a forecast needs the share. The comparison leaves it at 0 for 0/0 and ∞/∞ too.
		if last := job.Plan.Stages[ends[c]]; last.Quantises() && job.Folds > 1 {
			if ratio := floats.Sum(corpus.Noises(vectors(last.Parent))) / floats.Sum(l.noises[c]); ratio < 1 {
				l.rounding[c] = 1 - ratio*ratio
			}
		}
		return nil
	})
}

// Predicted returns the recall that the law gives each of the first queries under a
// codec, if its errors were scale times what they are.
func (s *Study) Predicted(ctx context.Context, codec, rescore int, scale float64) ([]float64, error) {
	noises := slices.Clone(s.law.noises[codec])
	floats.Scale(scale, noises)
	return s.law.corpus.Recalls(ctx, noises, s.K, s.K*rescore)
}

// values returns a view's vectors. Bits become ±1, whose inner product falls evenly with the Hamming distance.
func values(v codec.View) f32.Matrix {
	if v.Bits.Words == 0 {
		return v.Rows
	}
	m := f32.New(v.Bits.Rows, 32*v.Bits.Words)
	for i := range m.Rows {
		row, words := m.Row(i), v.Bits.Row(i)
		for k := range row {
			row[k] = float32(words[k/32]>>(k%32)&1)*2 - 1
		}
	}
	return m
}
