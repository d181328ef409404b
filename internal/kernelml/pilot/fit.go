package pilot

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/kernelml/ridge"
	"example.com/embedverify/internal/linalg"
)

// A Fit is ridge regression of each class's indicator on the kernel's features,
// with an intercept. H is the inverse of the centred kernel matrix plus the
// penalty, on the vectors that sum to 0.
type Fit struct {
	Resolvent ridge.Resolvent
	// Scores has a row for each of the pilot's, and a column for each class: its
	// score under the fit to the other groups, less the class's share of the rows.
	Scores *mat.Dense
	// Noise is the variance, over training sets, of the row's score for its own class less that for the column's.
	Noise *mat.Dense
	// Ungrouped is what Scores would be if only the row itself were left out, and Clustered if its whole cluster were.
	Ungrouped, Clustered *mat.Dense

	// weights are those of each row's score, and clean the residuals of the fit to unlimited rows, by class.
	weights, clean *mat.Dense
	pilot          *Pilot
}

// Fit returns the fit at a positive penalty.
//
// The scores of group G are Σ wj·yj over the other rows, with w = −(HGG)⁻¹HG. A
// score's noise is then the sum over groups of (Σ wj·rj)², where r is the residual of
// the fit to unlimited rows. The residuals differ widely from row to row, and the
// rows that weigh most have the smallest: their mean would overstate the noise,
// and so what more rows can gain.
func (k *Kernel) Fit(penalty float64) (*Fit, error) {
	p := k.pilot
	h, err := k.resolvent(penalty)
	if err != nil {
		return nil, err
	}
	n := len(p.class)
	fit := &Fit{Resolvent: p.traces(h, penalty), weights: h, pilot: p}
	y := mat.NewDense(n, len(p.sizes), nil)
	y.Apply(func(_, c int, _ float64) float64 { return -p.sizes[c] / float64(n) }, y)
	for i, c := range p.class {
		y.RawRowView(i)[c]++
	}
	left := linalg.Mul(h, y)
	if fit.Ungrouped, err = p.scoresWithout(partition(n, nil), h, y, left); err != nil {
		return nil, err
	}
	if fit.Clustered, err = p.scoresWithout(p.clusters, h, y, left); err != nil {
		return nil, err
	}
	for _, rows := range p.groups {
		if err := leaveOut(rows, h, left); err != nil {
			return nil, err
		}
	}
	fit.Scores = p.scores(y, left, p.groups)
	for i := range n {
		w := h.RawRowView(i)
		floats.Scale(1/math.Sqrt(1+linalg.Dot(w, w)+p.crossTerms(w)), left.RawRowView(i))
	}
	fit.clean = mat.DenseCopyOf(left.T())
	fit.Noise = p.noise(h, fit.clean)
	return fit, nil
}

// traces sums 1ᵀH1 and ‖H1‖², where 1 is the indicator of each group in turn, and
// divides by the size of a row's group. For independent rows, that gives tr H and tr H².
func (p *Pilot) traces(h *mat.Dense, penalty float64) ridge.Resolvent {
	var trace, square, size float64
	sum, n := make([]float64, len(p.class)), float64(len(p.class))
	for _, rows := range p.groups {
		clear(sum)
		for _, i := range rows {
			linalg.Axpy(1, h.RawRowView(i), sum)
		}
		for _, i := range rows {
			trace += sum[i]
		}
		square += linalg.Dot(sum, sum)
		size += float64(len(rows)*len(rows)) / n
	}
	return ridge.Resolvent{Rows: max(3, n/size), Penalty: penalty, Trace: trace / size, Square: square / size}
}

// leaveOut turns a group's rows of H into the weights of its scores, negated,
// and its rows of Hy into its residuals. The intercept's share of each weight is
// left out, since a training set of given class sizes has a fixed mean label.
func leaveOut(rows []int, h, left *mat.Dense) error {
	inverse, err := invertBlock(h, rows)
	if err != nil {
		return err
	}
	multiplyRows(inverse, h, rows)
	multiplyRows(inverse, left, rows)
	n, _ := h.Dims()
	for _, i := range rows {
		w := h.RawRowView(i)
		floats.AddConst(1/float64(n-len(rows)), w)
		for _, j := range rows {
			w[j] = 0
		}
	}
	return nil
}

// scoresWithout returns the scores with each part of a partition left out in turn, from H and Hy.
func (p *Pilot) scoresWithout(parts [][]int, h, y, hy *mat.Dense) (*mat.Dense, error) {
	left := mat.DenseCopyOf(hy)
	for _, rows := range parts {
		inverse, err := invertBlock(h, rows)
		if err != nil {
			return nil, err
		}
		multiplyRows(inverse, left, rows)
	}
	return p.scores(y, left, parts), nil
}

// invertBlock returns (HGG)⁻¹ for the rows G.
func invertBlock(h *mat.Dense, rows []int) (*mat.Dense, error) {
	inverse := mat.NewDense(len(rows), len(rows), nil)
	inverse.Apply(func(a, b int, _ float64) float64 { return h.At(rows[a], rows[b]) }, inverse)
	return inverse, linalg.Invert(inverse)
}

// multiplyRows replaces some rows of a by their product with b.
func multiplyRows(b, a *mat.Dense, rows []int) {
	if len(rows) == 1 {
		floats.Scale(b.At(0, 0), a.RawRowView(rows[0]))
		return
	}
	old := mat.NewDense(len(rows), a.RawMatrix().Cols, nil)
	for k, i := range rows {
		old.SetRow(k, a.RawRowView(i))
	}
	product := linalg.Mul(b, old)
	for k, i := range rows {
		a.SetRow(i, product.RawRowView(k))
	}
}

// scores returns the labels y less the residuals. Leaving a group out tilts the
// intercept against its classes, by the sum of its untilted residuals over the
// number of rows that stay. The classes' mean residuals tilt it back.
func (p *Pilot) scores(y, left *mat.Dense, groups [][]int) *mat.Dense {
	n, count := y.Dims()
	means, sum := mat.NewDense(count, count, nil), make([]float64, count)
	for _, rows := range groups {
		clear(sum)
		for _, i := range rows {
			floats.Add(sum, left.RawRowView(i))
		}
		for _, i := range rows {
			mean, size := means.RawRowView(p.class[i]), p.sizes[p.class[i]]
			floats.AddScaled(mean, 1/size, left.RawRowView(i))
			floats.AddScaled(mean, -1/size/float64(n), sum)
		}
	}
	var scores mat.Dense
	scores.Sub(y, left)
	for _, rows := range groups {
		clear(sum)
		for _, i := range rows {
			floats.Add(sum, means.RawRowView(p.class[i]))
		}
		for _, i := range rows {
			floats.AddScaled(scores.RawRowView(i), 1/float64(n-len(rows)), sum)
		}
	}
	return &scores
}
