package health

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/rowcheck/diagnose"
	"example.com/embedverify/internal/rowcheck/outlier"
)

var _ = check.Register(check.Check{
	ID: "health/collapse", Unit: check.Plain, Tolerance: 0,
	Gate: check.Gate{
		Topic: check.Soundness,
		// Noise with a share s of the variance raises the dimension by up to (1 + s)²: 15% lets
		// rounding through, and stops noise of much over a quarter of the deviation.
		Measures: map[string]check.Rule{"effective-dimension": {
			Drift: 0.15, Relative: true, SameModel: true, SupersededBy: []string{"drift/rows", "drift/new-rows"},
			Rose: "the variance is spread over more directions; look for added noise, or rows from two models",
			Fell: "fewer directions hold the variance; look for truncation, a rescaled column, or rows from two models",
		}},
	},
	Doc: check.Doc{
		Claim: "The vectors have not collapsed on to a point, a line or a flat of a few dimensions.",
		Method: "The effective dimension (tr C)²/tr C² of the usable rows as given, all classes together. The error is its shortfall below 2, " +
			"or below half the rank if there are under four dimensions or five rows. A dense input that is larger than the sample is measured " +
			"through a random sketch to which every row adds, and a sparse one through the sample. The interval is three standard errors, by " +
			"the delta method over rows. Dimensions that hold over 5% of the variance, and ten times an even share, are named. " +
			"A set also fails if under 10 directions, or under a quarter of its dimensions or rows if that is less, hold 99.9% of its variance; the error is then how many it lacks.",
		Tolerance: "No shortfall is allowed, since the floor is low already: dense real sets measure from 3 to 90, and a set falls under 2 " +
			"only if one direction holds over half of its variance.",
		Failure: "The model gives nearly one vector for every input, or one dimension, row or split between groups dwarfs the rest. " +
			"A PASS does not rule out a partial collapse: a baseline catches a change in the effective dimension.",
	},
	Run: checkCollapse,
}, check.Detector{Stage: check.WholeSet, Detect: blameCollapse})

const (
	// A set is under leastDimension only if one direction holds over half of its variance; real ones measure 3 or more.
	leastDimension = 2
	// A column is outsized if it holds over outsizedShare of the variance and outsizedTimes an even share, or over half.
	outsizedShare, outsizedTimes = 0.05, 10
	// One row dwarfs the rest if it is dwarfTimes the mean norm, and holds dwarfShare of all the variance.
	dwarfTimes, dwarfShare = 10, 0.25
	// A small or narrow set need fill only one in rankRoom of its rows or dimensions.
	rankRoom = 4
)

func checkCollapse(ctx context.Context, p *check.Pass) error {
	f, _, err := collapse(ctx, p)
	if err == nil {
		p.Report(f)
	}
	return err
}

// blameCollapse blames every row, unless some have been found that would explain a collapse.
// A few bad rows can hold half of the variance, but only those that dwarf the rest can hold all of it.
func blameCollapse(ctx context.Context, p *check.Pass, d *diagnose.Diagnosis) error {
	s, err := usableSummary(ctx, p)
	if err != nil {
		return err
	}
	f, flat, err := collapse(ctx, p)
	if err == nil && f.Error > 0 && (d.Empty() || flat && math.IsInf(outlier.FitNorms(s.Sketches).Dwarfing, 1) && 2*s.Sketches.Dead < s.Dims) {
		what, _, _ := strings.Cut(f.Advice, ";")
		d.Add(diagnose.Finding{Cause: diagnose.Crowded, Rows: s.Sketches.Directed(), What: what})
	}
	return err
}

// collapse also reports whether the rows lie on a flat of too few dimensions.
func collapse(ctx context.Context, p *check.Pass) (f check.Finding, flat bool, err error) {
	set, err := prepared.Counted.Get(ctx, p)
	if err != nil {
		return f, false, err
	}
	s := set.Summary
	if s.Usable+s.Repeats.Count < 2 {
		return f, false, check.Inapplicable("needs two rows that are finite and not zero")
	}
	measured, err := dimensionOf(set)
	if err != nil {
		return f, false, err
	}
	d, low, high := measured.Value, measured.Low, measured.High
	floor := min(leastDimension, float64(min(s.Dims, s.Usable+s.Repeats.Count-1))/2)
	share, dominant := dominantDimensions(s.Variance)
	p.Measure(check.Measure{ID: "effective-dimension", Value: d, Low: &low, High: &high, Rows: s.Usable})
	p.Measure(check.Measure{ID: "top-dimension-share", Value: share, Unit: check.Share, Rows: s.Usable, Note: dominant})

	advice := "one direction holds over half of the variance; look for a rogue dimension, or for two sources mixed in one file"
	switch {
	case d == 0:
		advice = "every row is the same vector; check that the model is given its inputs"
	case s.Norms.Max*s.Norms.Max > float64(s.Usable)*floats.Sum(s.Variance)*dwarfShare && s.Norms.Max > dwarfTimes*s.Norms.Mean:
		advice = fmt.Sprintf("the longest row is %.3g times the mean norm, and dwarfs the rest", s.Norms.Max/s.Norms.Mean)
	}
	f = finding.Of(measured.Shortfall(floor), s.Usable)
	f.Measured, f.Note, f.Advice = &d, dominant, advice
	// A flat of a few dimensions can have an effective dimension above the floor.
	short := float64(min(leastRank, min(s.Dims, len(s.Index))/rankRoom) - measured.rank)
	if short > 0 && f.Low == 0 {
		f.Error, f.Low, f.High = short, short, short
		f.Advice = fmt.Sprintf("%d of %d dimensions hold all but a thousandth of the variance; look for a layer that collapsed, or a narrow table that was widened", measured.rank, s.Dims)
	}
	return f, short > 0, nil
}

// dominantDimensions returns the largest share of the variance that one column
// holds, and a note that names the columns whose share is outsized.
func dominantDimensions(variance []float64) (largest float64, note string) {
	total := floats.Sum(variance)
	// Under 20 dimensions, ten times an even share is more than half, or out of reach.
	outsized := min(0.5, max(outsizedShare, outsizedTimes/float64(len(variance))))
	var columns []int
	for j, v := range variance {
		if v > outsized*total && len(variance) > 3 {
			columns = append(columns, j)
		}
	}
	slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(variance[b], variance[a]) })
	var named []string
	for _, j := range columns[:min(5, len(columns))] {
		named = append(named, fmt.Sprintf("dimension %d holds %.0f%%", j, 100*variance[j]/total))
	}
	if len(named) > 0 {
		note = strings.Join(named, ", ") + " of the variance (counting from 0)"
	}
	return floats.Max(variance) / total, note
}
