package drift

import (
	"math"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/testenv"
)

func numbered(n int) []string {
	ids := make([]string, n)
	for i := range ids {
		ids[i] = strconv.Itoa(i)
	}
	return ids
}

func only(id string) []check.Check {
	return slices.DeleteFunc(check.All(), func(c check.Check) bool { return c.ID != id })
}

func TestARepairIsNoDamage(t *testing.T) {
	const n = 100
	sound := &generators.Set{X: testenv.Gaussian(1, n, 40), IDs: numbered(n)}
	for _, factor := range []float64{0, math.NaN()} {
		x := mat.DenseCopyOf(sound.X)
		floats.Scale(factor, x.RawRowView(7))
		broken := &generators.Set{X: x, IDs: sound.IDs}
		for want, in := range map[check.Verdict]check.Input{check.Failed: {Set: broken, Reference: sound}, check.Passed: {Set: sound, Reference: broken}} {
			out, err := check.Run(t.Context(), only("drift/rows"), check.Settings{}, in)
			if err != nil {
				t.Fatal(err)
			}
			if r := out.Results[0]; r.Verdict != want {
				t.Errorf("a row times %g: %s (%s), want %s", factor, r.Verdict, r.Note, want)
			}
		}
	}
}
