package drift

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/stats/seed"
)

// driftSource returns two classes that differ along the last of 24 axes.
func driftSource(rng *rand.Rand, n int) *generators.Set {
	x, labels := mat.NewDense(n, 24, nil), make([]string, n)
	x.Apply(func(_, j int, _ float64) float64 { return rng.NormFloat64() * (1.5 - float64(j)/24) }, x)
	for i := range n {
		labels[i] = strconv.Itoa(i % 2)
		x.Set(i, 23, x.At(i, 23)+2*float64(i%2)-1)
	}
	return &generators.Set{Name: "old", X: x, Labels: labels}
}

func driftMap(s *generators.Set, f func(i, j int, v float64) float64) *generators.Set {
	var x mat.Dense
	x.Apply(f, s.X)
	return &generators.Set{Name: "new", X: &x, Labels: s.Labels}
}

func driftRotate(rng *rand.Rand, s *generators.Set) *generators.Set {
	_, p := s.X.Dims()
	q := mat.NewDense(p, p, nil)
	q.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, q)
	var qr mat.QR
	qr.Factorize(q)
	qr.QTo(q)
	return &generators.Set{Name: "new", X: linalg.Mul(s.X, q), Labels: s.Labels}
}

// driftRun returns the results of drift/accuracy, distances, index and neighbours, in that order.
func driftRun(t *testing.T, before, after *generators.Set) []check.Result {
	t.Helper()
	out, err := driftOutcome(t, before, after, check.Settings{Tolerances: map[string]float64{driftIndexID: 0.1}})
	if err != nil {
		t.Fatal(err)
	}
	return out.Results
}

func driftOutcome(t *testing.T, before, after *generators.Set, s check.Settings) (*check.Outcome, error) {
	list := slices.DeleteFunc(check.All(), func(c check.Check) bool { return c.Needs != check.NeedsReference })
	return check.Run(t.Context(), list, s, check.Input{Set: after, Reference: before})
}

func TestDriftVerdicts(t *testing.T) {
	rng := seed.Rand(1, t.Name())
	old := driftSource(rng, 600)
	changed := func(f func(i, j int, v float64) float64) *generators.Set { return driftMap(old, f) }
	for _, c := range []struct {
		name string
		set  *generators.Set
		want string // a pattern for accuracy, distances, index, neighbours
	}{
		{"unchanged", old, "pass pass pass pass"},
		{"int8 codes", changed(func(_, _ int, v float64) float64 { return math.Round(20 * v) }), "pass pass pass pass"},
		{"rotated", driftRotate(rng, old), "pass pass fail pass"},
		{"shifted", changed(func(_, _ int, v float64) float64 { return v + 3 }), "pass pass fail pass"},
		{"noise", changed(func(_, _ int, v float64) float64 { return v + 2*rng.NormFloat64() }), "fail fail fail fail"},
		{"8 dimensions", &generators.Set{X: old.X.(*mat.Dense).Slice(0, 600, 0, 8)}, "fail fail fail fail"},
		{"all zero", changed(func(_, _ int, _ float64) float64 { return 0 }), "fail fail skipped fail"},
		{"a third overwritten", changed(func(i, j int, _ float64) float64 { return old.X.At(max(i, 200), j) }), "fail fail .* fail"},
	} {
		var got []string
		for _, r := range driftRun(t, old, c.set) {
			got = append(got, string(r.Verdict))
		}
		if got := strings.Join(got, " "); !regexp.MustCompile("^" + c.want + "$").MatchString(got) {
			t.Errorf("%s: got %s, want %s", c.name, got, c.want)
		}
	}
}

func TestDriftIgnoresSimilarities(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		rng := seed.Rand(rapid.Uint64().Draw(rt, "seed"), "drift")
		old := driftSource(rng, rapid.IntRange(driftMinRows, 70).Draw(rt, "rows"))
		scale := math.Pow(10, rapid.Float64Range(-30, 30).Draw(rt, "log scale"))
		shift := rapid.Float64Range(-1e3, 1e3).Draw(rt, "shift")
		moved := driftMap(driftRotate(rng, old), func(_, _ int, v float64) float64 { return scale * (v + shift) })
		for _, r := range driftRun(t, old, moved) {
			if r.ID != driftIndexID && *r.Error > 1e-6 {
				rt.Errorf("%s: error %g", r.ID, *r.Error)
			}
		}
	})
}

// Stretching one of two axes by √3 multiplies the squared distance at angle θ
// by 2 + cos 2θ, and θ is uniform, so δ = cos(0.025π)/2.
func TestDriftDistortionOfAStretch(t *testing.T) {
	rng := seed.Rand(1, t.Name())
	old := driftMap(&generators.Set{X: mat.NewDense(400, 2, nil)}, func(_, _ int, _ float64) float64 { return rng.NormFloat64() })
	r := driftRun(t, old, driftMap(old, func(_, j int, v float64) float64 { return v * math.Sqrt(float64(1+2*j)) }))[1]
	if want := math.Cos(driftTail*math.Pi) / 2; math.Abs(*r.Error-want) > 1e-3 {
		t.Errorf("δ = %g, want %g", *r.Error, want)
	}
}

