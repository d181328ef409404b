package queryfit

import (
	"slices"

	"example.com/embedverify/internal/linalg/f32"
)

// Rounding is how far apart two copies of a unit vector may be: bfloat16 moves each by about 0.002.
const Rounding = 0.01

// Distinct lists the first [MaxQueries] unit vectors that repeat no earlier one. A repeat is no new evidence.
func Distinct(units [][]float32) (places []int) {
	for i := 0; i < len(units) && len(places) < MaxQueries; i++ {
		if !slices.ContainsFunc(places, func(k int) bool { return f32.FastSquaredDistance(units[k], units[i]) < Rounding*Rounding }) {
			places = append(places, i)
		}
	}
	return places
}
