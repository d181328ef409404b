package figures

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/kernelml/lssvm"
	"example.com/embedverify/internal/kernelml/prep"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/stats"
	"example.com/embedverify/theory"
)

// lssvmFigure is Figure 5: leave-one-out accuracy at γ = 1 against f′(τ)/f″(τ),
// for the set and its twin, beside the closed form. The quadratic kernel has
// f(τ) = 4 and f″(τ) = 1. The RBF kernel's ratio is −2σ², and stops at −0.15:
// nearer 0, its entries are lost in rounding.
func lssvmFigure(ctx context.Context, s check.Settings, sources []*figureSource) ([]check.Plot, error) {
	mixture, err := mixtureSource(ctx, s, 1000, 300, 1.2)
	if err != nil {
		return nil, err
	}
	ratios := []float64{-2, -1.75, -1.5, -1.25, -1, -0.8, -0.6, -0.5, -0.4, -0.3, -0.25, -0.2, -0.15, -0.1, -0.05, 0, 0.05, 0.1, 0.2, 0.3, 0.5, 0.75, 1}
	families := []kernelFamily{{
		name: "RBF", ratios: ratios[:slices.Index(ratios, -0.1)],
		fill:  func(k, t *mat.Dense, ratio float64) { kernel.RBF(k, t, -ratio/2) },
		atTau: func(ratio float64) theory.Kernel { return theory.RBF(prep.Tau, -ratio/2) },
	}, {
		name: "quadratic", ratios: ratios,
		fill:  func(k, t *mat.Dense, ratio float64) { kernel.Quadratic(k, t, prep.Tau, 4, ratio, 1) },
		atTau: func(ratio float64) theory.Kernel { return theory.Kernel{F: 4, F1: ratio, F2: 1} },
	}}

	var plots []check.Plot
	sources = slices.Concat([]*figureSource{mixture}, sources)
	for _, f := range sources {
		for _, family := range families {
			plot, err := family.sweep(ctx, f)
			if err != nil {
				return nil, fmt.Errorf("%s, %s kernel: %w", f.name, family.name, err)
			}
			if plots = append(plots, plot); s.Progress != nil {
				s.Progress("figures", len(plots), len(sources)*len(families))
			}
		}
		quadratic := &plots[len(plots)-1]
		quadratic.Series = append(quadratic.Series, explainQuadratic(f, ratios)...)
	}
	return plots, nil
}

// explainQuadratic draws two things that the closed form leaves out.
//
// A row's mean squared distance to the others is τ + ψ, where ψ is the excess
// of its squared length, so it meets the kernel at the slope f′ + f″ψ. Where
// that is positive, its score changes sign. The first series gives every row the
// closed form of a linear kernel of that sign. The second marks the reversal.
func explainQuadratic(f *figureSource, ratios []float64) []check.Series {
	linear := theory.LSSVM{Moments: f.moments, Kernel: theory.Kernel{F1: -1}, N1: f.pair.Sizes[0], N2: f.pair.Sizes[1], Gamma: 1}.Accuracy()
	excess := mapRows(f.pair.X, func(row []float64) float64 { return linalg.Dot(row, row) - prep.Tau/2 })
	slices.Sort(excess)
	slopes := check.Series{Name: "slope row by row", Mark: check.Dashed, X: ratios}
	for _, ratio := range ratios {
		falling := stat.CDF(-ratio, stat.Empirical, excess, nil)
		slopes.Y = append(slopes.Y, falling*linear+(1-falling)*(1-linear))
	}
	if turn := f.moments.Reversal(prep.Tau); f.moments.MeanGap > 0 && turn > ratios[0] && turn < ratios[len(ratios)-1] {
		return []check.Series{slopes, figureGuide("mean scores swap", turn, 0, 1)}
	}
	return []check.Series{slopes}
}

// A kernelFamily is a kernel for each ratio f′(τ)/f″(τ).
type kernelFamily struct {
	name   string
	ratios []float64
	fill   func(k, t *mat.Dense, ratio float64)
	atTau  func(ratio float64) theory.Kernel
}

func (family kernelFamily) sweep(ctx context.Context, f *figureSource) (check.Plot, error) {
	y := lssvm.Signs(f.pair.Class)
	k := mat.NewDense(len(y), len(y), nil)
	series := []check.Series{{Name: "measured"}, {Name: "Gaussian twin"}, {Name: "closed form", Mark: check.Dashed}}
	for _, ratio := range family.ratios {
		for i, t := range []*mat.Dense{f.distances, f.twinDistances} {
			if err := ctx.Err(); err != nil {
				return check.Plot{}, err
			}
			family.fill(k, t, ratio)
			scores, err := lssvm.LeaveOneOut(k, y, 1)
			if err != nil {
				return check.Plot{}, err
			}
			accuracy, _ := lssvm.Accuracy(scores, lssvm.Thresholds(y), y)
			series[i].X, series[i].Y = append(series[i].X, ratio), append(series[i].Y, accuracy)
			if band := stats.Wilson(accuracy, len(y)); i == 0 {
				series[i].Low, series[i].High = append(series[i].Low, band.Low), append(series[i].High, band.High)
			}
		}
		classifier := theory.LSSVM{Moments: f.moments, Kernel: family.atTau(ratio), N1: f.pair.Sizes[0], N2: f.pair.Sizes[1], Gamma: 1}
		if accuracy := classifier.Accuracy(); stats.Finite(accuracy) {
			series[2].X, series[2].Y = append(series[2].X, ratio), append(series[2].Y, accuracy)
		}
	}
	return check.Plot{
		Title:  fmt.Sprintf("%s: %s", f.name, family.name),
		XLabel: "f′(τ)/f″(τ)", YLabel: fmt.Sprintf("accuracy, n = %d", len(y)), Series: series,
	}, nil
}
