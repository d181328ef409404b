package f32

import "math"

// Centroids holds an even number of points, each as −‖c‖²/2 followed by its values.
type Centroids struct {
	Dims int
	Data []float32
}

// NewCentroids returns an even count of centroids, all at the origin.
func NewCentroids(count, dims int) Centroids {
	return Centroids{dims, make([]float32, count*(dims+1))}
}

// Count returns how many centroids there are.
func (c Centroids) Count() int { return len(c.Data) / (c.Dims + 1) }

// At returns centroid i, which only [Centroids.Set] may change.
func (c Centroids) At(i int) []float32 { return c.Data[i*(c.Dims+1)+1:][:c.Dims] }

// Set moves centroid i to x.
func (c Centroids) Set(i int, x []float32) {
	copy(c.At(i), x)
	c.Data[i*(c.Dims+1)] = float32(-Dot(x, x) / 2)
}

// Nearest writes the number of the centroid that is nearest to each lane, or the first of several.
// It compares xᵀc − ‖c‖²/2 in float32, so the points should be centred.
func (p Panel) Nearest(best *[Lanes]int32, c Centroids) { fastest.nearest(p, best, c) }

func nearestPortable(p Panel, best *[Lanes]int32, c Centroids) {
	*best = [Lanes]int32{}
	for j := 0; j < Lanes; j += 4 {
		none := float32(math.Inf(-1))
		highest := [4]float32{none, none, none, none}
		for i := range c.Count() {
			s0 := c.Data[i*(c.Dims+1)]
			s1, s2, s3 := s0, s0, s0
			for k, x := range c.At(i) {
				y := (*[4]float32)(p[k*Lanes+j:])
				s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
			}
			for lane, score := range [4]float32{s0, s1, s2, s3} {
				if score > highest[lane] {
					highest[lane], best[j+lane] = score, int32(i)
				}
			}
		}
	}
}
