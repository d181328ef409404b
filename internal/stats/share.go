package stats

import "gonum.org/v1/gonum/mathext"

// SampledShare returns count/n, for n items drawn from a population. If they
// are all of it, the share is exact. Otherwise it has the 99% interval of
// Clopper and Pearson, which holds for the rarest events too.
func SampledShare(count, n, population int) Estimate {
	k, rest := float64(count), float64(n-count)
	e := Around(k/float64(max(n, 1)), 0)
	if n < population && count > 0 {
		e.Low = mathext.InvRegIncBeta(k, rest+1, 0.005)
	}
	if n < population && count < n {
		e.High = exactHigh(k, rest)
	}
	return e
}

// exactHigh returns the upper limit of Clopper and Pearson for so many items of a kind, and so many others.
func exactHigh(count, rest float64) float64 { return mathext.InvRegIncBeta(count+1, rest, 0.995) }
