package queryfit

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/parallel"
	"example.com/embedverify/internal/stats"
	"example.com/embedverify/internal/stats/seed"
)

// A scramble returns a change of basis for vectors of some dimension.
type scramble func(rng *rand.Rand, dims int) func(dst, x []float32)

// scrambles keep what two unrelated models may share. Random signs keep the variance of each axis, which falls
// alike in any two sets of principal components. A permutation keeps the signs, as of counts or rectified features.
var scrambles = [...]scramble{Flip, permute}

// Flip gives each coordinate a random sign.
func Flip(rng *rand.Rand, dims int) func(dst, x []float32) {
	signs := make([]float32, dims)
	for j := range signs {
		signs[j] = float32(2*rng.IntN(2) - 1)
	}
	return func(dst, x []float32) {
		for j, v := range x {
			dst[j] = signs[j] * v
		}
	}
}

func permute(rng *rand.Rand, dims int) func(dst, x []float32) {
	order := rng.Perm(dims)
	return func(dst, x []float32) {
		for j, from := range order {
			dst[j] = x[from]
		}
	}
}

// draws is how many times each scramble is tried. Their spread is the luck that an unrelated basis may have.
const draws = 8

// A Lift sets the mean of a statistic against that of the same queries, scrambled.
type Lift struct {
	// Given and Scrambled hold the statistic of each query. The second has that of every draw.
	Given, Scrambled []float64
	// Mean and Null are their means. Null is that of the scramble with the higher.
	Mean, Null float64
	// Excess is Mean/Null − 1 for the gain, and Mean − Null for the best score. The upper end of its
	// interval allows for the choice of queries, and the lower end also for a basis that is lucky.
	Excess stats.Estimate
}

// lifts takes out the queries' mean, which a prefix or a modality may move. There are at least two.
func (c Corpus) lifts(ctx context.Context, rows [][]float32, from uint64) (lifts [Statistics]Lift, err error) {
	queries := centred(rows)
	var scored [1 + len(scrambles)*draws][Statistics][]float64
	err = parallel.For(ctx, len(scored), func(_, i int) error {
		m, change := f32.New(queries.Rows, queries.Cols), func(dst, x []float32) { copy(dst, x) }
		if i > 0 {
			change = scrambles[(i-1)/draws](seed.Rand(from, fmt.Sprint("scramble ", i)), m.Cols)
		}
		for q := range m.Rows {
			x := m.Row(q)
			change(x, queries.Row(q))
			for j, by := range c.scale {
				x[j] *= by
			}
		}
		scored[i] = c.Score(m)
		return nil
	})
	if err != nil {
		return lifts, err
	}
	for s := range Statistics {
		l, luck := Lift{Given: scored[0][s], Null: math.Inf(-1)}, 0.0
		for kind := range scrambles {
			var all, means []float64
			for _, draw := range scored[1+kind*draws:][:draws] {
				all, means = append(all, draw[s]...), append(means, stat.Mean(draw[s], nil))
			}
			if null, spread := stat.MeanStdDev(means, nil); null > l.Null {
				l.Scrambled, l.Null, luck = all, null, spread
			}
		}
		lifts[s] = l.withExcess(s, luck)
	}
	return lifts, nil
}

func (l Lift) withExcess(s Statistic, luck float64) Lift {
	n, unit := float64(len(l.Given)), 1.0
	if s == Gain && l.Null > 0 {
		unit = l.Null
	}
	var spread float64
	l.Mean, spread = stat.MeanStdDev(l.Given, nil)
	// A few queries that happen to agree are given the spread that scrambled ones have.
	spread = max(spread, stat.StdDev(l.Scrambled, nil))
	half := distuv.StudentsT{Sigma: 1, Nu: n - 1}.Quantile(0.995) * math.Hypot(spread/math.Sqrt(n), luck/math.Sqrt(draws))
	excess := l.Mean - l.Null
	l.Excess = stats.Estimate{Value: excess / unit, Low: (excess - max(half, stats.Student(draws)*luck)) / unit, High: (excess + half) / unit}
	return l
}
