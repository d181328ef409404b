package summary

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/stats/seed"
	"example.com/embedverify/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

var sameSketches = cmp.Options{cmp.Transformer("Store", (*sketch.Table).Store), cmpopts.IgnoreUnexported(Summary{})}

// count takes the summary of rows, of which a nil one is null.
func count(o Options, rows [][]float64, labels []string) *Builder {
	c := New(o)
	for i, row := range rows {
		if row == nil {
			c.Add(Row{}, "")
		} else {
			c.Add(Row{Values: row}, labels[i])
		}
	}
	return c
}

// classes returns distinct rows, sorted into classes of the given sizes.
func classes(sizes ...int) (rows [][]float64, labels []string) {
	for class, size := range sizes {
		for range size {
			rows, labels = append(rows, []float64{float64(len(rows)), 1}), append(labels, strconv.Itoa(class))
		}
	}
	return rows, labels
}

func TestFaultsAreCountedAndNamed(t *testing.T) {
	rows := [][]float64{{3, 4}, {0, 0}, nil, {math.NaN(), 1}, {3, 4}, {0, 1}, {math.Copysign(0, -1), 1}, {math.Inf(-1), 0}, {0, 0}}
	got := count(Options{}, rows, []string{"a", "a", "a", "b", "b", "", "b", "b", "a"}).Finish()
	want := &Summary{
		Rows: 8, Nulls: 1, Dims: 2, Usable: 2, Sum: 16, Head: []float64{3, 4}, Norms: Norms{0, 2, 5},
		NonFinite: Offenders{3, []int{2, 3, 7}}, Zero: Offenders{2, []int{1, 8}}, Repeats: Offenders{2, []int{4, 6}},
		Labels: map[string]int{"a": 3, "b": 4}, Unlabelled: 1, Index: []int{0, 5}, Variance: []float64{2.25, 2.25},
		Fingerprint: got.Fingerprint, Sketches: got.Sketches, Drawing: Options{Sample: DefaultSample},
	}
	if diff := cmp.Diff(want, got.Summary, sameSketches); diff != "" || !slices.Equal(got.Classes, []string{"a", ""}) {
		t.Errorf("classes %q\n%s", got.Classes, diff)
	}
}

func TestExtremeScalesAreNeitherZeroNorInfinite(t *testing.T) {
	got := count(Options{}, [][]float64{{3e-200, 4e-200}, {3e200, 4e200}}, []string{"", ""}).Finish()
	if got.Usable != 2 || math.Abs(got.Norms.Min/5e-200-1) > 1e-15 || math.Abs(got.Norms.Max/5e200-1) > 1e-15 {
		t.Errorf("%d usable rows, with norms %v", got.Usable, got.Norms)
	}
}

// sent returns a builder as another process would receive it.
func sent(t *rapid.T, c *Builder) *Builder {
	data, err := c.MarshalBinary()
	got := new(Builder)
	if err := errors.Join(err, got.UnmarshalBinary(data)); err != nil {
		t.Fatal(err)
	}
	return got
}

func TestShardsMergeToTheWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		o := Options{Seed: rapid.Uint64().Draw(t, "seed"), Sample: rapid.IntRange(1, 120).Draw(t, "sample")}
		rng := seed.Rand(o.Seed, "rows")
		n, kinds, repeats := rapid.IntRange(1, 400).Draw(t, "n"), rapid.IntRange(1, 8).Draw(t, "classes"), rapid.Bool().Draw(t, "repeats")
		rows, labels := make([][]float64, n), make([]string, n)
		for i := range rows {
			rows[i], labels[i] = []float64{1e6 + rng.NormFloat64(), rng.NormFloat64()}, strconv.Itoa(rng.IntN(kinds))
			switch fault := rng.IntN(20); {
			case fault < 3:
				rows[i] = [][]float64{nil, {0, 0}, {math.Inf(1), 0}}[fault]
			case fault < 8 && repeats:
				earlier := rng.IntN(i + 1)
				rows[i], labels[i] = rows[earlier], labels[earlier]
			}
		}
		merged := sent(t, New(o))
		for from := 0; from < n; {
			to := from + rapid.IntRange(1, n-from).Draw(t, "shard")
			shard := count(o, rows[from:to], labels[from:to])
			if rapid.Bool().Draw(t, "sent") {
				shard = sent(t, shard)
			}
			merged.Merge(shard)
			from = to
		}
		merged.Merge(sent(t, New(o)))
		twice, withdrawn := merged.Settle(), merged.Withdrawal()
		for _, i := range twice {
			withdrawn.Add(Row{Values: rows[i]})
		}
		merged.TakeBack(withdrawn)
		got, want := merged.Finish(), count(o, rows, labels).Finish()
		if want.Sketch != nil && !mat.EqualApprox(got.Sketch, want.Sketch, 1e-8) {
			t.Error("the sketches differ")
		}
		if diff := cmp.Diff(want, got, sameSketches, cmpopts.EquateApprox(1e-9, 1e-9), cmpopts.IgnoreFields(Summary{}, "Sketch")); diff != "" {
			t.Error(diff)
		}
	})
}

