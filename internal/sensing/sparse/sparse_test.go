package sparse_test

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/optimize/convex/lp"
	"pgregory.net/rapid"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/sensing/sparse"
	"example.com/embedverify/internal/stats/seed"
	"example.com/embedverify/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

var methods = []sparse.Method{{}, {NonNegative: true}, {Greedy: true}, {Greedy: true, NonNegative: true}}

// bags returns n signals of up to k small counts, and their images.
func bags(rng *rand.Rand, columns *mat.Dense, n, k int) (xs []sparse.Vector, bs [][]float64) {
	for range n {
		counts := map[int]float64{}
		for range rng.IntN(k + 1) {
			counts[rng.IntN(columns.RawMatrix().Rows)]++
		}
		x := sparse.NewVector(counts)
		xs, bs = append(xs, x), append(bs, sparse.Measure(columns, x))
	}
	return xs, bs
}

// awkward draws matrices with ties, repeated, opposite and zero columns, lost
// rank, and one dominant direction.
var awkward = rapid.Custom(func(t *rapid.T) *mat.Dense {
	m := generators.SensingMatrices(700, 30).Draw(t, "matrix")
	v, d := m.Dims()
	rng := seed.Rand(rapid.Uint64().Draw(t, "seed"), "damage")
	switch rapid.IntRange(0, 4).Draw(t, "damage") {
	case 1:
		for range v {
			floats.ScaleTo(m.RawRowView(rng.IntN(v)), float64(rng.IntN(3)-1), m.RawRowView(rng.IntN(v)))
		}
	case 2:
		thin := generators.GaussianVectors(rng, d, (d+1)/2)
		var low mat.Dense
		low.Product(m, thin, thin.T())
		return &low
	case 3:
		m.Apply(func(_, _ int, x float64) float64 { return x + 3 }, m)
	case 4:
		m.Apply(func(_, _ int, x float64) float64 { return max(0, x) }, m)
	}
	return m
})

func solve(t rapid.TB, columns *mat.Dense, bs [][]float64, m sparse.Method) []sparse.Solution {
	t.Helper()
	out, err := sparse.Solve(context.Background(), columns, bs, m, nil)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// certify fails unless s solves Ax = b and, for basis pursuit, proves itself least.
func certify(t rapid.TB, columns *mat.Dense, b []float64, m sparse.Method, s sparse.Solution) {
	t.Helper()
	if !s.Converged {
		t.Fatalf("%+v did not converge", m)
	}
	if off := floats.Distance(sparse.Measure(columns, s.X), b, 2); off > 1e-7*floats.Norm(b, 2) {
		t.Fatalf("%+v: Ax is %g from b", m, off)
	}
	if m.NonNegative && len(s.X.Value) > 0 && floats.Min(s.X.Value) < 0 {
		t.Fatalf("%+v: x is %v", m, s.X)
	}
	if m.Greedy {
		return
	}
	if norm := floats.Norm(s.X.Value, 1); math.Abs(norm-floats.Dot(b, s.Dual)) > 1e-7*norm {
		t.Fatalf("%+v: ‖x‖₁ is %g, but bᵀy is %g", m, norm, floats.Dot(b, s.Dual))
	}
	for j := range columns.RawMatrix().Rows {
		if c := floats.Dot(columns.RawRowView(j), s.Dual); c > 1+1e-7 || !m.NonNegative && c < -1-1e-7 {
			t.Fatalf("%+v: column %d has aᵀy = %g", m, j, c)
		}
	}
}

func TestAnswersAreCertified(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		columns := awkward.Draw(t, "columns")
		before := mat.DenseCopyOf(columns)
		_, bs := bags(seed.Rand(rapid.Uint64().Draw(t, "seed"), "bags"), columns, 8, 20)
		for _, b := range bs {
			if floats.Norm(b, 2) < 1e-12 {
				clear(b) // opposite columns have cancelled, and left rounding error that A need not span
			}
		}
		for _, m := range methods {
			for i, s := range solve(t, columns, bs, m) {
				certify(t, columns, bs[i], m, s)
			}
		}
		if !mat.Equal(before, columns) {
			t.Fatal("the matrix was changed")
		}
	})
}

// Columns that are neither clearly apart nor equal may defeat a solver, but never mislead it.
func TestNearlyRepeatedColumns(t *testing.T) {
	for digits := 3; digits <= 15; digits++ {
		rng := seed.Rand(1, "near", digits)
		columns := generators.GaussianVectors(rng, 120, 12)
		columns.Apply(func(i, j int, x float64) float64 {
			if i < 20 {
				return x
			}
			return columns.At(i%20, j) + x*math.Pow10(-digits)
		}, columns)
		_, bs := bags(rng, columns, 40, 12)
		for _, m := range methods {
			converged := 0
			for i, s := range solve(t, columns, bs, m) {
				if s.Converged {
					converged++
					certify(t, columns, bs[i], m, s)
				}
			}
			if plain := digits <= 3 || digits >= 14; converged == 0 || plain && converged < len(bs) {
				t.Errorf("%d digits, %+v: only %d of %d converged", digits, m, converged, len(bs))
			}
		}
	}
}

