package drift

import (
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/internal/causes"
	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/generators"
	"example.com/embedverify/generators/sample"
	"example.com/embedverify/internal/kernelml/moments"
	"example.com/embedverify/internal/stats/seed"
	"example.com/embedverify/internal/testenv"
)

// newRowsOf judges the rows of x that follow some earlier ones.
func newRowsOf(t *testing.T, x *mat.Dense, earlier int, s check.Settings) (*check.Outcome, *check.Session) {
	t.Helper()
	n, p := x.Dims()
	ids := numbered(n)
	in := check.Input{Set: &generators.Set{X: x, IDs: ids}, Reference: &generators.Set{X: x.Slice(0, earlier, 0, p), IDs: ids[:earlier]}}
	session := check.NewSession(only("drift/new-rows"), s, in)
	out, err := session.Run(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return out, session
}

func TestSomeNewRowsOfACentredCorpusAreFromAnotherModel(t *testing.T) {
	const earlier, p = 1000, 100
	s, err := sample.Load()
	if err != nil {
		t.Fatal(err)
	}
	centred, _ := moments.Centred(mat.DenseCopyOf(s.GloVe.X), nil, 0)
	rng := seed.Rand(1, "order")
	order := rng.Perm(1200)
	noise := func(row []float64) {
		deviation := floats.Norm(row, 2) / 10
		for j := range row {
			row[j] = deviation * rng.NormFloat64()
		}
	}
	for _, c := range []struct {
		added, foreign int
		change         func(row []float64)
		cause          string
	}{
		{200, 0, nil, ""},
		{15, 0, nil, ""},
		{200, 2, slices.Reverse[[]float64], ""},
		{200, 60, slices.Reverse[[]float64], "other-space"},
		{200, 60, noise, "other-space"},
		{15, 15, slices.Reverse[[]float64], "other-space"},
	} {
		x := mat.NewDense(earlier+c.added, p, nil)
		for i := range earlier + c.added {
			if x.SetRow(i, centred.RawRowView(order[i])); i >= earlier && i < earlier+c.foreign {
				c.change(x.RawRowView(i))
			}
		}
		for _, size := range []int{0, 800} { // The smaller sample lacks some of the new rows, which are then read again.
			out, session := newRowsOf(t, x, earlier, check.Settings{Sample: size})
			want := map[bool]check.Verdict{true: check.Passed, false: check.Failed}[c.cause == ""]
			if r := out.Results[0]; r.Verdict != want || len(out.Warnings) > 0 {
				t.Fatalf("%d of %d: %s (%s), want %s; warnings %q", c.foreign, c.added, r.Verdict, r.Note, want, out.Warnings)
			}
			if c.cause == "" {
				continue
			}
			d, err := causes.Diagnose(t.Context(), session, []string{"drift/new-rows"})
			if err != nil || len(d.Causes) != 1 || d.Causes[0].Cause != c.cause {
				t.Fatalf("%d of %d: the causes are %v (error %v), want %s", c.foreign, c.added, d.Causes, err, c.cause)
			}
			right, wrong := 0, 0
			for bad := range d.BadRows {
				if bad.Row >= earlier && bad.Row < earlier+c.foreign {
					right++
				} else {
					wrong++
				}
			}
			if 10*right < 9*c.foreign || 4*wrong > c.foreign {
				t.Errorf("%d of %d: %d are listed, with %d sound rows", c.foreign, c.added, right, wrong)
			}
		}
	}
}

func TestNewRowsWhoseModelCannotBeToldAreNotPassedInSilence(t *testing.T) {
	const earlier, p = 600, 96
	white, shaped := testenv.Gaussian(1, earlier+60, p), testenv.Gaussian(1, earlier+60, p)
	for i := range earlier {
		floats.Scale(4, shaped.RawRowView(i)[:p/3])
	}
	for i := range 60 {
		floats.AddScaled(shaped.RawRowView(earlier+i), 1, white.RawRowView(0))
	}
	for name, x := range map[string]*mat.Dense{
		"a whitened corpus": white, "a topic that is a mean and noise": shaped, "four rows": mat.DenseCopyOf(shaped.Slice(0, earlier+4, 0, p)),
	} {
		out, _ := newRowsOf(t, x, earlier, check.Settings{})
		if out.Results[0].Verdict != check.Passed || len(out.Warnings) != 1 || !strings.Contains(out.Warnings[0], "another model") {
			t.Errorf("%s: %s, with the warnings %q", name, out.Results[0].Verdict, out.Warnings)
		}
	}
}
