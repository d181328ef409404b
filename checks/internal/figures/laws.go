package figures

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/internal/kernelml/prep"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/stats"
	"example.com/embedverify/internal/stats/seed"
	"example.com/embedverify/theory"
)

// concentrationFigure is Figure 1: rows spread over a sphere of radius √p,
// while their Lipschitz functionals stay within a range of order 1.
func concentrationFigure(_ context.Context, s check.Settings, sources []*figureSource) ([]check.Plot, error) {
	const rows, dims = 500, 400
	rng := seed.Rand(s.Seed, "figures/concentration")
	normals := func(n int) []float64 {
		v := make([]float64, n)
		for i := range v {
			v[i] = rng.NormFloat64()
		}
		return v
	}
	// ring keeps each row's length, and its angle in a random plane.
	ring := func(name string, x *mat.Dense, scale float64) check.Plot {
		n, p := x.Dims()
		across, up, points := normals(p), normals(p), check.Series{Name: "row", Mark: check.Points}
		for _, i := range rng.Perm(n)[:min(n, rows)] {
			row := x.RawRowView(i)
			sin, cos := math.Sincos(math.Atan2(linalg.Dot(up, row), linalg.Dot(across, row)))
			length := scale * floats.Norm(row, 2)
			points.X, points.Y = append(points.X, length*cos), append(points.Y, length*sin)
		}
		return check.Plot{Title: name + ": rows", XLabel: "‖x‖ cos θ, with θ in a random plane", YLabel: "‖x‖ sin θ", Series: []check.Series{points}}
	}

	x := mat.NewDense(rows, dims, normals(rows*dims))
	sums := mapRows(x, func(row []float64) float64 { return floats.Sum(row) / math.Sqrt(dims) })
	largest := mapRows(x, func(row []float64) float64 { return floats.Norm(row, math.Inf(1)) })
	low, high := figureRange(sums, largest)
	plots := []check.Plot{ring("N(0, I), p = 400", x, 1), {
		Title: "N(0, I), p = 400: functionals", XLabel: "value", YLabel: "density",
		Series: []check.Series{finding.Histogram("xᵀ1/√p", check.Bars, sums, low, high), finding.Histogram("‖x‖∞", check.Bars, largest, low, high)},
	}}
	for _, f := range sources {
		scale := math.Sqrt(float64(f.pair.Dims))
		length := func(row []float64) float64 { return scale * floats.Norm(row, 2) }
		own, twin := mapRows(f.pair.X, length), mapRows(f.twin, length)
		low, high := figureRange(own, twin)
		plots = append(plots, ring(f.name, f.pair.X, scale), check.Plot{
			Title: f.name + ": a functional", XLabel: "‖x‖, at τ = 2", YLabel: "density",
			Series: []check.Series{finding.Histogram("set", check.Bars, own, low, high), finding.Histogram("Gaussian twin", check.Dashed, twin, low, high)},
		})
	}
	return plots, nil
}

func mapRows(x *mat.Dense, functional func(row []float64) float64) []float64 {
	n, _ := x.Dims()
	values := make([]float64, n)
	for i := range values {
		values[i] = functional(x.RawRowView(i))
	}
	return values
}

// figureRange returns a range that holds all but the outermost thousandths of the samples.
func figureRange(samples ...[]float64) (low, high float64) {
	all := slices.Concat(samples...)
	slices.Sort(all)
	low, high = stat.Quantile(0.001, stat.Empirical, all, nil), stat.Quantile(0.999, stat.Empirical, all, nil)
	return low - (high-low)/20, high + (high-low)/20
}

// distanceFigure is Figure 2: the distances within and between classes, beside
// the twin's and a normal law. The paper's footnote 6 prints that law without its
// terms in Δμ, and the label gives the distance from both forms.
func distanceFigure(ctx context.Context, s check.Settings, sources []*figureSource) ([]check.Plot, error) {
	var mixtures []*figureSource
	for _, p := range []int{4, 400} {
		f, err := mixtureSource(ctx, s, 200, p, 4)
		if err != nil {
			return nil, err
		}
		mixtures = append(mixtures, f)
	}
	var plots []check.Plot
	for _, f := range slices.Concat(mixtures, sources) {
		own, twin := splitDistances(f.distances, f.pair.Class), splitDistances(f.twinDistances, f.pair.Class)
		all, twins := slices.Concat(own[:]...), slices.Concat(twin[:]...)
		low, high := figureRange(all, twins)
		printed := f.moments
		printed.MeanGap, printed.Along = 0, [2]float64{}
		law, footnote := normalLaw(f.moments, own), normalLaw(printed, own)
		series := []check.Series{
			finding.Histogram("within classes", check.Bars, slices.Concat(own[0], own[2]), low, high),
			finding.Histogram("between", check.Bars, own[1], low, high),
			finding.Histogram("all", check.Line, all, low, high),
			finding.Histogram("twin", check.Dashed, twins, low, high),
			finding.Density("normal law", check.Dashed, low, high, law),
		}
		slices.Sort(all)
		slices.Sort(twins)
		label := fmt.Sprintf("‖xi − xj‖/√p (KS: twin %.2f, normal %.2f, footnote %.2f)", stats.KS(all, twins), stats.KSLaw(all, law), stats.KSLaw(all, footnote))
		plots = append(plots, check.Plot{
			Title: f.name, XLabel: label, YLabel: "density",
			Series: append(series, figureGuide("√2", math.Sqrt(prep.Tau), 0, floats.Max(series[2].Y))),
		})
	}
	return plots, nil
}

// normalLaw returns the distribution function of all the pairs of splitDistances.
func normalLaw(m theory.Moments, distances [3][]float64) func(float64) float64 {
	total := float64(len(distances[0]) + len(distances[1]) + len(distances[2]))
	return func(d float64) (below float64) {
		for kind, pairs := range distances {
			below += float64(len(pairs)) / total * m.Between(kind/2, (kind+1)/2).Root().CDF(d)
		}
		return below
	}
}

// splitDistances returns the distances of the pairs with 0, 1 and 2 rows in
// class 1. Past a million pairs or so, it takes every few.
func splitDistances(t *mat.Dense, class []int) (distances [3][]float64) {
	step := 1 + len(class)*len(class)/2_000_000
	for i, a := range class {
		for j := (i / step) % step; j < i; j += step {
			distances[a+class[j]] = append(distances[a+class[j]], math.Sqrt(t.At(i, j)))
		}
	}
	return distances
}
