package drift

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/stats"
)

var _ = check.Register(check.Check{
	ID:        "drift/distances",
	Needs:     check.NeedsReference,
	Tolerance: 0.20,
	Gate:      check.Gate{Topic: check.Soundness, SameModel: true},
	Doc: check.Doc{
		Claim: "Distances between rows are those of the reference, up to one scale.",
		Method: "For each pair of rows, take the new squared distance over the old. If the middle 95% of these ratios run from a to b, " +
			"the error is δ = (b − a)/(b + a): with the best scale they lie within 1 ± δ, as in the restricted isometry property. " +
			"The interval moves both quantiles by their 99% sampling error, with the row as the unit.",
		Tolerance: "δ = 0.2 in squares is 10% in distance. A random projection to 200 dimensions does about that much, and int8 rounding far less.",
		Failure: "The geometry changed by more than a rotation and a scale, so distance thresholds and clusters tuned on the reference no longer hold. " +
			"A PASS says nothing of the worst 5% of pairs, so damage to one row in a hundred can go unseen; it is not a certified RIP constant.",
	},
	Run: driftDistortion,
}, geometry...)

// driftTail is the share of pairs left out at each end. The extreme ratio is
// that of the two nearest rows, which grows with the sample and has no interval.
const driftTail = 0.025

func driftDistortion(ctx context.Context, p *check.Pass) error {
	d, err := drifted.Get(ctx, p)
	if err != nil {
		return err
	}
	n, _ := d.before.Dims()
	sorted := make([]float32, 0, n*(n-1)/2)
	d.eachRatio(func(_, _ int, ratio float32) { sorted = append(sorted, ratio) })
	slices.Sort(sorted)
	a, b := d.quantile(sorted, driftTail), d.quantile(sorted, 1-driftTail)
	delta := func(a, b float64) float64 {
		if a == 0 {
			return 1 // no scale brings back rows that have merged
		}
		return max(0, (b-a)/(b+a))
	}
	p.Report(check.Finding{
		Error: delta(a.Value, b.Value), Low: delta(a.High, b.Low), High: delta(a.Low, b.High), Rows: n,
		Advice: fmt.Sprintf("at equal scale, 95%% of distances are %.2f to %.2f times what they were; try more bits or dimensions, or --normalize if only angles matter",
			math.Sqrt(a.Value), math.Sqrt(b.Value)),
		Plot: d.scatter(p.Rand("plot")),
	})
	return nil
}

// eachRatio visits the pairs whose old distance is clear of rounding error.
func (d driftDistances) eachRatio(visit func(i, j int, ratio float32)) {
	n, _ := d.before.Dims()
	for i := range n {
		after := d.after.RawRowView(i)
		for j, old := range d.before.RawRowView(i)[:i] {
			if old > driftRounding {
				visit(i, j, float32(after[j]/old))
			}
		}
	}
}

// quantile returns a quantile of the ratios with Woodruff's interval: the share
// of pairs below it is a U-statistic, whose variance is 4/n times that of the rows' own shares.
func (d driftDistances) quantile(sorted []float32, share float64) stats.Estimate {
	at := func(share float64) float64 {
		return float64(sorted[int(min(max(share, 0), 1)*float64(len(sorted)-1))])
	}
	n, _ := d.before.Dims()
	value, below := at(share), make([]float64, n)
	d.eachRatio(func(i, j int, ratio float32) {
		if float64(ratio) <= value {
			below[i] += 1 / float64(n-1)
			below[j] += 1 / float64(n-1)
		}
	})
	half := stats.Z99 * 2 * stat.StdDev(below, nil) / math.Sqrt(float64(n))
	return stats.Estimate{Value: value, Low: at(share - half), High: at(share + half)}
}

func (d driftDistances) scatter(rng *rand.Rand) *check.Plot {
	n, _ := d.before.Dims()
	pairs := check.Series{Name: "random pairs", Mark: check.Points}
	for range 300 {
		i := rng.IntN(n)
		j := (i + 1 + rng.IntN(n-1)) % n
		pairs.X, pairs.Y = append(pairs.X, math.Sqrt(d.before.At(i, j))), append(pairs.Y, math.Sqrt(d.after.At(i, j)))
	}
	ends := []float64{slices.Min(pairs.X), slices.Max(pairs.X)}
	return &check.Plot{
		Title: "Distances, before and after", XLabel: "in the reference", YLabel: "now, at the same scale",
		Series: []check.Series{pairs, {Name: "unchanged", Mark: check.Dashed, X: ends, Y: ends}},
	}
}
