package forecast

import "math"

// The parts of a pilot share its codec, but a larger corpus would teach the codec
// anew. The functions here return what that adds to the level.

// added returns the rise in the level when a share of the variance has its own level raised.
func added(share, rise float64) float64 { return math.Log1p(share*math.Expm1(2*rise)) / 2 }

// coarsening is for wider ranges. A range is taken to grow as a power of log rows:
// the power is ½ for normal values, and 1 for exponential tails.
func (p Pilot) coarsening(rows float64) float64 {
	if p.Rounding == 0 {
		return 0
	}
	logLog := func(n float64) float64 { return math.Log(math.Log(max(n, 3))) }
	n := float64(p.Rows)
	power := math.Log(p.Widening) / (logLog(n) - logLog(n/Parts))
	return added(p.Rounding, power*(logLog(rows)-logLog(n)))
}

// mostFitted is the most components, as a share of the rows, whose fit still says something of other rows.
const mostFitted = 0.8

// Overfitted reports whether there are too few rows for the components to bound the recall of more.
func (p Pilot) Overfitted() bool { return float64(p.Components) > mostFitted*float64(p.Rows) }

// unflattering is for components that are fitted on more rows. Fitting m of them on
// n rows leaves 1 − m/n of the degrees of freedom to those rows' residuals, and as the
// largest are taken, the deviation falls by more than the root of that. The power is tuned.
func (p Pilot) unflattering(rows int) float64 {
	const power = 0.75
	flattery := func(n int) float64 {
		if p.Components == 0 {
			return 0
		}
		// Only the rows that were fitted are flattered.
		fitted := float64(min(n, p.Trained))
		return -power * math.Log1p(-min(float64(p.Components)/fitted, mostFitted)) * fitted / float64(n)
	}
	return added(p.Projecting, flattery(p.Rows)-flattery(rows))
}
