package prove

import (
	"math"

	"example.com/embedverify/internal/stats"
)

// A Figure is a measurement, what a theorem expects of it, and how far apart
// the two may be. The figures of one name are judged together.
type Figure struct {
	name               string
	measured, expected float64
	allowance          float64
	kind               kind
	pooled             bool
	// negative marks a ratio to a negative number, which is too large when it is too low.
	negative bool
	// control names the wrong formula that expected comes from, if it does.
	control string
}

type kind int

const (
	absolute kind = iota
	relative
	bound
)

// Near is the figure that measured is within allowance of expected, on either side.
func Near(name string, measured, expected, allowance float64) Figure {
	return Figure{name: name, measured: measured, expected: expected, allowance: allowance}
}

// Ratio is the figure that measured is within a share of expected, on either
// side. To be sure of rejecting a formula that is off by a share e, allow at
// most e/(2 + e): 0.0243 for 5%, 0.0476 for 10%.
func Ratio(name string, measured, expected, share float64) Figure {
	return Figure{name: name, measured: measured, expected: expected, allowance: share * math.Abs(expected), kind: relative, negative: expected < 0}
}

// Below is the figure that measured does not exceed a positive limit. It cannot
// notice a limit that is too high: for that, add a [Ratio] in a case that attains it.
func Below(name string, measured, limit float64) Figure {
	return Figure{name: name, measured: measured, expected: limit, allowance: limit, kind: bound}
}

// Pooled returns a figure that must hold on average over the cases, not in each.
// Its interval is Student's, so one case's figure should not be far from normal:
// make it a share of many trials, not a single rare event.
//
// Errors of opposite sign would cancel, so the pool is also split by the numbers
// in its cases, and fails if any part does.
func (f Figure) Pooled() Figure {
	f.pooled = true
	return f
}

// Control returns the same measurement set against a wrong formula, which must
// be rejected. It is reported as a result of the given name, and costs no
// simulation of its own. Return it beside f.
func (f Figure) Control(name string, wrong float64) Figure {
	f.control, f.expected = name, wrong
	if f.kind == bound {
		f.allowance = wrong
	}
	return f
}

// Climb returns the figure that two sizes of a case point to in the limit, if
// the bias of the large one is that of the small one divided by fall. This is
// Richardson's extrapolation: with a bias of order 1/p, and p four times as
// large, fall is 4. A wrong formula errs alike at both sizes, and its error stays.
// Both figures are of one kind and have one allowance, as a share for a [Ratio].
func Climb(fall float64, small, large Figure) Figure {
	large.measured += (large.used() - small.used()) / (fall - 1) * large.unit()
	return large
}

// used returns the share of its allowance that the figure takes, with its sign.
func (f Figure) used() float64 {
	if f.kind == bound {
		return f.measured / f.allowance
	}
	return (f.measured - f.expected) / f.unit()
}

// unit returns the allowance, with the sign of what a ratio expects. A wrong factor
// then errs one way in every case, and cannot cancel in a pool of both signs.
func (f Figure) unit() float64 {
	if f.negative {
		return -f.allowance
	}
	return f.allowance
}

// size returns how much of the allowance a signed share counts for.
func (k kind) size(used float64) float64 {
	if k == bound {
		return max(0, used)
	}
	return math.Abs(used)
}

// sizes is size for an interval.
func (k kind) sizes(used stats.Estimate) stats.Estimate {
	if k == bound {
		return used.Clip(0, math.Inf(1))
	}
	return used.Abs()
}
