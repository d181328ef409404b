package drift

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/kernelml/prep"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/stats"
	"example.com/embedverify/internal/stats/seed"
)

// driftMinRows is the fewest rows on which two embeddings are compared. With
// fewer, a row's ten nearest are most of the set, whatever the vectors are.
const driftMinRows = 50

// driftRounding is the squared distance, against a mean of 2, under which two
// rows differ by no more than the rounding of a Gram matrix.
const driftRounding = 1e-10

const (
	// If over mostLost of the rows are no longer finite, the rest cannot speak for the set.
	mostLost = 0.05
)

// driftRows are the rows of [aligned] on which a set and its reference are
// compared. Without ids the reference chooses them: a new row that has become
// zero, or a copy of another, is damage to be seen, and is kept.
var driftRows = &check.Shared[[]int]{Compute: func(ctx context.Context, p *check.Pass) ([]int, error) {
	both, err := aligned.Get(ctx, p)
	if err != nil {
		return nil, err
	}
	set, ref := both.set, both.ref
	n, _ := set.X.Dims()
	limit := cmp.Or(p.Settings.Sample, check.DefaultRows)
	var rows []int
	var lost, tried int
	seen, key := map[uint64]bool{}, maphash.MakeSeed()
	for _, i := range seed.Rand(p.Settings.Seed, "drift rows").Perm(n) {
		sum, usable := driftDigest(key, ref.X, i)
		sound := true
		eachEntry(set.X, i, func(_ int, v float64) { sound = sound && stats.Finite(v) })
		if tried++; usable && !sound {
			lost, usable = lost+1, false
		}
		if usable && !seen[sum] {
			seen[sum] = true
			if rows = append(rows, i); len(rows) == limit {
				break
			}
		}
	}
	if now, was := set.Summary, ref.Summary; now != nil && was != nil { // the reader has left such rows out
		lost, tried = now.NonFinite.Count-was.NonFinite.Count, now.Records()
	}
	if lost > 0 {
		why := fmt.Sprintf("%d of %d rows were finite in the reference, and are no longer; see health/finite", lost, tried)
		p.Warn("drift: " + why)
		if float64(lost) > mostLost*float64(tried) {
			return nil, check.Unmet(why)
		}
	}
	if len(rows) < driftMinRows {
		why := fmt.Sprintf("a comparison needs %d rows that are usable in both the set and its reference, not %d", driftMinRows, len(rows))
		return nil, check.Unmet(why)
	}
	slices.Sort(rows)
	return rows, nil
}}

// driftDigest hashes a row, and reports whether it is finite and not zero.
func driftDigest(key maphash.Seed, x mat.Matrix, i int) (sum uint64, usable bool) {
	type entry struct {
		column int
		value  float64
	}
	filled, sound := false, true
	eachEntry(x, i, func(j int, v float64) {
		filled, sound = true, sound && stats.Finite(v)
		sum += maphash.Comparable(key, entry{j, v})
	})
	return sum, filled && sound
}

// driftDistances are the squared distances between the compared rows, in the
// reference and in the set, each scaled to a mean of 2.
type driftDistances struct{ before, after *mat.Dense }

var drifted = &check.Shared[driftDistances]{Compute: func(ctx context.Context, p *check.Pass) (d driftDistances, err error) {
	rows, err := driftRows.Get(ctx, p)
	if err != nil {
		return d, err
	}
	return driftBetween(ctx, p, rows)
}}

func driftBetween(ctx context.Context, p *check.Pass, rows []int) (d driftDistances, err error) {
	both, err := aligned.Get(ctx, p)
	if err != nil {
		return d, err
	}
	if err := prepared.Afford(ctx, both.ref.X, 2); err != nil {
		return d, err
	}
	o := prep.Options{Standardize: p.Settings.Standardize, Normalize: p.Settings.Normalize}
	if d.before, err = driftSquared(stackRows(rowsOf{both.ref.X, rows}), o); err != nil {
		return d, err
	}
	if mat.Max(d.before) == 0 {
		return d, check.Unmet("the reference has " + prep.ErrDegenerate.Error())
	}
	d.after, err = driftSquared(stackRows(rowsOf{both.set.X, rows}), o)
	return d, err
}

// driftSquared returns the squared distances between the prepared rows of x.
// If the rows are all the same, they are all 0.
func driftSquared(x mat.Matrix, o prep.Options) (*mat.Dense, error) {
	n, _ := x.Dims()
	t := linalg.New(n, n)
	s, err := prep.Prepare(x, nil, o)
	if errors.Is(err, prep.ErrDegenerate) {
		return t, nil
	}
	if err != nil {
		return nil, err
	}
	kernel.SquaredDistances(t, s.X)
	return t, nil
}
