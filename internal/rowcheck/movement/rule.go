package movement

import (
	"math"

	"example.com/embedverify/internal/dataset/sketch"
)

// A Rule gives the squared distance that each row may move.
type Rule struct {
	// Scale is how many times as long the rows have become.
	Scale float64
	// Tau is the median squared distance between the earlier rows.
	// Like every distance here, it is in units of their median norm.
	Tau float64
	// Coarsened says that the values now lie on a grid too coarse to pass for rounding.
	Coarsened bool

	// Directions says that rows are compared as if each had norm 1.
	Directions bool
	// Codes says that the rows are a few whole numbers, as signs are. Only a row that still is may flip some.
	Codes bool
	// Unit is the median norm of the earlier rows.
	Unit float64
	// A row may move by the largest of: Relative times its squared norm, PerValue
	// times the number of its values, and Absolute.
	Relative, PerValue, Absolute float64
}

func square(x float64) float64 { return x * x }

// before and after return the norms of an earlier and a present row, on one scale.
func (r *Rule) before(e *sketch.Entry) float64 { return r.length(e.Norm / r.Unit) }
func (r *Rule) after(e *sketch.Entry) float64  { return r.length(e.Norm / r.Scale / r.Unit) }

func (r *Rule) length(x float64) float64 {
	if r.Directions && x > 0 {
		return 1
	}
	return min(x, 1e150) // so that its square is finite
}

// Gap estimates the squared distance from an earlier row to a present one. It is NaN if either is not finite.
func (r *Rule) Gap(now, was *sketch.Entry) float64 {
	return sketch.Gap(now, was, r.after(now), r.before(was))
}

// Allowed returns the largest Gap that is no move.
func (r *Rule) Allowed(now, was *sketch.Entry) float64 {
	grid := r.PerValue * float64(max(now.Filled, was.Filled))
	if peak := now.Largest(); r.Codes && math.Abs(peak-math.Round(peak)) > now.Norm/math.MaxUint16 {
		grid = 0
	}
	if r.Directions && was.FiniteNonZero() {
		grid /= square(was.Norm / r.Unit) // a short row is turned further by the same rounding
	}
	return max(r.Relative*square(r.before(was)), grid, r.Absolute)
}

// AllowedDistance returns the largest change of direction, as 2 − 2·cosine, that is no move for a row that keeps its norm.
func (r *Rule) AllowedDistance(now, was *sketch.Entry) float64 {
	return r.Allowed(now, was) / square(r.before(was))
}

// HasMoved reports whether a row is further from an earlier, finite one than rounding explains.
func (r *Rule) HasMoved(now, was *sketch.Entry) bool {
	return !(r.Gap(now, was) <= r.Allowed(now, was))
}

// Stretch returns how many times as long a row has become, Scale aside.
func (r *Rule) Stretch(now, was *sketch.Entry) float64 { return now.Norm / r.Scale / was.Norm }

// FreeDistance returns the change of direction that is no move for any row.
func (r *Rule) FreeDistance() float64 { return r.Relative }
