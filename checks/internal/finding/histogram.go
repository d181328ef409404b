package finding

import "example.com/embedverify/checks/internal/check"

const histogramBins = 40

// Histogram returns the density of values between low and high.
func Histogram(name string, mark check.Mark, values []float64, low, high float64) check.Series {
	return Density(name, mark, low, high, func(x float64) float64 {
		below := 0
		for _, v := range values {
			if v <= x {
				below++
			}
		}
		return float64(below) / float64(len(values))
	})
}

// Density returns the density of a distribution function between low and high.
func Density(name string, mark check.Mark, low, high float64, cdf func(float64) float64) check.Series {
	s := check.Series{Name: name, Mark: mark}
	if !(high > low) {
		low, high = low-0.5, low+0.5
	}
	step, below := (high-low)/histogramBins, cdf(low)
	for b := range histogramBins {
		next := cdf(low + float64(b+1)*step)
		s.X, s.Y = append(s.X, low+(float64(b)+0.5)*step), append(s.Y, (next-below)/step)
		below = next
	}
	return s
}
