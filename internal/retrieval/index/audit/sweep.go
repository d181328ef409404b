package audit

import (
	"context"
	"math"
	"slices"

	"example.com/embedverify/internal/stats"
)

// widen finds the least width that clears the minimum, or 0, by doubling and then halving the gap. It returns
// the widest that it tried too. It gives up once the index would fall short even if it came upon every true neighbour.
func (a *Audit) widen(ctx context.Context, r *Report) (least int, widest Point, err error) {
	try := func(width int) (Point, error) {
		p, err := a.measure(ctx, width, a.queries())
		r.Curve = append(r.Curve, p)
		return p, err
	}
	short := r.Width
	for widest = r.Point; !a.clears(widest.Recall); {
		if widest.Width >= a.info.MaxWidth {
			return 0, widest, nil
		}
		if ceiling, err := a.ceiling(ctx, widest.Width); err != nil || !a.clears(ceiling) {
			return 0, widest, err
		}
		short = widest.Width
		if widest, err = try(min(max(2*short, 1), a.info.MaxWidth)); err != nil {
			return 0, widest, err
		}
	}
	for least = widest.Width; least-short > 1; {
		p, err := try((short + least) / 2)
		if err != nil {
			return 0, widest, err
		}
		if a.clears(p.Recall) {
			least = p.Width
		} else {
			short = p.Width
		}
	}
	return least, widest, nil
}

// ceiling bounds the recall of any search that is at least so wide: a wider one finds more true neighbours, and more rivals.
func (a *Audit) ceiling(ctx context.Context, width int) (stats.Estimate, error) {
	recalls := slices.Repeat([]float64{1}, a.queries())
	for from := 0; from < len(recalls) && a.stored != nil; from += batch {
		found, err := a.ask(ctx, from, min(len(recalls), from+batch), width, math.MaxInt)
		if err != nil {
			return stats.Estimate{}, err
		}
		for i, hits := range found {
			recalls[from+i] = a.recall(from+i, hits)
		}
	}
	return stats.MeanRecall(recalls, a.Truth.K), nil
}

// sketchQueries is how many queries a point rests on if it is only drawn.
const sketchQueries = 200

// sketch adds the points that the curve lacks: narrower searches, which are cheap, and wider ones if the stored width fell short.
func (a *Audit) sketch(ctx context.Context, r *Report) error {
	widths := []int{r.Width / 8, r.Width / 4, r.Width / 2}
	if r.Diagnosis != nil {
		widths = append(widths, 2*r.Width, 4*r.Width)
	}
	for _, width := range widths {
		known := slices.ContainsFunc(r.Curve, func(p Point) bool { return p.Width == width })
		if known || width < 1 || width > a.info.MaxWidth || r.Bypassed {
			continue
		}
		p, err := a.measure(ctx, width, min(a.queries(), sketchQueries))
		if err != nil {
			return err
		}
		r.Curve = append(r.Curve, p)
	}
	slices.SortFunc(r.Curve, func(a, b Point) int { return a.Width - b.Width })
	return nil
}
