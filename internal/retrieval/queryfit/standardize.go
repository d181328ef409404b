package queryfit

import (
	"math"

	"example.com/embedverify/internal/linalg/f32"
)

// shrinkage is the share of the mean variance that is added to each column's, so that rare and dead ones are not blown up.
const shrinkage = 0.1

// standardized returns a corpus whose columns are given mean 0 and about one variance, and then
// its rows unit norm. A few large axes, or a few rows far from the mean, would otherwise decide every score.
func standardized(rows [][]float32) Corpus {
	dims := len(rows[0])
	mean, scale, total := make([]float64, dims), make([]float64, dims), 0.0
	for _, x := range rows {
		for j, v := range x {
			mean[j], scale[j] = mean[j]+float64(v), scale[j]+float64(v)*float64(v)
		}
	}
	for j := range mean {
		mean[j] /= float64(len(rows))
		scale[j] = max(scale[j]/float64(len(rows))-mean[j]*mean[j], 0)
		total += scale[j]
	}
	for j := range scale {
		scale[j] = 1 / math.Sqrt(scale[j]+shrinkage*total/float64(dims)+0x1p-60)
	}
	scaled, scale32 := make([][]float32, len(rows)), make([]float32, dims)
	f32.Narrow(scale32, scale, 1)
	for i, x := range rows {
		scaled[i] = make([]float32, dims)
		for j, v := range x {
			scaled[i][j] = float32((float64(v) - mean[j]) * scale[j])
		}
		if norm := f32.Norm(scaled[i]); norm > 0 {
			f32.Scale(scaled[i], scaled[i], float32(1/norm))
		}
	}
	c := NewCorpus(scaled)
	c.scale = scale32
	return c
}