func TestCertifiedBeyondTheWorkingSet(t *testing.T) {
	rng := seed.Rand(1, "large")
	columns := generators.RademacherVectors(rng, 5000, 64)
	_, bs := bags(rng, columns, 60, 30)
	for _, m := range methods[:2] {
		for i, s := range solve(t, columns, bs, m) {
			certify(t, columns, bs[i], m, s)
		}
	}
}

func TestAgreesWithSimplex(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := rapid.IntRange(1, 8).Draw(t, "d")
		v, rng := d+rapid.IntRange(1, 12).Draw(t, "spare"), seed.Rand(rapid.Uint64().Draw(t, "seed"), "simplex")
		columns, dense := generators.GaussianVectors(rng, v, d), map[int]float64{}
		for j := range v {
			dense[j] = rng.Float64() // so that no vertex is degenerate, which gonum's simplex needs
		}
		b := sparse.Measure(columns, sparse.NewVector(dense))
		var negated, both mat.Dense
		negated.Scale(-1, columns)
		both.Stack(columns, &negated)
		for i, a := range []*mat.Dense{&both, columns} {
			ones := make([]float64, a.RawMatrix().Rows)
			floats.AddConst(1, ones)
			want, _, err := lp.Simplex(ones, a.T(), b, 1e-10, nil)
			if err != nil {
				t.Skip(err)
			}
			if got := floats.Norm(solve(t, columns, [][]float64{b}, methods[i])[0].X.Value, 1); math.Abs(got-want) > 1e-7*want {
				t.Fatalf("%+v: ‖x‖₁ is %g, and the simplex method's %g", methods[i], got, want)
			}
		}
	})
}

func TestShortSignalsComeBackAtAnyScale(t *testing.T) {
	rng := seed.Rand(1, "short")
	columns := generators.RademacherVectors(rng, 1000, 120)
	xs, bs := bags(rng, columns, 10, 5)
	for _, scale := range []float64{1, 1e-200, 1e200} {
		scaled := make([][]float64, len(bs))
		for i, b := range bs {
			scaled[i] = floats.ScaleTo(make([]float64, len(b)), scale, b)
		}
		for _, m := range methods {
			for i, s := range solve(t, columns, scaled, m) {
				if floats.Scale(1/scale, s.X.Value); s.X.Distance(xs[i]) > 1e-9 {
					t.Errorf("%+v at scale %g: got %v, want %v", m, scale, s.X, xs[i])
				}
			}
		}
	}
}

func TestMatchingPursuitIsGreedy(t *testing.T) {
	// The third column is nearest to the sum of the first two, and takes a fourth to mend.
	columns := mat.NewDense(4, 3, []float64{1, 0, 0, 0, 1, 0, 2. / 3, 2. / 3, 1. / 3, 0, 0, 1})
	got := solve(t, columns, [][]float64{{1, 1, 0}}, sparse.Method{Greedy: true})[0].X
	if want := sparse.NewVector(map[int]float64{2: 1.5, 3: -0.5}); got.Distance(want) > 1e-12 {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestNoSolutionIsNotConverged(t *testing.T) {
	columns := mat.NewDense(3, 3, []float64{1, 0, 0, 0, 1, 0, 1, 1, 0})
	for _, m := range methods {
		bs := [][]float64{{0, 0, 1}, {1, 2, 1e-3}, {math.NaN(), 0, 0}}
		if m.NonNegative {
			bs = append(bs, []float64{1, -1, 0})
		}
		for i, s := range solve(t, columns, bs, m) {
			if s.Converged || s.X.Index != nil {
				t.Errorf("%+v, b = %v: got %+v", m, bs[i], s)
			}
		}
	}
}

func TestSameOnAnyNumberOfProcessors(t *testing.T) {
	rng := seed.Rand(1, "processors")
	columns := generators.GaussianVectors(rng, 600, 20)
	_, bs := bags(rng, columns, 150, 8)
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	want := solve(t, columns, bs, sparse.Method{})
	runtime.GOMAXPROCS(5)
	if diff := cmp.Diff(want, solve(t, columns, bs, sparse.Method{})); diff != "" {
		t.Error(diff)
	}
}

func TestStopsWithItsContext(t *testing.T) {
	rng := seed.Rand(1, "stop")
	columns := generators.GaussianVectors(rng, 100, 10)
	_, bs := bags(rng, columns, 20, 8)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	if _, err := sparse.Solve(ctx, columns, bs, sparse.Method{}, cancel); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
