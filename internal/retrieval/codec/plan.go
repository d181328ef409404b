package codec

import (
	"cmp"
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/stats/seed"
)

// A Plan is a tree of stages. Stage 0 holds the rows as they are, and each other
// stage applies one step to its parent, which comes before it.
//
// A plan learns in two ways: by [Plan.Fit] from a sample, and by [Plan.SetRanges]
// from all the rows. Both depend only on their arguments and the seed, so
// machines that are given the same ones make the same plan.
type Plan struct {
	Metric Metric
	Codecs []Codec
	Stages []*Stage
	// Ends holds the last stage of each codec.
	Ends []int
}

// A Stage is a step, with what it has learned.
type Stage struct {
	Parent, Dims int

	step
	// learned is set once the stage, and so every stage before it, can encode.
	learned  bool
	centre   []float32
	basis    []f32.Panel
	low, gap []float32
}

// Binary reports whether the stage holds bits, which are compared by Hamming distance.
func (s *Stage) Binary() bool { return s.kind == signs }

// Rounds reports whether the stage only moves its parent's rows a little, and keeps its queries.
func (s *Stage) Rounds() bool { return s.kind == half || s.kind == brain || s.levels() > 0 }

// Principal returns the last stage of principal components that a codec has, or 0.
func (p *Plan) Principal(codec int) int {
	at := p.Ends[codec]
	for at > 0 && p.Stages[at].kind != pca {
		at = p.Stages[at].Parent
	}
	return at
}

// levels returns how many even levels the stage rounds to, or 0.
func (s *Stage) levels() int {
	if s.kind == byteLevels || s.kind == nibbles {
		return 1 << bitsPerValue[s.kind]
	}
	return 0
}

// NewPlan returns the plan of the codecs, for rows of the given dimension.
func NewPlan(codecs []Codec, dims int, metric Metric, runSeed uint64) (*Plan, error) {
	for _, c := range codecs {
		if err := c.admits(dims); err != nil {
			return nil, err
		}
	}
	p := &Plan{Metric: metric, Codecs: codecs, Stages: []*Stage{{Dims: dims, learned: true}}}
	for _, c := range codecs {
		at := 0
		for _, s := range c.steps {
			var err error
			if at, err = p.follow(at, s, runSeed); err != nil {
				return nil, err
			}
		}
		p.Ends = append(p.Ends, at)
	}
	return p, nil
}

// follow returns the stage that applies a step to the parent, and adds it if it is new.
func (p *Plan) follow(parent int, next step, runSeed uint64) (at int, err error) {
	if next.kind == single {
		return parent, nil
	}
	if at := slices.IndexFunc(p.Stages, func(s *Stage) bool { return s.Parent == parent && s.step == next }); at >= 0 {
		return at, nil
	}
	from := p.Stages[parent]
	s := &Stage{Parent: parent, Dims: cmp.Or(next.size, from.Dims), step: next}
	s.learned = from.learned && !s.fitted() && s.levels() == 0
	if s.kind == random || s.kind == rotatedBits {
		s.basis, err = haar(seed.Rand(runSeed, "codec "+string(s.kind), from.Dims, s.Dims), s.Dims, from.Dims)
	}
	p.Stages = append(p.Stages, s)
	return len(p.Stages) - 1, err
}

func (s *Stage) fitted() bool { return s.kind == pca || s.kind == rotatedBits }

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

// Fit learns means and principal components from a sample of the corpus.
func (p *Plan) Fit(ctx context.Context, sample f32.Matrix) error {
	views, axes := make(Views, len(p.Stages)), map[int]*mat.Dense{}
	views[0].Rows = sample
	for i, s := range p.Stages {
		from := &views[s.Parent]
		// An inner product changes when the origin moves, so only distances get centred components.
		if s.kind == rotatedBits || s.kind == pca && p.Metric == L2 {
			s.centre = mean(from.Rows)
		}
		if s.kind == pca {
			if axes[s.Parent] == nil {
				found, err := principalAxes(ctx, from.Rows, s.centre)
				if err != nil {
					return err
				}
				axes[s.Parent] = found
			}
			s.basis = packed(axes[s.Parent], s.Dims)
		}
		s.learned = s.learned || s.levels() == 0
		if s.size > 0 && slices.ContainsFunc(p.Stages[i:], func(later *Stage) bool { return later.fitted() && later.Parent >= i }) {
			views[i] = p.newView(i, sample.Rows)
			p.reduce(s, &views[i], from)
		}
	}
	return nil
}

func mean(m f32.Matrix) []float32 {
	sum, centre := make([]float64, m.Cols), make([]float32, m.Cols)
	for i := range m.Rows {
		for k, x := range m.Row(i) {
			sum[k] += float64(x)
		}
	}
	f32.Narrow(centre, sum, 1/float64(m.Rows))
	return centre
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
