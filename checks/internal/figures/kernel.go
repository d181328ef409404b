package figures

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/stats/seed"
)

// kernelFigure is Figure 3: the kernel matrix of a few rows, class by class.
// The diagonal, which is all 1, is left blank so that the rest has the scale.
func kernelFigure(_ context.Context, s check.Settings, sources []*figureSource) ([]check.Plot, error) {
	const side = 60
	var plots []check.Plot
	for _, f := range sources {
		set := f.all
		rows := seed.Rand(s.Seed, "figures/kernel").Perm(len(set.Class))[:min(side, len(set.Class))]
		slices.SortStableFunc(rows, func(i, j int) int { return set.Class[i] - set.Class[j] })
		cells := check.Series{Mark: check.Cells}
		for a, i := range rows {
			for b, j := range rows {
				if d := floats.Distance(set.X.RawRowView(i), set.X.RawRowView(j), 2); a != b {
					cells.X, cells.Y, cells.Z = append(cells.X, float64(b+1)), append(cells.Y, float64(a+1)), append(cells.Z, math.Exp(-d*d/2))
				}
			}
		}
		first := slices.IndexFunc(rows, func(i int) bool { return set.Class[i] > 0 })
		label := "row, in order of class"
		if first > 0 {
			label += fmt.Sprintf(" (the first ends at %d)", first)
		}
		plots = append(plots, check.Plot{
			Title: f.name + ": K", XLabel: label, YLabel: fmt.Sprintf("row (contrast %.2f)", contrast(f)), Series: []check.Series{cells},
		})
	}
	return plots, nil
}

// contrast returns how far the kernel's mean entry within the two classes lies
// above that between them, in standard deviations of the entries within.
func contrast(f *figureSource) float64 {
	entries := splitDistances(f.distances, f.pair.Class)
	for _, kind := range entries {
		for i, d := range kind {
			kind[i] = math.Exp(-d * d / 2)
		}
	}
	mean, sd := stat.MeanStdDev(slices.Concat(entries[0], entries[2]), nil)
	return (mean - stat.Mean(entries[1], nil)) / sd
}

// eigenvectorFigure is Figure 4: the entries of K's second eigenvector by
// class, for the set and for its twin. Both show the normal laws of the twin's.
func eigenvectorFigure(_ context.Context, _ check.Settings, sources []*figureSource) ([]check.Plot, error) {
	var plots []check.Plot
	for _, f := range sources {
		own, err := eigenvectorByClass(f.distances, f.pair.Class)
		if err != nil {
			return nil, err
		}
		twin, err := eigenvectorByClass(f.twinDistances, f.pair.Class)
		if err != nil {
			return nil, err
		}
		low, high := figureRange(own[0], own[1], twin[0], twin[1])
		plot := func(title string, entries [2][]float64) check.Plot {
			p := check.Plot{Title: title, XLabel: "entry × √n", YLabel: "density"}
			for a, name := range f.pair.Names {
				p.Series = append(p.Series, finding.Histogram(name, check.Bars, entries[a], low, high))
			}
			for a, name := range f.pair.Names {
				mean, sd := stat.MeanStdDev(twin[a], nil)
				p.Series = append(p.Series, finding.Density(name+", twin's normal", check.Dashed, low, high, distuv.Normal{Mu: mean, Sigma: max(sd, 1e-9)}.CDF))
			}
			return p
		}
		plots = append(plots, plot(f.name, own), plot(f.name+": Gaussian twin", twin))
	}
	return plots, nil
}

// eigenvectorByClass returns √n times the entries of the second eigenvector,
// with the sign that puts class 1 on the right.
func eigenvectorByClass(t *mat.Dense, class []int) (entries [2][]float64, err error) {
	k := mat.NewDense(len(class), len(class), nil)
	kernel.RBF(k, t, 1)
	_, vectors, err := kernel.Leading(k, 2)
	if err != nil {
		return entries, err
	}
	for i, v := range vectors.RawRowView(1) {
		entries[class[i]] = append(entries[class[i]], v)
	}
	scale := math.Copysign(math.Sqrt(float64(len(class))), stat.Mean(entries[1], nil)-stat.Mean(entries[0], nil))
	floats.Scale(scale, entries[0])
	floats.Scale(scale, entries[1])
	return entries, nil
}
