package stats

import "math"

// KS returns the Kolmogorov–Smirnov distance between two sorted samples.
func KS(a, b []float64) float64 {
	var worst float64
	for i, j := 0, 0; i < len(a) && j < len(b); {
		at := min(a[i], b[j])
		for i < len(a) && !(a[i] > at) {
			i++
		}
		for j < len(b) && !(b[j] > at) {
			j++
		}
		worst = max(worst, math.Abs(float64(i)/float64(len(a))-float64(j)/float64(len(b))))
	}
	return worst
}

// KSLaw returns the Kolmogorov–Smirnov distance between a sorted sample and a
// continuous distribution function.
func KSLaw(sorted []float64, cdf func(float64) float64) float64 {
	var worst float64
	n := float64(len(sorted))
	for i, x := range sorted {
		f := cdf(x)
		worst = max(worst, f-float64(i)/n, float64(i+1)/n-f)
	}
	return worst
}

// DKW returns the distance that the distribution function of n independent
// draws exceeds at most 1 time in 100, by the Dvoretzky–Kiefer–Wolfowitz
// inequality: about 1.63/√n.
func DKW(n int) float64 { return math.Sqrt(math.Log(2/0.01) / (2 * float64(n))) }
