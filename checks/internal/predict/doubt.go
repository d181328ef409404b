package predict

import (
	"context"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/internal/check"
	_ "example.com/embedverify/checks/internal/gaussian" // the checks that doubt a pilot
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/kernelml/prep"
)

// doubtPilot warns of a pair that is plainly not what the theory behind the forecasts assumes.
func doubtPilot(ctx context.Context, p *check.Pass, pair *prep.Set) error {
	// The forecasts never expand the kernel, so its shape is no concern of theirs.
	list, err := check.Select(check.All(), []string{"concentration/law", "universality/*", "lssvm/twin"}, []string{"universality/kernel-shape"})
	if err != nil {
		return err
	}
	// The rows go back about their own origin, so that equal lengths still show.
	x := mat.DenseCopyOf(pair.X)
	two := &generators.Set{Name: p.Input.Set.Name, X: x}
	for i, c := range pair.Class {
		floats.Sub(x.RawRowView(i), pair.Origin)
		two.Labels = append(two.Labels, pair.Names[c])
	}
	s := p.Settings
	s.Standardize, s.Normalize = false, false
	s.Gamma = 1 // the forecasts have their own, so lssvm/twin is spared its costly case
	out, err := check.Run(ctx, list, s, check.Input{Set: two})
	if err != nil {
		return err
	}
	var failed []string
	for _, r := range out.Results {
		if r.Verdict == check.Failed {
			failed = append(failed, r.ID)
		}
	}
	if failed != nil {
		p.Warn("the forecasts are less sure than their intervals say, because the rows fail " + strings.Join(failed, ", ") + "; verify data says why")
	}
	return nil
}
