package recovery

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/parallel"
	"example.com/embedverify/internal/stats"
	"example.com/embedverify/internal/stats/seed"
)

// randomDraws is how many Rademacher matrices a sample of documents is dealt to.
// Documents share their common words, so one matrix is lucky or unlucky for many
// at once. With this many, Student's interval is within a tenth of the normal
// one, and the default sample still gives the solvers 20 documents at a time.
const randomDraws = 25

// Vectors are word vectors: one table, or several draws of random ones.
// Document i has draw i mod draws.
type Vectors struct {
	dims, draws int
	draw        func(i int) *mat.Dense
}

// Fixed returns the vectors of a table.
func Fixed(table *mat.Dense) Vectors {
	return Vectors{table.RawMatrix().Cols, 1, func(int) *mat.Dense { return table }}
}

// Rademacher returns random vectors for the corpus's words.
func (c *Corpus) Rademacher(p *check.Pass, dims int) Vectors {
	return Vectors{dims, randomDraws, func(i int) *mat.Dense {
		stream := []int{i}[:min(i, 1)] // the first draw's stream has no number
		return generators.RademacherVectors(seed.Rand(p.Settings.Seed, "recovery/rademacher", stream...), len(c.Words), dims)
	}}
}

// inLanes calls do for i = 0 … n−1. Each call makes matrices of some entries,
// and only as many run at once as keep those within MaxEntries.
func inLanes(ctx context.Context, n, entries int, do func(i int) error) error {
	lanes := min(n, max(1, MaxEntries/entries))
	return parallel.For(ctx, lanes, func(_, lane int) error {
		for i := lane; i < n; i += lanes {
			if err := do(i); err != nil {
				return err
			}
		}
		return nil
	})
}

// Scores has a score for each document, which is NaN where the solver gave up.
type Scores struct {
	values []float64
	// draws is that of the vectors, if they are random.
	draws int
}

// Share returns the share of scores that are 1, the others being 0 or NaN.
func (s Scores) Share() stats.Estimate { return s.widen(DocumentShare(s.values)).Clip(0, 1) }

// Mean returns the mean of scores that lie between 0 and 1.
func (s Scores) Mean() stats.Estimate { return s.widen(documentMean(s.values, 0)).Clip(0, 1) }

// minus pairs two sets of scores, of which at most one is from random vectors.
func (s Scores) minus(o Scores) Scores {
	return Scores{floats.SubTo(make([]float64, len(s.values)), s.values, o.values), max(s.draws, o.draws)}
}

// widen adds the draw of the vectors to an interval for the mean score that takes
// the documents as independent. By the analysis of variance, the draws add
//
//	(mean square between draws − mean square within them) / n
//
// to the mean's variance. That part has Student's quantile, as the draws are few.
func (s Scores) widen(e stats.Estimate) stats.Estimate {
	var between, within, n, draws float64
	mean := stat.Mean(solvedScores(s.values), nil)
	for draw := range s.draws {
		var own []float64
		for i := draw; i < len(s.values); i += s.draws {
			own = append(own, s.values[i])
		}
		if own = solvedScores(own); len(own) > 0 {
			size := float64(len(own))
			centre, variance := stat.PopMeanVariance(own, nil)
			between, within = between+size*(centre-mean)*(centre-mean), within+size*variance
			n, draws = n+size, draws+1
		}
	}
	if draws < 2 || n == draws { // no two documents share a random matrix
		return e
	}
	added := max(0, between/(draws-1)-within/(n-draws)) / n
	half := distuv.StudentsT{Sigma: 1, Nu: draws - 1}.Quantile(0.995) * math.Sqrt(added)
	return stats.Estimate{Value: e.Value, Low: e.Value - math.Hypot(e.Value-e.Low, half), High: e.Value + math.Hypot(e.High-e.Value, half)}
}
