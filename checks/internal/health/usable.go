package health

import (
	"context"
	"fmt"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/dataset/summary"
)

// fewestRows is the fewest rows that say what is usual for a set.
const fewestRows = 50

// usableSummary returns the summary of a set in which some row is finite and not zero.
func usableSummary(ctx context.Context, p *check.Pass) (*summary.Summary, error) {
	set, err := prepared.Counted.Get(ctx, p)
	if err != nil {
		return nil, err
	}
	if set.Summary.Usable == 0 {
		return nil, check.Inapplicable("no row is usable")
	}
	return set.Summary, nil
}

// denseSample returns the sample of a set that has rows enough, and whose rows are not mostly zeros.
func denseSample(ctx context.Context, p *check.Pass) (*generators.Set, error) {
	set, err := prepared.Counted.Get(ctx, p)
	if err != nil {
		return nil, err
	}
	if len(set.Summary.Index) < fewestRows {
		return nil, check.Inapplicable(fmt.Sprintf("needs %d usable rows", fewestRows))
	}
	if x, dense := set.X.(*mat.Dense); !dense || mostlyZeros(x, set.Summary.Dims-set.Summary.Sketches.Dead) {
		return nil, check.Inapplicable("the rows are sparse, and this is for dense ones")
	}
	return set, nil
}

// denseShare of the live columns is more than counts of words fill, and less than features after a ReLU do.
const denseShare = 0.2

// mostlyZeros reports whether rows use under denseShare of the live columns.
func mostlyZeros(x *mat.Dense, live int) bool {
	raw := x.RawMatrix()
	return float64(floats.Count(func(v float64) bool { return v != 0 }, raw.Data)) < denseShare*float64(raw.Rows*live)
}
