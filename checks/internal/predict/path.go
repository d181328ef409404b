package predict

import (
	"context"
	"fmt"
	"math"

	"example.com/embedverify/internal/kernelml/pilot"
)

// A ridgePath holds the pilot's fits under one kernel, on a grid of
// penalties. Each costs a factorisation, so it is made when first needed, and
// every classifier is placed between two of them. The grid is fixed, so a
// forecast does not depend on which others are asked for.
type ridgePath struct {
	rows      pilotRows
	bandwidth float64
	kernel    *pilot.Kernel
	rungs     map[int]*ridgeRung
}

const (
	// Rung k has rungStep^k times the features' variance as its penalty.
	rungStep = 4
	// Below this rung, a millionth, rounding decides the fit.
	lowestRung = -10
	// Once the penalty is this share of Mκ, the pilot is all but interpolated,
	// and no smaller penalty brings κ down.
	interpolated = 0.03
)

func (p *ridgePath) rung(ctx context.Context, k int) (*ridgeRung, error) {
	if err := ctx.Err(); err != nil || p.rungs[k] != nil {
		return p.rungs[k], err
	}
	penalty := p.kernel.Variance * math.Pow(rungStep, float64(k))
	fit, err := p.kernel.Fit(penalty)
	if err != nil {
		return nil, fmt.Errorf("fitting the pilot at bandwidth %g: %w", p.bandwidth, err)
	}
	p.rungs[k] = newRung(p.rows, fit)
	return p.rungs[k], nil
}

// A ridgePlace is a point on the path, a fraction of the way in log κ from one rung to the next.
type ridgePlace struct {
	from, to *ridgeRung
	fraction float64
	// beyond is set if the classifier's κ is smaller than any that the pilot has.
	// The place is then the end of the path.
	beyond bool
}

// place finds where the pilot has the κ of a classifier with size rows and the given γ.
func (p *ridgePath) place(ctx context.Context, size int, gamma float64) (ridgePlace, error) {
	rows, want := float64(len(p.rows.Rows)), float64(size)/gamma
	units := p.rows.units(size)
	// The penalty is about M/γ for a large classifier, and about Mκ ≤ (M/n)(n/γ + variance) for a small one.
	guess := rows / gamma / p.kernel.Variance
	if float64(size) < rows {
		guess += (rows/float64(size) - 1) / rungStep
	}
	k := max(lowestRung, int(math.Ceil(math.Log(max(guess, 1.0/16))/math.Log(rungStep))))
	from, err := p.rung(ctx, k)
	if err != nil {
		return ridgePlace{}, err
	}
	step := 1
	if from.Equivalent(units) > want {
		step = -1
	}
	for {
		if step < 0 && (k == lowestRung || from.Penalty < interpolated*from.Rows*from.Kappa()) {
			return ridgePlace{from: from, to: from, beyond: float64(size) > rows}, nil
		}
		k += step
		to, err := p.rung(ctx, k)
		if err != nil {
			return ridgePlace{}, err
		}
		if a, b := from.Equivalent(units), to.Equivalent(units); (a > want) != (b > want) {
			growth := to.Kappa() / from.Kappa() // κ is nearly linear in the penalty
			return ridgePlace{from: from, to: to, fraction: math.Log1p((want-a)/(b-a)*(growth-1)) / math.Log(growth)}, nil
		}
		from = to
	}
}

// linear and geometric interpolate between a metric's values at the two rungs.
func (p ridgePlace) linear(from, to float64) float64 { return from + p.fraction*(to-from) }

func (p ridgePlace) geometric(from, to float64) float64 {
	return math.Pow(from, 1-p.fraction) * math.Pow(to, p.fraction)
}
