package drift

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/retrieval/topk"
	"example.com/embedverify/internal/stats"
)

var _ = check.Register(check.Check{
	ID:        "drift/neighbours",
	Needs:     check.NeedsReference,
	Unit:      check.Share,
	Tolerance: 0.15,
	Gate:      check.Gate{Topic: check.Soundness, SameModel: true, Error: check.Rule{Rows: check.EqualRows}},
	Doc: check.Doc{
		Claim: "A search finds the ten nearest neighbours that it found in the reference.",
		Method: "The error is the recall lost: the share of the ten nearest that are no longer among them. With --queries, those are searched " +
			"exactly in all the rows of both embeddings, by --metric and for --k neighbours, and the interval is over the queries. " +
			"Without, each sampled row is a query among the others, by Euclidean distance; with --normalize that is the cosine ranking. " +
			"The interval then takes the row as its unit, both as a query and as a neighbour. A row that ties with the old tenth counts as kept.",
		Tolerance: "Plain int8 rounding, with one scale for all values, loses 1 to 9 points on public sets, and should pass with room to spare. " +
			"Heavy noise, or a cut to 8 dimensions, loses over 50.",
		Failure: "Searches return other rows than they did. That is damage after a quantisation or a truncation, but any new model does it, a better one too. " +
			"A sample flatters: in a larger index neighbours lie closer together, and more are lost. Give --queries to search it all.",
	},
	Run: driftNeighbours,
}, geometry...)

const driftNearest = 10

func driftNeighbours(ctx context.Context, p *check.Pass) error {
	if c := p.Input.Corpus; c != nil && c.Reference != nil {
		return corpusNeighbours(ctx, p)
	}
	d, err := drifted.Get(ctx, p)
	if err != nil {
		return err
	}
	f := neighbourLoss(d.before, d.after)
	f.Advice = fmt.Sprintf("a row loses %.1f of its %d nearest on average; %s", f.Error*driftNearest, driftNearest, toKeepNeighbours)
	f.Note = fmt.Sprintf("recall@%d is %.1f%% among %s rows", driftNearest, 100**f.Measured, display.Count(f.Rows))
	all, _ := p.Input.Reference.X.Dims()
	if counted := p.Input.Reference.Summary; counted != nil {
		all = counted.Usable
	}
	if all > 2*f.Rows {
		p.Warn(fmt.Sprintf("drift/neighbours gives the recall among %s of the %s rows; among all of them neighbours lie closer, "+
			"and recall is usually lower; give --queries to measure it there", display.Count(f.Rows), display.Count(all)))
	}
	p.Report(f)
	return nil
}

const toKeepNeighbours = "try more bits or dimensions, and see that both files have the same row order"

// corpusNeighbours judges a search of all the rows.
func corpusNeighbours(ctx context.Context, p *check.Pass) error {
	c, err := prepared.Searched.Get(ctx, p)
	if err != nil {
		return err
	}
	k := p.Settings.Search.WithDefaults().K
	recall := stats.MeanRecall(c.Recalls, k)
	f := finding.Of(recall.Shortfall(1), 0)
	f.Case, f.Measured, f.Expected, f.Advice = "whole corpus", &recall.Value, new(1.0), toKeepNeighbours
	f.Note = fmt.Sprintf("recall@%d is %.1f%% for %s queries in %s rows", k, 100*recall.Value, display.Count(len(c.Recalls)), display.Count(c.Rows))
	p.Report(f)
	return nil
}

// neighbourLoss compares each row's nearest under the distances want and got.
func neighbourLoss(want, got *mat.Dense) check.Finding {
	n, _ := want.Dims()
	// Distances that differ by less than the rounding of float32 values are ties.
	const tie = 1 + 1e-6
	before, after, loss := make([][]int, n), make([][]int, n), make([]float64, n)
	bars := check.Series{Name: "rows", Mark: check.Bars, Y: make([]float64, driftNearest+1)}
	for i := range n {
		old := want.RawRowView(i)
		before[i], after[i] = nearestRows(old, i), nearestRows(got.RawRowView(i), i)
		kept := 0
		for _, j := range after[i] {
			if old[j] <= tie*old[before[i][driftNearest-1]] {
				kept++
			}
		}
		loss[i] = float64(driftNearest-kept) / driftNearest
		bars.Y[kept] += 1 / float64(n)
	}
	for kept := range bars.Y {
		bars.X = append(bars.X, float64(kept))
	}

	// A row moves the mean through its own list, and through those it was on.
	mean := stat.Mean(loss, nil)
	influence := slices.Clone(loss)
	for i, list := range before {
		for _, j := range list {
			influence[j] -= mean / driftNearest
			if loss[i] > 0 && !slices.Contains(after[i], j) {
				influence[j] += 1.0 / driftNearest
			}
		}
	}
	floats.AddConst(mean-stat.Mean(influence, nil), influence)
	e := stats.MeanRecall(influence, driftNearest) // The share lost has the interval of the share kept, mirrored.
	e.Value = mean
	return check.Finding{
		Measured: new(1 - e.Value), Expected: new(1.0), Error: e.Value, Low: e.Low, High: e.High, Rows: n,
		Plot: &check.Plot{Title: "Neighbours that survive", XLabel: "kept, of the ten nearest", YLabel: "share of rows", Series: []check.Series{bars}},
	}
}

// nearestRows returns the rows other than self at the least distances, the nearest first.
func nearestRows(distances []float64, self int) []int {
	best := topk.New(driftNearest)
	for j, d := range distances {
		if j != self && -d >= best.Floor() {
			best.Offer(j, -d)
		}
	}
	return best.Rows()
}
