package lssvm

import (
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/testenv"
)

// problem returns the squared distances and classes of two shifted Gaussian classes.
func problem(t *rapid.T, most int) (*mat.Dense, []int) {
	n, p := rapid.IntRange(8, most).Draw(t, "n"), rapid.IntRange(2, 50).Draw(t, "p")
	x, class := testenv.Gaussian(rapid.Uint64().Draw(t, "seed"), n, p), make([]int, n)
	for i := range rapid.IntRange(3, n-3).Draw(t, "second class") {
		class[i] = 1
		x.Set(i, 0, x.At(i, 0)+2)
	}
	x.Scale(1/math.Sqrt(float64(p)), x)
	d := mat.NewDense(n, n, nil)
	kernel.SquaredDistances(d, x)
	return d, class
}

// retrain scores row i by solving the other rows' bordered system with gonum.
func retrain(t *rapid.T, k *mat.Dense, y []float64, ridge float64, i int) float64 {
	n := len(y)
	a, b := mat.NewDense(n, n, nil), mat.NewVecDense(n, slices.Clone(y))
	a.Copy(k)
	for j := range n {
		a.Set(j, j, a.At(j, j)+ridge)
	}
	// Row and column i become those of the bias.
	for j := range n {
		a.Set(i, j, 1)
		a.Set(j, i, 1)
	}
	a.Set(i, i, 0)
	b.SetVec(i, 0)
	if err := b.SolveVec(a, b); err != nil {
		t.Skip("singular")
	}
	row := slices.Clone(k.RawRowView(i))
	row[i] = 1
	return floats.Dot(row, b.RawVector().Data)
}

func TestLeaveOneOutIsRetraining(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k, class := problem(t, 30)
		if rapid.Bool().Draw(t, "indefinite") {
			kernel.Quadratic(k, k, 2, 0.4, 0.3, 0.1)
		} else {
			kernel.RBF(k, k, 1)
		}
		y, gamma := Signs(class), rapid.SampledFrom([]float64{30, 1000}).Draw(t, "gamma")
		s, err := invert(k, gamma)
		if err != nil {
			t.Fatal(err)
		}
		given, err := LeaveOneOutAll(k, class, 2, gamma)
		if err != nil {
			t.Fatal(err)
		}
		for i, got := range s.leaveOneOut(y) {
			want := retrain(t, k, y, float64(len(y))/gamma, i)
			if math.Abs(got-want) > 1e-6*(1+math.Abs(want)) || (given[i] == 1) != (want > 0) {
				t.Fatalf("row %d scores %g and is given class %d; retraining scores %g", i, got, given[i], want)
			}
		}
	})
}

func TestLeavingGroupsOutIsRetraining(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k, class := problem(t, 40)
		if rapid.Bool().Draw(t, "indefinite") {
			kernel.Quadratic(k, k, 2, 0.4, 0.3, 0.1)
		} else {
			kernel.RBF(k, k, 1)
		}
		const gamma, count = 300, 3
		n, groups := len(class), make([][]int, rapid.IntRange(2, 4).Draw(t, "groups"))
		for i := range class {
			groups[i%len(groups)] = append(groups[i%len(groups)], i)
			if i%5 == 0 {
				class[i] = 2
			}
		}
		grouped, _, err := LeaveGroupsOut(k, class, count, gamma, groups)
		if err != nil {
			t.Fatal(err)
		}
		for g, out := range groups {
			rest := slices.Concat(slices.Concat(groups[:g], groups[g+1:])...)
			m, scores := len(rest), mat.NewDense(n, count, nil)
			block, y := mat.NewDense(m, m, nil), make([]float64, m)
			kernel.Block(block, k, rest)
			for c := range count {
				for a, i := range rest {
					y[a] = map[bool]float64{true: 1, false: -1}[class[i] == c]
				}
				machine, err := Train(block, y, gamma*float64(m)/float64(n))
				if err != nil {
					t.Fatal(err)
				}
				for _, i := range out {
					scores.Set(i, c, machine.Score(columns(k, rest).RawRowView(i)))
				}
			}
			for _, i := range out {
				if row := scores.RawRowView(i); row[grouped[i]] < floats.Max(row)-1e-6 {
					t.Fatalf("row %d is given class %d, and retraining scores %v", i, grouped[i], row)
				}
			}
		}
	})
}

func TestQuadratureDecidesEveryRowAsTheFactorisationDoes(t *testing.T) {
	used := 0
	rapid.Check(t, func(t *rapid.T) {
		k, class := problem(t, 200)
		kernel.RBF(k, k, 1)
		y := Signs(class)
		got, _, ok := ByQuadrature(k, y, 1)
		if !ok {
			return
		}
		used++
		s, err := invert(k, 1)
		if err != nil {
			t.Fatal(err)
		}
		want := s.leaveOneOut(y)
		floats.Sub(got, Thresholds(y))
		floats.Sub(want, Thresholds(y))
		for i := range got {
			if got[i]*want[i] < 0 || math.Abs(got[i]-want[i]) > 0.011*stat.StdDev(want, nil) {
				t.Fatalf("row %d: margin %g, want %g", i, got[i], want[i])
			}
		}
	})
	if used == 0 {
		t.Error("no case took the quadrature path")
	}
}

func TestTrainedMachineMeetsItsOptimalityConditions(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		k, class := problem(t, 60)
		kernel.RBF(k, k, 1)
		y := Signs(class)
		m, err := Train(k, y, 10)
		if err != nil {
			t.Fatal(err)
		}
		for i, alpha := range m.Alpha {
			if residual := y[i] - m.Score(k.RawRowView(i)); math.Abs(residual-alpha*float64(len(y))/10) > 1e-9 {
				t.Fatalf("row %d: residual %g, α %g", i, residual, alpha)
			}
		}
		if sum := floats.Sum(m.Alpha); math.Abs(sum) > 1e-9 {
			t.Fatalf("Σα = %g", sum)
		}
	})
}

func TestAccuracy(t *testing.T) {
	plain, balanced := Accuracy([]float64{-1, -1, 1, 1}, []float64{0, 0, 0, 2}, []float64{-1, -1, -1, 1})
	if plain != 0.5 || math.Abs(balanced-1.0/3) > 1e-15 {
		t.Errorf("got %g and %g, want 1/2 and 1/3", plain, balanced)
	}
}