func TestDriftIntervalsCover(t *testing.T) {
	const sets = 100
	var runs [][]check.Result
	for i := range sets {
		rng := seed.Rand(1, t.Name(), i)
		old := driftSource(rng, 200)
		runs = append(runs, driftRun(t, old, driftMap(old, func(_, _ int, v float64) float64 { return v + 0.6*rng.NormFloat64() })))
	}
	for k, first := range runs[0] {
		var errs []float64
		for _, run := range runs {
			errs = append(errs, *run[k].Error)
		}
		truth, missed := stat.Mean(errs, nil), 0
		for _, run := range runs {
			if truth < *run[k].Low || truth > *run[k].High {
				missed++
			}
		}
		// A true 99% interval misses more than 5 times in 100 with probability 0.0005.
		if missed > 5 {
			t.Errorf("%s: %d of %d intervals miss %g", first.ID, missed, sets, truth)
		}
	}
}

func TestDriftOfSparseRowsIsThatOfDenseOnes(t *testing.T) {
	rng := seed.Rand(1, t.Name())
	old := driftMap(&generators.Set{X: mat.NewDense(80, 300, nil), Labels: driftSource(rng, 80).Labels},
		func(_, _ int, _ float64) float64 { return max(0, rng.NormFloat64()-1) })
	noisy := driftMap(old, func(_, _ int, v float64) float64 { return v * rng.ExpFloat64() })
	sparse := func(s *generators.Set) *generators.Set {
		view := stackedRows{}
		for i := range 80 {
			view.from, view.row = append(view.from, s.X), append(view.row, i)
		}
		return &generators.Set{Name: s.Name, X: view, Labels: s.Labels}
	}
	if diff := cmp.Diff(driftRun(t, old, noisy), driftRun(t, sparse(old), sparse(noisy)), cmpopts.EquateApprox(0, 1e-6)); diff != "" {
		t.Error(diff)
	}
}

func TestDriftChoosesRows(t *testing.T) {
	old := driftSource(seed.Rand(1, t.Name()), 100)
	x := old.X.(*mat.Dense)
	x.SetRow(1, make([]float64, 24))
	x.SetRow(2, x.RawRowView(3))
	set := driftMap(old, func(_, _ int, v float64) float64 { return v })
	x.Set(4, 0, math.Inf(1))
	set.X.(*mat.Dense).Set(5, 0, math.NaN())
	for _, r := range driftRun(t, old, set) {
		if r.Rows != 96 {
			t.Errorf("%s compared %d rows, want 96", r.ID, r.Rows)
		}
	}
	if out, err := driftOutcome(t, old, set, check.Settings{Sample: 60}); err != nil || out.Results[1].Rows != 60 {
		t.Errorf("with a sample of 60: %+v, %v", out, err)
	}
	few := &generators.Set{X: x.Slice(0, 30, 0, 24)}
	for _, r := range driftRun(t, few, few) {
		if r.Verdict != check.Skipped {
			t.Errorf("%s on 30 rows: %s", r.ID, r.Verdict)
		}
	}
	if _, err := driftOutcome(t, few, set, check.Settings{}); err == nil || !strings.Contains(err.Error(), "100 rows, but the reference") {
		t.Errorf("unequal row counts: %v", err)
	}
}

func TestATurnedSpaceFailsUnlessTheModelIsNew(t *testing.T) {
	rng := seed.Rand(1, t.Name())
	old := driftSource(rng, 200)
	turned := driftRotate(rng, old)
	for newModel, want := range map[bool]int{false: 1, true: 0} {
		out, err := driftOutcome(t, old, turned, check.Settings{NewModel: newModel})
		if err != nil {
			t.Fatal(err)
		}
		failed := slices.DeleteFunc(out.Results, func(r check.Result) bool { return r.Verdict != check.Failed })
		if len(failed) != want || want > 0 && failed[0].ID != driftIndexID || !strings.Contains(out.Measures[0].Note, "cannot share") {
			t.Errorf("a new model is %v: %+v fail, and the measures are %+v", newModel, failed, out.Measures)
		}
	}
	out, err := driftOutcome(t, old, driftMap(old, func(_, _ int, v float64) float64 { return 7 * v }), check.Settings{})
	if err != nil || len(out.Warnings) != 0 || !strings.Contains(out.Measures[0].Note, "by cosine only: the new vectors are 7 times") {
		t.Errorf("scaled: %+v, %v", out, err)
	}
}

func TestDriftIsNotJudgedOnTheRowsThatSurvive(t *testing.T) {
	old := driftSource(seed.Rand(1, t.Name()), 200)
	set := driftMap(old, func(i, _ int, v float64) float64 { return v / float64(i%2) })
	for _, r := range driftRun(t, old, set) {
		if r.Verdict != check.Skipped || !strings.Contains(r.Note, "100 of 200") {
			t.Errorf("%s, with half of the rows infinite: %s, %q", r.ID, r.Verdict, r.Note)
		}
	}
}
