package verifytest_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
	"example.com/embedverify/generators/vecfile"
	"example.com/embedverify/verifytest"
)

// An Example has no *testing.T, so these print what a test would fail with.
var t printer

type printer struct{}

func (printer) Helper()                           {}
func (printer) Context() context.Context          { return context.Background() }
func (printer) Logf(string, ...any)               {}
func (printer) Errorf(format string, args ...any) { fmt.Printf("FAIL "+format+"\n", args...) }
func (printer) Fatalf(format string, args ...any) { panic(fmt.Sprintf(format, args...)) }

// Check a gonum matrix, with a vector in each row.
func Example() {
	rng := rand.New(rand.NewPCG(1, 2))
	x := mat.NewDense(1000, 64, nil)
	x.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, x)

	in := checks.Input{Set: &generators.Set{Name: "my vectors", X: x}}
	r := verifytest.Run(t, in, verifytest.Options{Only: []string{"health/*", "concentration/*"}})
	fmt.Println(r.Verdict())
	// Output: pass
}

// Check a file. The readers take any format that the command does; this one reads standard input.
func Example_file() {
	csv := strings.NewReader("0.1,0.7,0.2\n0.5,0.2,0.1\n0.3,0.3,0.9\n0.8,0.1,0.4\n")
	set, err := vecfile.Load(t.Context(), vecfile.Options{Stdin: csv}, "-")
	if err != nil {
		t.Fatalf("%v", err)
	}
	r := verifytest.Run(t, checks.Input{Set: set}, verifytest.Options{Only: []string{"health/finite"}})
	fmt.Println(r.Results[0].Rows, "rows:", r.Verdict())
	// Output: 4 rows: pass
}

// Add a check of your own. It reports an error and its interval, and the same rule judges it.
func Example_customCheck() {
	unitLength := checks.Check{
		ID:        "health/unit-length",
		Doc:       checks.Doc{Claim: "Every row has length 1."},
		Tolerance: 0.001,
		Run: func(_ context.Context, p *checks.Pass) error {
			x, worst := p.Input.Set.X, 0.0
			rows, _ := x.Dims()
			for i := range rows {
				length := floats.Norm(mat.Row(nil, i, x), 2)
				worst = max(worst, length-1, 1-length)
			}
			p.Report(checks.Finding{Error: worst, Low: worst, High: worst, Advice: fmt.Sprintf("a length is off by %g", worst)})
			return nil
		},
	}
	set := &generators.Set{X: mat.NewDense(2, 2, []float64{0.6, 0.8, 3, 4})}
	verifytest.Run(t, checks.Input{Set: set}, verifytest.Options{Checks: []checks.Check{unitLength}, Only: []string{unitLength.ID}})
	// Output: FAIL health/unit-length: a length is off by 4
}

// Compare vectors with an earlier embedding of the same rows: here, before and after rounding.
func Example_reference() {
	before, err := generators.PaperMixture(600, 64, 1.2).Sample(rand.New(rand.NewPCG(1, 2)))
	if err != nil {
		t.Fatalf("%v", err)
	}

	in := checks.Input{Set: roundToFloat32(before), Reference: before}
	for _, result := range verifytest.Run(t, in, verifytest.Options{Only: []string{"drift/*"}}).Results {
		fmt.Println(result.ID, result.Verdict)
	}
	// Output:
	// drift/accuracy pass
	// drift/distances pass
	// drift/index pass
	// drift/neighbours pass
	// drift/rows pass
	// drift/stale skipped
}

func roundToFloat32(s *generators.Set) *generators.Set {
	var x mat.Dense
	x.Apply(func(_, _ int, v float64) float64 { return float64(float32(v)) }, s.X)
	return &generators.Set{Name: "float32", X: &x, Labels: s.Labels}
}

// Use the generators in a rapid property of your own. In a test, that is
//
//	rapid.Check(t, func(t *rapid.T) { set := generators.GaussianSets().Draw(t, "set"); … })
//
// Here the generator's Example method draws the cases.
func Example_property() {
	for seed := range 5 {
		set := generators.GaussianSets().Example(seed)
		r := verifytest.Run(t, checks.Input{Set: roundToFloat32(set)}, verifytest.Options{Only: []string{"health/finite", "health/duplicates"}})
		fmt.Print(r.Verdict(), ";")
	}
	// Output: pass;pass;pass;pass;pass;
}
