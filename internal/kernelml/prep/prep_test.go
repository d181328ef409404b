package prep

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"example.com/embedverify/internal/testenv"
)

// sparseView shows a dense matrix as a sparse one.
type sparseView struct{ *mat.Dense }

func (s sparseView) DoRowNonZero(i int, do func(i, j int, v float64)) {
	for j, v := range s.RawRowView(i) {
		if v != 0 {
			do(i, j, v)
		}
	}
}

func TestPreparedRowsKeepTheirDistancesUpToScale(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		n, p := rapid.IntRange(4, 25).Draw(t, "n"), rapid.OneOf(rapid.IntRange(8, 50), rapid.Just(2*stripColumns+3)).Draw(t, "p")
		x := testenv.Gaussian(rapid.Uint64().Draw(t, "seed"), n, p)
		x.Apply(func(i, j int, v float64) float64 { return v * float64((i+j)%3) }, x)
		o := Options{Standardize: rapid.Bool().Draw(t, "standardize"), Normalize: rapid.Bool().Draw(t, "normalize")}
		want, before := mat.DenseCopyOf(x), mat.DenseCopyOf(x)
		for j := range p {
			if mean, sd := stat.PopMeanStdDev(mat.Col(nil, j, x), nil); o.Standardize {
				for i := range n {
					want.Set(i, j, (x.At(i, j)-mean)/sd)
				}
			}
		}
		for i := range n {
			if row := want.RawRowView(i); o.Normalize {
				floats.Scale(1/floats.Norm(row, 2), row)
			}
		}
		var input mat.Matrix = x
		if rapid.Bool().Draw(t, "sparse") {
			input = sparseView{x}
		}
		s, err := Prepare(input, nil, o)
		if err != nil {
			t.Fatal(err)
		}
		var mean float64
		for i := range n {
			for j := range i {
				got := math.Pow(floats.Distance(s.X.RawRowView(i), s.X.RawRowView(j), 2), 2)
				given := math.Pow(floats.Distance(want.RawRowView(i), want.RawRowView(j), 2), 2) / float64(p)
				if math.Abs(got-given*Tau/s.Tau) > 1e-6 {
					t.Fatalf("pair %d, %d: %g, want %g", i, j, got, given*Tau/s.Tau)
				}
				mean += got / float64(n*(n-1)/2)
			}
		}
		if _, width := s.X.Dims(); width > n || math.Abs(mean-Tau) > 1e-9 || !mat.Equal(x, before) {
			t.Fatalf("%d columns for %d rows, mean %g, input kept: %t", width, n, mean, mat.Equal(x, before))
		}
	})
}

func TestClasses(t *testing.T) {
	labels := slices.Concat(slices.Repeat([]string{"ant"}, 20), slices.Repeat([]string{"bee", "cat", "cat"}, 25), []string{"dog", ""})
	x := testenv.Gaussian(1, len(labels), 4)
	for _, c := range []struct {
		chosen, names []string
		err           string
	}{
		{names: []string{"cat", "bee", "ant"}},
		{chosen: []string{"ant", "cat"}, names: []string{"ant", "cat", "bee"}},
		{chosen: []string{"ant", "cats"}, err: `did you mean "cat"`},
		{chosen: []string{"ant", "dog"}, err: "needs 20"},
	} {
		s, err := Prepare(x, labels, Options{Classes: c.chosen})
		if c.err != "" {
			if err == nil || !strings.Contains(err.Error(), c.err) {
				t.Errorf("%v: error %v, want %q", c.chosen, err, c.err)
			}
			continue
		}
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(c.names, s.Names); diff != "" || len(s.Rows) != 95 || len(s.Notes) != 2 {
			t.Errorf("%v: %d rows, notes %q, names %s", c.chosen, len(s.Rows), s.Notes, diff)
		}
		if pair := s.Pair(); len(pair.Rows) != s.Sizes[0]+s.Sizes[1] {
			t.Errorf("%v: the pair has %d rows", c.chosen, len(pair.Rows))
		}
	}
}

func TestAClassIsNamedByItsValue(t *testing.T) {
	labels := slices.Repeat([]string{"0", "1", "2"}, MinClass)
	x := testenv.Gaussian(1, len(labels), 4)
	if s, err := Prepare(x, labels, Options{Classes: []string{"2.0", "1.0"}}); err != nil || !slices.Equal(s.Names, []string{"2", "1", "0"}) {
		t.Errorf("got %+v, %v", s, err)
	}
	if _, err := Prepare(x, labels, Options{Classes: []string{"1", "1.0"}}); err == nil || !strings.Contains(err.Error(), "one class") {
		t.Errorf("one class, twice, gave %v", err)
	}
}

func TestParallelRowsAreDegenerateOnceNormalised(t *testing.T) {
	x := mat.NewDense(3, 2, []float64{1, 3, 0.1, 0.3, 7, 21})
	if _, err := Prepare(x, nil, Options{Normalize: true}); !errors.Is(err, ErrDegenerate) {
		t.Errorf("got %v", err)
	}
}
