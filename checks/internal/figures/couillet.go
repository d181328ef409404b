package figures

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/kernelml/prep"
	"example.com/embedverify/internal/stats/seed"
	"example.com/embedverify/theory"
)

// Couillet draws the figures that checks.Figures describes.
func Couillet(ctx context.Context, s check.Settings, sets ...*generators.Set) ([]check.Figure, error) {
	if len(sets) == 0 {
		return nil, errors.New("the figures need a labelled set")
	}
	sources := make([]*figureSource, len(sets))
	var warnings []string
	for i, set := range sets {
		var err error
		if sources[i], err = newFigureSource(ctx, s, set); err != nil {
			return nil, err
		}
		warnings = append(warnings, sources[i].warnings...)
	}
	var figures []check.Figure
	for _, f := range []struct {
		name string
		draw func(context.Context, check.Settings, []*figureSource) ([]check.Plot, error)
	}{
		{"couillet-1-concentration", concentrationFigure},
		{"couillet-2-distances", distanceFigure},
		{"couillet-3-kernel", kernelFigure},
		{"couillet-4-eigenvector", eigenvectorFigure},
		{"couillet-5-lssvm", lssvmFigure},
	} {
		plots, err := f.draw(ctx, s, sources)
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return nil, err
		}
		figures = append(figures, check.Figure{Name: f.name, Plots: plots, Warnings: warnings})
	}
	return figures, nil
}

// A figureSource is a set, in the forms that the figures are drawn from.
type figureSource struct {
	name     string
	warnings []string
	// all has every class, and pair the two of the two-class theory.
	all, pair *prep.Set
	moments   theory.Moments
	// twin is a twin of the pair. The distances are squared.
	twin, distances, twinDistances *mat.Dense
}

func newFigureSource(ctx context.Context, s check.Settings, set *generators.Set) (*figureSource, error) {
	f := &figureSource{}
	out, err := prepared.WithPair(ctx, s, set, "draw the figures", func(p *check.Pass, all, pair *prep.Set) error {
		classifier, err := prepared.ClosedForm.Get(ctx, p)
		f.name, f.all, f.pair, f.moments = set.Name, all, pair, classifier.Moments
		return err
	})
	if err != nil {
		return nil, err
	}
	f.warnings = out.Warnings
	n, p := f.pair.X.Dims()
	f.twin, f.distances, f.twinDistances = mat.NewDense(n, p, nil), mat.NewDense(n, n, nil), mat.NewDense(n, n, nil)
	if err := f.pair.Twins().Draw(f.twin, seed.Rand(s.Seed, "figures/twin")); err != nil {
		return nil, fmt.Errorf("%s: %w", set.Name, err)
	}
	kernel.SquaredDistances(f.distances, f.pair.X)
	kernel.SquaredDistances(f.twinDistances, f.twin)
	return f, nil
}

// mixtureSource returns the paper's mixture, with means of the given norm.
func mixtureSource(ctx context.Context, s check.Settings, n, p int, norm float64) (*figureSource, error) {
	set, err := generators.PaperMixture(n, p, norm).Sample(seed.Rand(s.Seed, "figures/mixture", n, p))
	if err != nil {
		return nil, err
	}
	set.Name = fmt.Sprintf("Gaussian mixture, p = %d", p)
	return newFigureSource(ctx, check.Settings{Seed: s.Seed}, set)
}

// figureGuide returns a dashed vertical line at x.
func figureGuide(name string, x, low, high float64) check.Series {
	return check.Series{Name: name, Mark: check.Dashed, X: []float64{x, x}, Y: []float64{low, high}}
}
