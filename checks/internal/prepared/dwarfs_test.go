package prepared

import (
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/testenv"
)

func TestAHugeRowIsLeftOutButAFarClassIsNot(t *testing.T) {
	x := testenv.Gaussian(1, 100, 10)
	for i := range 31 {
		floats.AddConst(1000, x.RawRowView(i))
	}
	set := &generators.Set{X: x, Labels: append(slices.Repeat([]string{"far"}, 30), slices.Repeat([]string{"near"}, 70)...)}
	var kept []int
	_, err := check.Do(t.Context(), "sample", check.Settings{}, check.Input{Set: set}, func(p *check.Pass) error {
		sample, err := Sample.Get(t.Context(), p)
		if err == nil {
			kept = sample.Summary.Index
		}
		return err
	})
	if err != nil || len(kept) != 99 || slices.Contains(kept, 30) {
		t.Errorf("kept the rows %v, error %v", kept, err)
	}
}
