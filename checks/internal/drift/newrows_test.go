package drift

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/internal/causes"
	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/testenv"
)

func TestNewRowsAreHeldToTheHabitsOfTheOthers(t *testing.T) {
	const n, p, earlier = 460, 128, 400
	sound, ids := testenv.Gaussian(1, n, p), numbered(n)
	for i := range n {
		floats.AddConst(1, sound.RawRowView(i))
	}
	before := &generators.Set{X: sound.Slice(0, earlier, 0, p), IDs: ids[:earlier]}
	list := only("drift/new-rows")
	for _, c := range []struct {
		name   string
		rows   int
		change func(row []float64)
		want   check.Verdict
		cause  string
	}{
		{"the same subject", n, func([]float64) {}, check.Passed, ""},
		{"another subject", n, func(row []float64) { floats.AddConst(-2, row[:p/4]) }, check.Passed, ""},
		{"none", earlier, nil, check.Passed, ""},
		{"two odd rows", earlier + 2, func(row []float64) { floats.Scale(10, row) }, check.Passed, ""},
		{"three", earlier + 3, func(row []float64) { floats.Scale(10, row) }, check.Failed, "lengths"},
		{"longer", n, func(row []float64) { floats.Scale(10, row) }, check.Failed, "lengths"},
		{"some barely out of range", n, func(row []float64) { floats.Scale(3.7, row) }, check.Failed, "lengths"},
		{"normalised", n, func(row []float64) { floats.Scale(1/floats.Norm(row, 2), row) }, check.Failed, "lengths"},
		{"padded", n, func(row []float64) { clear(row[p/2:]) }, check.Failed, "dead-dims"},
		{"one row of zeros", earlier + 1, func(row []float64) { clear(row) }, check.Failed, "zero-rows"},
		{"one vector", n, func(row []float64) { copy(row, sound.RawRowView(n-1)) }, check.Failed, "one-vector"},
		{"random", n, func(row []float64) { floats.AddConst(-1, row) }, check.Failed, "strays"},
		{"another model", n, func(row []float64) { floats.Scale(-1, row[:p/2]) }, check.Failed, "other-space"},
	} {
		x := mat.DenseCopyOf(sound.Slice(0, c.rows, 0, p))
		for i := earlier; i < c.rows; i++ {
			c.change(x.RawRowView(i))
		}
		in := check.Input{Set: &generators.Set{X: x, IDs: ids[:c.rows]}, Reference: before}
		session := check.NewSession(list, check.Settings{}, in)
		out, err := session.Run(t.Context())
		if err != nil {
			t.Fatal(err)
		}
		if r := out.Results[0]; r.Verdict != c.want {
			t.Errorf("%s: %s (%s), want %s", c.name, r.Verdict, r.Note, c.want)
		}
		if c.cause == "" {
			continue
		}
		d, err := causes.Diagnose(t.Context(), session, []string{list[0].ID})
		if err != nil || len(d.Causes) != 1 || d.Causes[0].Cause != c.cause {
			t.Fatalf("%s: the causes are %v (error %v), want %s", c.name, d.Causes, err, c.cause)
		}
		if listed := slices.Collect(d.BadRows); 10*len(listed) < 9*(c.rows-earlier) || listed[0].Row < earlier {
			t.Errorf("%s: %d rows are listed, from row %d on", c.name, len(listed), listed[0].Row)
		}
	}
}

func TestAnotherModelShowsAmongRowsThatLieInNoCone(t *testing.T) {
	const n, p, earlier = 1060, 96, 1000
	for _, c := range []struct {
		name   string
		change func(row []float64)
		want   check.Verdict
	}{
		{"the same subject", func([]float64) {}, check.Passed},
		{"another subject", func(row []float64) { floats.AddConst(0.5, row) }, check.Passed},
		{"another model", slices.Reverse[[]float64], check.Failed},
	} {
		scales := testenv.Gaussian(2, 8, p) // The rows vary most in eight directions.
		x, ids := testenv.Gaussian(1, n, p), numbered(n)
		var along mat.Dense
		along.Mul(testenv.Gaussian(3, n, 8), scales)
		along.Scale(0.4, &along)
		x.Add(x, &along)
		for i := earlier; i < n; i++ {
			c.change(x.RawRowView(i))
		}
		in := check.Input{Set: &generators.Set{X: x, IDs: ids}, Reference: &generators.Set{X: x.Slice(0, earlier, 0, p), IDs: ids[:earlier]}}
		for _, sample := range []int{0, 200} { // The smaller holds too few of the new rows, which are then read again.
			out, err := check.Run(t.Context(), only("drift/new-rows"), check.Settings{Sample: sample}, in)
			if err != nil || out.Results[0].Verdict != c.want {
				t.Errorf("%s, in a sample of %d: %+v (error %v)", c.name, sample, out, err)
			}
		}
	}
}
