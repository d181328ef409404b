// Package errorlaw predicts the recall of a codec without searching with it.
//
// The law is that a codec's score for a row is α times the exact score, plus a
// normal error that is independent from row to row. For a query q and residuals
// z − αx of covariance Σ, the error's variance is qᵀΣq. From that, and from the
// exact scores alone, comes each true neighbour's chance of staying on the list.
//
// Σ and α are those of the rows near the query, taken from a random sample. Over
// all rows they mislead: cutting dimensions moves a distant row's score far more
// than a near one's, and a law fitted there runs up to 50 points low.
//
// The package shares nothing but linear algebra with the search that measures recall.
package errorlaw

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/parallel"
	"example.com/embedverify/internal/retrieval/topk"
)

const (
	// SampleRows is how many rows of the corpus the law wants.
	SampleRows = 2048
	// nearRows of them give a query's deviation to 9%, which averages out over queries.
	nearRows = 64
	// In a small sample, only one row in nearShare is near, and no deviation is read off fewer than leastNear.
	nearShare, leastNear = 8, 8
)

// Vectors are the queries and a sample of the rows, exact or decoded. A pair
// scores its inner product, plus the bias of each.
type Vectors struct {
	Queries, Rows      f32.Matrix
	QueryBias, RowBias []float64
}

// centred returns a query's scores for some rows, less their mean.
func (v Vectors) centred(query int, rows []int) []float64 {
	scores := make([]float64, len(rows))
	for j, row := range rows {
		scores[j] = f32.Dot(v.Queries.Row(query), v.Rows.Row(row)) + v.RowBias[row]
	}
	floats.AddConst(-stat.Mean(scores, nil), scores)
	return scores
}

// A Corpus holds what the law knows of the exact scores, query by query.
type Corpus struct {
	fields []*field
	// near lists the nearest rows of the sample, and exact has their centred scores.
	near  [][]int
	exact [][]float64
}

// NewCorpus takes the exact vectors, and each query's best scores in a corpus of so many rows.
func NewCorpus(ctx context.Context, v Vectors, best [][]float64, rows int) (*Corpus, error) {
	n, panels := len(best), f32.Pack(v.Queries)
	c := &Corpus{make([]*field, n), make([][]int, n), make([][]float64, n)}
	return c, parallel.For(ctx, len(panels), func(_, panel int) error {
		products, scores := f32.New(v.Rows.Rows, f32.Lanes), make([]float64, v.Rows.Rows)
		f32.Project(products, v.Rows, panels[panel:panel+1])
		for i := panel * f32.Lanes; i < min(n, (panel+1)*f32.Lanes); i++ {
			for row := range scores {
				scores[row] = float64(products.Row(row)[i%f32.Lanes]) + v.RowBias[row] + v.QueryBias[i]
			}
			sorted := slices.Clone(scores)
			slices.Sort(sorted)
			c.fields[i], c.near[i] = newField(best[i], sorted, rows), nearest(scores)
			c.exact[i] = v.centred(i, c.near[i])
		}
		return nil
	})
}

// nearest returns the rows with the highest scores.
func nearest(scores []float64) []int {
	best := topk.New(min(nearRows, max(leastNear, len(scores)/nearShare)))
	for row, score := range scores {
		best.Offer(row, score)
	}
	return best.Rows()
}

// Noises returns the deviation of a codec's error for each query, in units of the
// exact score. One slope α is fitted for all the queries, since the near rows of one
// differ too little to give it. The deviations are +Inf if α is not positive.
func (c *Corpus) Noises(decoded Vectors) []float64 {
	coded, noises := make([][]float64, len(c.near)), make([]float64, len(c.near))
	var across, spread float64
	for i, exact := range c.exact {
		coded[i] = decoded.centred(i, c.near[i])
		across, spread = across+floats.Dot(exact, coded[i]), spread+floats.Dot(exact, exact)
	}
	slope := 1.0 // where the exact scores all tie
	if spread > 0 {
		slope = across / spread
	}
	for i, residuals := range coded {
		floats.AddScaled(residuals, -slope, c.exact[i])
		if noises[i] = math.Inf(1); slope > 0 {
			noises[i] = floats.Norm(residuals, 2) / math.Sqrt(float64(max(1, len(residuals)-1))) / slope
		}
	}
	return noises
}

// Recalls returns, for each query, the expected share of its k best rows that are
// among the best found, once each score has an error of the query's deviation.
func (c *Corpus) Recalls(ctx context.Context, noises []float64, k, found int) ([]float64, error) {
	recalls := make([]float64, len(c.fields))
	return recalls, parallel.For(ctx, len(recalls), func(_, i int) error {
		recalls[i] = c.fields[i].recall(noises[i], k, found)
		return nil
	})
}
