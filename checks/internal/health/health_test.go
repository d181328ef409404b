package health

import (
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/dataset/summary"
	"example.com/embedverify/internal/stats/seed"
)

// healthyRows returns Gaussian rows whose variances fall as 1/j, about a mean that is far from 0.
func healthyRows(s uint64, n, p int) *mat.Dense {
	rng, x := seed.Rand(s, "healthy"), mat.NewDense(n, p, nil)
	x.Apply(func(_, j int, _ float64) float64 { return 5 + rng.NormFloat64()/math.Sqrt(float64(j+1)) }, x)
	return x
}

func runHealth(t *testing.T, set *generators.Set, s check.Settings) *check.Outcome {
	t.Helper()
	list, err := check.Select(check.All(), []string{"health/*"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	out, err := check.Run(t.Context(), list, s, check.Input{Set: set})
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// Each fault lies in rows that the sample mostly misses, and must fail the checks that are meant for it and no other.
func TestHealthSeesEveryRow(t *testing.T) {
	const n, p = 3000, 40
	setRows := func(x *mat.Dense, from int, row []float64) {
		for i := from; i < n; i++ {
			x.SetRow(i, row)
		}
	}
	repeat := func(x *mat.Dense, rows int) {
		for i := range rows {
			x.SetRow(n-1-i, x.RawRowView(i))
		}
	}
	for _, c := range []struct {
		name, note string
		fails      []string
		damage     func(*mat.Dense)
	}{
		{"sound", "", nil, func(*mat.Dense) {}},
		{"one NaN", "1 of 3000 rows (counting from 0, row 2999)", []string{"health/finite"}, func(x *mat.Dense) { x.Set(n-1, 3, math.NaN()) }},
		{"1% zero", "", nil, func(x *mat.Dense) { setRows(x, n-30, make([]float64, p)) }},
		{"over 1% zero", "row 2969, 2970, 2971, 2972, 2973, …", []string{"health/zero-rows"},
			func(x *mat.Dense) { setRows(x, n-31, make([]float64, p)) }},
		{"5% repeats", "", nil, func(x *mat.Dense) { repeat(x, 150) }},
		{"over 5% repeats", "151 of 3000", []string{"health/duplicates"}, func(x *mat.Dense) { repeat(x, 151) }},
		{"a rogue dimension", "dimension 7 holds 100%", []string{"health/collapse"}, func(x *mat.Dense) {
			for i := range n {
				x.Set(i, 7, 200*(x.At(i, 7)-5))
			}
		}},
		{"1% one vector", "", nil, func(x *mat.Dense) { setRows(x, n-29, x.RawRowView(0)) }},
		{"over 1% one vector", "31 of 3000", []string{"health/one-vector"}, func(x *mat.Dense) { setRows(x, n-30, x.RawRowView(0)) }},
		{"100 huge rows", "100 of 3000", []string{"health/lengths"}, func(x *mat.Dense) {
			for i := range 100 {
				for j := range p {
					x.Set(30*i, j, 1e6*(x.At(30*i, j)-5))
				}
			}
		}},
		{"one huge row", "the longest row", []string{"health/collapse", "health/lengths"}, func(x *mat.Dense) { floats.Scale(1e4, x.RawRowView(n-1)) }},
		{"one vector", "the same vector", []string{"health/collapse", "health/duplicates", "health/near-copies", "health/one-vector"}, func(x *mat.Dense) { setRows(x, 0, x.RawRowView(0)) }},
	} {
		x := healthyRows(1, n, p)
		c.damage(x)
		var failed []string
		var notes string
		for _, r := range runHealth(t, &generators.Set{X: x}, check.Settings{Sample: 50}).Results {
			if r.Verdict != check.Passed && r.Verdict != check.Skipped {
				notes += r.Note
				failed = append(failed, r.ID+strings.TrimPrefix(string(r.Verdict), string(check.Failed)))
			}
		}
		if !slices.Equal(failed, c.fails) || !strings.Contains(notes, c.note) {
			t.Errorf("%s: %v did not pass (%s), want %v to fail (%s)", c.name, failed, notes, c.fails, c.note)
		}
	}
}

func TestHealthWithNoUsableRow(t *testing.T) {
	var got []string
	for _, r := range runHealth(t, &generators.Set{X: mat.NewDense(3, 1, []float64{math.NaN(), 0, 0})}, check.Settings{}).Results {
		if r.Verdict != check.Skipped {
			got = append(got, r.ID+" "+string(r.Verdict))
		}
	}
	if want := []string{"health/duplicates pass", "health/finite fail", "health/zero-rows fail"}; !slices.Equal(got, want) {
		t.Errorf("the checks that ran gave %v, want %v", got, want)
	}
}

// The interval must cover the metric that gonum's covariance of all the rows gives, by each of the three routes.
func TestEffectiveDimensionCoversTheExactFigure(t *testing.T) {
	const seeds, n, p = 20, 1500, 30
	for _, route := range []struct {
		name   string
		sample int
		sparse bool
	}{{"all rows", n, false}, {"sketch", 50, false}, {"sparse sample", 300, true}} {
		misses := 0
		for s := range uint64(seeds) {
			x := healthyRows(s, n, p)
			var c mat.SymDense
			stat.CovarianceMatrix(&c, x, nil)
			want := math.Pow(mat.Trace(&c)/mat.Norm(&c, 2), 2)
			set := &generators.Set{X: x}
			if route.sparse {
				set.X = asSparseRows(x)
			}
			got := runHealth(t, set, check.Settings{Seed: s, Sample: route.sample}).Measures[0]
			if route.sample == n && math.Abs(got.Value/want-1) > 1e-10 || *got.High > 2**got.Low {
				t.Errorf("%s: %g [%g, %g], want %g", route.name, got.Value, *got.Low, *got.High, want)
			}
			if want < *got.Low || want > *got.High {
				misses++
			}
		}
		if misses > 2 { // a 99% interval misses 3 times in 20 with probability 0.001
			t.Errorf("%s: missed %d times in %d", route.name, misses, seeds)
		}
	}
}

func asSparseRows(x *mat.Dense) mat.Matrix {
	n, p := x.Dims()
	rows := make([]summary.Row, n)
	for i := range rows {
		var entries []summary.Entry
		for j, v := range x.RawRowView(i) {
			entries = append(entries, summary.Entry{Column: j, Value: v})
		}
		rows[i].SetSparse(p, entries)
	}
	return summary.Stack(rows)
}

func TestTheSummaryOfASampleKeepsTheFilesCounts(t *testing.T) {
	x := healthyRows(1, 500, 4)
	x.Set(0, 0, math.Inf(1))
	loaded, err := prepared.Summarize(t.Context(), &generators.Set{Name: "x", X: x}, check.Settings{Sample: 100})
	if err != nil {
		t.Fatal(err)
	}
	again, errAgain := prepared.Summarize(t.Context(), loaded, check.Settings{Sample: 30})
	direct, errDirect := prepared.Summarize(t.Context(), &generators.Set{X: x}, check.Settings{Sample: 30})
	if errAgain != nil || errDirect != nil {
		t.Fatal(errAgain, errDirect)
	}
	if !mat.Equal(again.X, direct.X) || !slices.Equal(again.Summary.Index, direct.Summary.Index) || len(loaded.Summary.Index) != 100 {
		t.Errorf("drew rows %v, want %v", again.Summary.Index, direct.Summary.Index)
	}
	warnings := strings.Join(runHealth(t, loaded, check.Settings{Sample: 30}).Warnings, "\n")
	if strings.Contains(warnings, "sampled") || !strings.Contains(warnings, "1 of 500 rows are left out") {
		t.Errorf("the warnings are %q", warnings)
	}
}
