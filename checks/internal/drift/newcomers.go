package drift

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/rowcheck/outlier"
)

// The share is of fewestNew rows or more, and it takes fewestStill to say what is usual. A cloud of cloudRows is as dense as it need be.
const fewestNew, fewestStill, cloudRows = 100, 50, 1000

// newcomers are the rows that cannot be compared with an earlier vector, set against those that have not moved.
type newcomers struct {
	moved
	habits outlier.Habits
	// known lists the rows whose ids are known to be new.
	known []int
	// long, cut and alien list those with each sign, known or not. Unseen says why the last was not sought.
	long, cut, alien []int
	unseen           string
}

func newcomersOf(ctx context.Context, p *check.Pass) (n newcomers, err error) {
	if n.moved, err = moves.Get(ctx, p); err != nil {
		return n, err
	}
	for i := range n.Now.Len() {
		if n.IsNew(i) && n.Now.Directed(i) {
			n.known = append(n.known, i)
		}
	}
	switch {
	case len(n.known) == 0:
		return n, nil
	case n.Judged-len(n.Moved) < fewestStill:
		return n, check.Inapplicable(fmt.Sprintf("under %d rows are where they were", fewestStill))
	}
	n.habits = outlier.FitHabits(n.Now, n.IsStill)
	if n.cut = n.unjudged(outlier.Where(n.Now, n.habits.EndsEarly)); !p.Settings.Normalize {
		n.long = n.unjudged(outlier.Where(n.Now, n.habits.OddLength))
	}
	return n, n.seekAliens(ctx, p)
}

func (n *newcomers) unjudged(rows []int) []int { return slices.DeleteFunc(rows, n.IsJudged) }

func (n *newcomers) seekAliens(ctx context.Context, p *check.Pass) error {
	outside := slices.DeleteFunc(slices.Clone(n.known), func(i int) bool { return !n.habits.Outside(n.Now.At(i)) })
	// One sound row in a hundred lies outside.
	if 20*len(outside) <= max(fewestNew, len(n.known)) {
		return nil
	}
	set, err := prepared.Counted.Get(ctx, p)
	if err != nil {
		return err
	}
	var still []int
	for k, i := range set.Census.Index {
		if n.IsStill(i) {
			still = append(still, k)
		}
	}
	x, dense := set.X.(*mat.Dense)
	if !dense || len(still) < fewestStill {
		n.unseen = "the sample has too few dense rows that were compared"
		return nil
	}
	spaced := make([][]float64, min(len(still), cloudRows))
	for k := range spaced {
		spaced[k] = x.RawRowView(still[k*len(still)/len(spaced)])
	}
	strays, err := set.Census.Sift(ctx, outlier.NewCloud(spaced))
	if err != nil {
		n.unseen = err.Error()
		return ctx.Err()
	}
	// The rows of a far subject trail off into strays. Those of another model are strays one and all.
	near := slices.DeleteFunc(slices.Clone(outside), func(i int) bool { _, stray := slices.BinarySearch(strays, i); return stray })
	if 4*len(near) < len(outside) {
		n.alien = n.unjudged(strays)
	}
	return nil
}