func TestSampleIgnoresOrderButFingerprintDoesNot(t *testing.T) {
	rows, labels := classes(700, 300)
	drawn := func(s uint64) (firsts []float64, fingerprint string) {
		got := count(Options{Seed: s, Sample: 100}, rows, labels).Finish()
		return slices.Sorted(slices.Values(mat.Col(nil, 0, got.X()))), got.Fingerprint
	}
	sample, fingerprint := drawn(1)
	if other, same := drawn(2); slices.Equal(sample, other) || same != fingerprint {
		t.Error("the seed must change the sample, and not the fingerprint")
	}
	slices.Reverse(rows)
	slices.Reverse(labels)
	same, reversed := drawn(1)
	if !slices.Equal(sample, same) || reversed == fingerprint {
		t.Error("the order must change the fingerprint, and not the sample")
	}
	labels[0] = "other"
	if _, relabelled := drawn(1); relabelled == reversed {
		t.Error("a label must change the fingerprint")
	}
}

func TestSampleIsStratified(t *testing.T) {
	for _, c := range []struct {
		name        string
		sizes, want []int
		named       []string
	}{
		{"in proportion", []int{6000, 3000, 1000}, []int{240, 120, 40}, nil},
		{"a rare class keeps its floor", []int{4985, 4985, 30}, []int{190, 190, 20}, nil},
		{"a named class gets a tenth", []int{4950, 4950, 100}, []int{180, 180, 40}, []string{"0", "2"}},
		{"everything fits", []int{300, 5}, []int{300, 5}, nil},
	} {
		rows, labels := classes(c.sizes...)
		got := make([]int, len(c.sizes))
		for _, label := range count(Options{Sample: 400, Classes: c.named}, rows, labels).Finish().Classes {
			got[label[0]-'0']++
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: drew %v, want %v", c.name, got, c.want)
		}
	}
}

// Sorted files must be drawn from evenly, whether they have few classes, very many, or one a row.
func TestSampleIsEven(t *testing.T) {
	const n, size, seeds = 4000, 200, 20
	for _, classSize := range []int{n, 400, 5, 1} {
		rows, labels := classes(slices.Repeat([]int{classSize}, n/classSize)...)
		var quarters [4]float64
		for s := range uint64(seeds) {
			for _, row := range count(Options{Seed: s, Sample: size}, rows, labels).Finish().Index {
				quarters[4*row/n]++
			}
		}
		for _, got := range quarters { // five binomial standard deviations; strata only narrow it
			if want := float64(size*seeds) / 4; math.Abs(got-want) > 5*math.Sqrt(want*3/4) {
				t.Errorf("classes of %d: the quarters gave %v", classSize, quarters)
			}
		}
	}
}

// Where every class is large enough but not all fit, the class is what is drawn.
func TestManyClassesAreDrawnWhole(t *testing.T) {
	const total, drawn = 2000, 100
	rows, labels := classes(slices.Repeat([]int{25}, total)...)
	sizes := func(seed uint64) map[string]int {
		sizes := map[string]int{}
		for _, label := range count(Options{Seed: seed}, rows, labels).Finish().Classes {
			sizes[label]++
		}
		return sizes
	}
	got, early := sizes(1), 0.0
	if len(got) != drawn || !maps.Equal(got, sizes(2)) {
		t.Fatalf("drew %v, and with another seed %v", got, sizes(2))
	}
	for label, size := range got {
		if size != classFloor {
			t.Errorf("class %s has %d rows", label, size)
		}
		if slices.Index(labels, label) < len(labels)/2 {
			early++
		}
	}
	if math.Abs(early-drawn/2) > 5*math.Sqrt(drawn/4) { // five binomial standard deviations
		t.Errorf("%g of the classes are from the first half of the file", early)
	}
}

func TestMemoryIsBoundedWhenEveryLabelDiffers(t *testing.T) {
	rows, labels := classes(slices.Repeat([]int{1}, 5000)...)
	if kept := len(count(Options{Sample: 100}, rows, labels).candidates()); kept > 200+20 { // the pool, and a row in each reserve
		t.Errorf("kept %d rows for a sample of 100", kept)
	}
}

func TestSparseAgreesWithDense(t *testing.T) {
	rng := seed.Rand(1, "sparse")
	rows := make([]Row, 50)
	for i := range rows {
		rows[i].SetSparse(30, []Entry{{rng.IntN(30), 1}, {rng.IntN(30), rng.Float64()}, {3, 2}, {3, -2}})
	}
	rows[7], rows[9] = rows[2], Row{Sparse: true, Dims: 30}
	dense := mat.DenseCopyOf(Stack(rows))
	got, errSparse := Of(t.Context(), Table{X: Stack(rows)}, Options{})
	want, errDense := Of(t.Context(), Table{X: dense}, Options{})
	if errSparse != nil || errDense != nil {
		t.Fatal(errSparse, errDense)
	}
	if diff := cmp.Diff(want.Summary, got.Summary, cmpopts.EquateApprox(1e-12, 1e-12), cmpopts.IgnoreFields(Summary{}, "Fingerprint", "Sketches", "Again", "Pick", "copies")); diff != "" {
		t.Error(diff)
	}
	if _, sparse := got.X().(mat.RowNonZeroDoer); !sparse || !mat.Equal(got.X(), want.X()) || got.Usable != 48 {
		t.Errorf("the sample of %d rows is dense, or differs", got.Usable)
	}
	if v := stat.PopVariance(mat.Col(nil, 5, want.X()), nil); math.Abs(got.Variance[5]-v) > 1e-14 {
		t.Errorf("variance %g, want %g", got.Variance[5], v)
	}
}

func ExampleSummary_Locate() {
	s := Summary{Source: Source{Files: []File{{"a.npy", 10}, {"b.npy", 10}}}}
	fmt.Println(s.Locate(9) + ", " + s.Locate(10))
	// Output: 9 of a.npy, 0 of b.npy
}
