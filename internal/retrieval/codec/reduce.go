package codec

import (
	"context"
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/stats/seed"
)

// maxSquare is the side of the largest matrix that a step may factorise, which takes about a minute.
const maxSquare = 4096

func admitSquare(_, dims int) error {
	if dims > maxSquare {
		return fmt.Errorf("takes at most %d dimensions, not %d; put a step such as random:1024 before it", maxSquare, dims)
	}
	return nil
}

func admitRandom(size, _ int) error {
	if size > maxSquare {
		return fmt.Errorf("is too wide: a random projection keeps at most %d dimensions", maxSquare)
	}
	return nil
}

// reduced finishes a change of dimension.
func (v *View) reduced(m Metric) {
	if v.setBias(m); m != Cosine {
		return
	}
	for i := range v.Rows.Rows {
		row := v.Rows.Row(i)
		// A row that has nothing left stays as it is, and scores 0.
		if norm := f32.Norm(row); norm > leastNormal {
			f32.Scale(row, row, float32(1/norm))
		}
	}
}

// A truncation keeps the first dimensions, as one does with a Matryoshka embedding.
type truncation struct{}

func (*truncation) rows(to, from *View, m Metric) {
	to.mapRows(from, Dot, func(dst, row []float32) { copy(dst, row) })
	to.reduced(m)
}

// A basis is some orthonormal axes, about a centre if it has one.
type basis struct {
	Centre []float32
	Axes   []f32.Panel
}

// project writes the rows in the basis, and leaves them less its centre in to.centred.
func (b *basis) project(to, from *View) {
	rows := from.Rows
	if b.Centre != nil {
		if to.centred.Data == nil {
			to.centred = f32.New(len(to.Bias), rows.Cols)
		}
		to.centred.Rows = rows.Rows
		for i := range rows.Rows {
			f32.Subtract(to.centred.Row(i), rows.Row(i), b.Centre)
		}
		rows = to.centred
	}
	to.Rows.Rows = rows.Rows
	f32.Project(to.Rows, rows, b.Axes)
}

type randomProjection struct{ Basis basis }

func (r *randomProjection) fit(_ context.Context, t *training) (err error) {
	r.Basis.Axes, err = haar(seed.Rand(t.seed, "codec random", t.sample.Cols, t.dims), t.dims, t.sample.Cols)
	return err
}

func (r *randomProjection) rows(to, from *View, m Metric) {
	r.Basis.project(to, from)
	to.reduced(m)
}

// principal keeps the first principal components.
type principal struct{ Basis basis }

func (p *principal) fit(ctx context.Context, t *training) (err error) {
	// An inner product changes when the origin moves, so only distances get centred components.
	if t.metric == L2 {
		p.Basis.Centre = t.sample.Mean()
	}
	if t.axes == nil {
		if t.axes, err = principalAxes(ctx, t.sample, p.Basis.Centre); err != nil {
			return err
		}
	}
	p.Basis.Axes = packed(t.axes, t.dims)
	return nil
}

func (p *principal) rows(to, from *View, m Metric) {
	if to.components.Data == nil {
		to.components = f32.New(len(to.Bias), to.Rows.Cols)
	}
	p.Basis.project(to, from)
	to.components.Rows = to.Rows.Rows
	copy(to.components.Data, to.Rows.Data)
	to.reduced(m)
}

// haar returns orthonormal rows in a uniformly random orientation.
func haar(rng *rand.Rand, rows, cols int) ([]f32.Panel, error) {
	data := make([]float64, rows*cols)
	for i := range data {
		data[i] = rng.NormFloat64()
	}
	m := mat.NewDense(rows, cols, data)
	err := linalg.Orthonormalize(m)
	return packed(m, rows), err
}

// packed returns the first rows of m as panels.
func packed(m *mat.Dense, rows int) []f32.Panel {
	narrow := f32.New(rows, m.RawMatrix().Cols)
	for i := range rows {
		f32.Narrow(narrow.Row(i), m.RawRowView(i), 1)
	}
	return f32.Pack(narrow)
}

// principalAxes returns the eigenvectors of the second moments about the centre,
// or about the origin if that is nil, as rows, the largest first.
func principalAxes(ctx context.Context, m f32.Matrix, centre []float32) (*mat.Dense, error) {
	x, origin := mat.NewDense(m.Rows, m.Cols, nil), make([]float64, m.Cols)
	widen(origin, centre)
	for i := range m.Rows {
		widen(x.RawRowView(i), m.Row(i))
		floats.Sub(x.RawRowView(i), origin)
	}
	// The solver can take a minute and cannot be interrupted, so it is left to finish alone.
	var axes *mat.Dense
	done := make(chan error, 1)
	go func() {
		moments := mat.NewDense(m.Cols, m.Cols, nil)
		linalg.Gram(moments, x.T())
		_, vectors, err := linalg.EigenSym(moments)
		axes = vectors
		done <- err
	}()
	select {
	case err := <-done:
		return axes, err
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

func widen(dst []float64, x []float32) {
	for k, v := range x {
		dst[k] = float64(v)
	}
}
