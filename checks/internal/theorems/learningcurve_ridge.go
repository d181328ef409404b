package theorems

import (
	"context"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/prove"
	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/kernelml/pilot"
	"example.com/embedverify/internal/kernelml/ridge"
	"example.com/embedverify/internal/linalg"
)

func sameRidge(_ context.Context, c curveCase, rng *rand.Rand) ([]prove.Figure, error) {
	rows, x := mat.NewDense(c.pilot, c.p, nil), mat.NewDense(c.n, c.p, nil)
	fit, err := pilot.New(rows, c.sample(rng, rows, 0), nil).Under(c.bandwidth).Fit(c.penalty)
	if err != nil {
		return nil, err
	}
	c.sample(rng, x, 0)
	own := fit.Resolvent
	theirs, err := c.resolventOf(x, own.Equivalent(float64(c.n)))
	if err != nil {
		return nil, err
	}
	wrong, err := c.resolventOf(x, c.penalty*float64(c.n)/float64(c.pilot))
	if err != nil {
		return nil, err
	}
	kappa := prove.Ratio("κ", own.Kappa(), theirs.Kappa(), detects5).Pooled()
	return []prove.Figure{
		kappa, kappa.Control("the pilot's γ", wrong.Kappa()), prove.Ratio("d2", theirs.Freedom(), own.Freedom(), detects10).Pooled(),
	}, nil
}

// resolventOf returns that of n rows, from its definition.
func (c curveCase) resolventOf(x *mat.Dense, penalty float64) (ridge.Resolvent, error) {
	h, n := mat.NewDense(c.n, c.n, nil), float64(c.n)
	kernel.SquaredDistances(h, x)
	kernel.RBF(h, h, c.bandwidth)
	for i := range c.n {
		h.Set(i, i, h.At(i, i)+penalty)
	}
	err := linalg.Invert(h)
	ones := make([]float64, c.n)
	for i := range ones {
		ones[i] = floats.Sum(h.RawRowView(i))
	}
	h.RankOne(h, -1/floats.Sum(ones), mat.NewVecDense(c.n, ones), mat.NewVecDense(c.n, ones))
	return ridge.Resolvent{Rows: n, Penalty: penalty, Trace: mat.Trace(h), Square: linalg.Dot(h.RawMatrix().Data, h.RawMatrix().Data)}, err
}
