package forecast

import (
	"math"

	"gonum.org/v1/gonum/integrate/quad"
	"gonum.org/v1/gonum/stat/distuv"
)

// A search wants the best k of so many rows, and takes the best found by a codec.
type search struct {
	rows     float64
	k, found int
}

// recall returns the recall if exact scores Z are standard normal, and coded ones
// are Z + νE for an independent standard normal E, with ν = exp(level):
//
//	P(Z + νE > t | Z > z), where k rows are expected over z, and found over t.
func (s search) recall(level float64) float64 {
	if float64(s.found) >= s.rows {
		return 1
	}
	normal, nu, share := distuv.UnitNormal, math.Exp(level), float64(s.k)/s.rows
	z, t := -normal.Quantile(share), -normal.Quantile(float64(s.found)/s.rows)*math.Hypot(1, nu)
	// Past the first bound no row is lost, and past the second there is none.
	end := min(t+7*nu, math.Sqrt(z*z+40))
	if end <= z {
		return 1
	}
	lost := 0.0
	for i, node := range nodes {
		x := z + node*(end-z)
		lost += weights[i] * (end - z) * normal.Prob(x) * normal.CDF((t-x)/nu)
	}
	return max(0, 1-lost/share)
}

// These are the Gauss–Legendre rule on [0, 1].
var nodes, weights = func() (x, w [32]float64) {
	quad.Legendre{}.FixedLocations(x[:], w[:], 0, 1)
	return x, w
}()

// At the least level nothing is lost, and at the greatest the codec is no better than chance.
const leastLevel, greatestLevel = -14.0, 4.0

// level inverts recall.
func (s search) level(recall float64) float64 {
	low, high := leastLevel, greatestLevel
	for high-low > 1e-4 {
		if middle := (low + high) / 2; s.recall(middle) > recall {
			low = middle
		} else {
			high = middle
		}
	}
	return (low + high) / 2
}

// steepness returns how fast recall falls with the level.
func (s search) steepness(level float64) float64 {
	const step = 0.1
	return max((s.recall(level-step)-s.recall(level+step))/(2*step), 1e-9)
}
