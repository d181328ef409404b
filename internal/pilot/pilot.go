// Package pilot reads off a labelled pilot what the learning curve is predicted
// from: how kernel ridge regression scores each row at a given penalty, and how
// much of that score is owed to the luck of the training rows. It feeds
// predictions, and so shares nothing with the measurements but linear algebra.
package pilot

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

// A Pilot is a set of rows in two classes, under one RBF kernel. It is not
// safe for concurrent use.
type Pilot struct {
	// Variance is that of the rows in the kernel's feature space.
	Variance float64

	class []int
	// k is the centred kernel matrix plus 11ᵀ/M, which makes it invertible
	// along the ones vector and changes nothing across it.
	k, factor, inverse *mat.Dense
}

// New returns the pilot of the rows x, in classes 0 and 1, under the kernel
// exp(−‖xi − xj‖²/2σ²), where σ² is the bandwidth.
func New(x *mat.Dense, class []int, bandwidth float64) *Pilot {
	n := len(class)
	p := &Pilot{class: class, k: mat.NewDense(n, n, nil), factor: mat.NewDense(n, n, nil), inverse: mat.NewDense(n, n, nil)}
	linalg.Gram(p.k, x)
	halves, means, m := make([]float64, n), make([]float64, n), float64(n)
	for i := range halves {
		halves[i] = p.k.At(i, i) / 2
	}
	for i, half := range halves {
		row := p.k.RawRowView(i)
		floats.Sub(row, halves)
		floats.AddConst(-half, row)
		linalg.Exp(row, row, 1/bandwidth)
		means[i] = floats.Sum(row) / m
	}
	grand := floats.Sum(means) / m
	for i, mean := range means {
		row := p.k.RawRowView(i)
		floats.Sub(row, means)
		floats.AddConst(grand-mean+1/m, row)
	}
	p.Variance = 1 - grand
	return p
}

// A Fit is ridge regression of the labels ±1 on the kernel's features, with an
// intercept. H is the inverse of the centred kernel matrix plus the penalty, on
// the vectors that sum to 0.
type Fit struct {
	// Trace and Square are tr H and tr H².
	Trace, Square float64
	// Scores holds, by class, each row's score under the fit to the other rows,
	// less the mean label. Noise holds its variance over training sets.
	Scores, Noise [2][]float64
	// Directions is the effective rank of the noise's covariance over the rows.
	Directions float64
}

// Fit returns the fit at a positive penalty.
//
// Row i's score is Σ wij·yj with wij = −Hij/Hii, so its noise is Σ wij²·rj²,
// where r is the residual of the fit to unlimited rows. The residuals differ
// widely from row to row, and the rows that weigh most have the smallest: their
// mean would overstate the noise, and so what more rows can gain.
func (p *Pilot) Fit(penalty float64) (*Fit, error) {
	h, err := p.resolvent(penalty)
	if err != nil {
		return nil, err
	}
	n := len(p.class)
	m, y := float64(n), make([]float64, n)
	for i, c := range p.class {
		y[i] = float64(2*c - 1)
	}
	floats.AddConst(-floats.Sum(y)/m, y)

	var (
		fit         Fit
		sum, size   [2]float64
		left, clean = make([]float64, n), make([]float64, n)
	)
	for i, c := range p.class {
		row := h.RawRowView(i)
		own := row[i]
		fit.Trace += own
		fit.Square += linalg.Dot(row, row)
		left[i] = linalg.Dot(row, y) / own
		sum[c], size[c] = sum[c]+left[i], size[c]+1
		// The row becomes its weights. The intercept's share of each is
		// left out, since a training set of given class sizes has a fixed mean label.
		floats.Scale(1/own, row)
		floats.AddConst(1/(m-1), row)
		row[i] = 0
		clean[i] = left[i] / math.Sqrt(1+linalg.Dot(row, row))
	}
	for i, c := range p.class {
		// Leaving a row out tilts the intercept against its class; this tilts it back.
		fit.Scores[c] = append(fit.Scores[c], y[i]-left[i]+sum[c]/size[c]/m)
		row := h.RawRowView(i)
		floats.Mul(row, clean)
		fit.Noise[c] = append(fit.Noise[c], linalg.Dot(row, row))
	}
	fit.Directions = effectiveRank(h)
	return &fit, nil
}

// effectiveRank returns (tr G)²/tr G² for G = bbᵀ. For a large b it reads only
// a few hundred evenly spaced rows of G.
func effectiveRank(b *mat.Dense) float64 {
	n, _ := b.Dims()
	var rows []float64
	for i := 0; i < n; i += 1 + n/400 {
		rows = append(rows, b.RawRowView(i)...)
	}
	all, g := b.RawMatrix().Data, linalg.Mul(mat.NewDense(len(rows)/n, n, rows), b.T()).RawMatrix().Data
	return linalg.Dot(all, all) * linalg.Dot(rows, rows) / linalg.Dot(g, g)
}

// resolvent returns H, which lasts until the next call.
func (p *Pilot) resolvent(penalty float64) (*mat.Dense, error) {
	n := len(p.class)
	p.factor.Copy(p.k)
	for i := range n {
		p.factor.RawRowView(i)[i] += penalty
	}
	if err := linalg.Cholesky(p.factor); err != nil {
		return nil, err
	}
	linalg.InvertLower(p.factor)
	linalg.Gram(p.inverse, p.factor.T())
	floats.AddConst(-1/(float64(n)*(1+penalty)), p.inverse.RawMatrix().Data)
	return p.inverse, nil
}
