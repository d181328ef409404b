package errorlaw

import "math"

// cells is how many steps the integral over a neighbour's coded score takes, and
// reach how many deviations they cover on each side of the list's likely end.
const cells, reach = 16, 2.8

// recall returns the expected share of the k best rows that are among the best
// found, once each score has an error of the given deviation.
//
// A neighbour whose score comes out at y stays if fewer than found others exceed
// y. Their number is a sum of independent terms, and is taken to be normal. Copies
// of a row share one error, so each stays only behind those before it.
func (f *field) recall(noise float64, k, found int) float64 {
	switch {
	case float64(found) >= f.rows || noise == 0:
		return 1
	case math.IsInf(noise, 1):
		return float64(found) / f.rows
	}
	end := f.end(noise, float64(found))
	var heights [cells]float64
	var rivals [cells]count
	for c := range cells {
		heights[c] = end + noise*reach*(2*(float64(c)+0.5)/cells-1)
		rivals[c] = f.above(heights[c], noise)
	}
	lost, left := 0.0, k
	for _, own := range f.points {
		// The first cell is open below, and a score above the last one is safe.
		copies, under := min(left, int(own.rows)), 0.0
		for c, y := range heights {
			top, others := normal((y-own.score)/noise+reach/cells), rivals[c].without(own.above(y, noise))
			for before := range copies {
				lost += (top - under) * (1 - others.atMost(found-1-before))
			}
			under = top
		}
		if left -= copies; left == 0 {
			break
		}
	}
	return 1 - lost/float64(k)
}

// end returns the height that the given number of rows is expected to exceed.
func (f *field) end(noise, rows float64) float64 {
	low, high := f.points[len(f.points)-1].score, f.points[0].score
	passed := 0.0
	for _, p := range f.points {
		if passed += p.rows; passed >= rows {
			low = p.score
			break
		}
	}
	// The search ends well within one cell, or when float64 has no more bits to halve.
	const below, finest, mostSteps = 5, 1.0 / cells, 60
	low, high = low-below*noise, high+far*noise
	for step := 0; step < mostSteps && high-low > finest*noise; step++ {
		if middle := (low + high) / 2; f.above(middle, noise).mean > rows {
			low = middle
		} else {
			high = middle
		}
	}
	return (low + high) / 2
}

// A count is the mean and variance of a number of rows.
type count struct{ mean, variance float64 }

func (c count) without(part count) count {
	return count{c.mean - part.mean, max(0, c.variance-part.variance)}
}

func (c count) atMost(n int) float64 {
	return normal((float64(n) + 0.5 - c.mean) / math.Sqrt(c.variance+1e-12))
}

// above returns how many rows score over y once the error is added.
func (f *field) above(y, noise float64) (all count) {
	for _, p := range f.points {
		if p.score < y-far*noise {
			break
		}
		c := p.above(y, noise)
		all.mean, all.variance = all.mean+c.mean, all.variance+c.variance
	}
	return all
}

func (p point) above(y, noise float64) count {
	chance := normal((p.score - y) / noise)
	return count{p.rows * chance, p.rows * p.together * chance * (1 - chance)}
}

// far is how many deviations put Φ within 1e-9 of 0 or 1.
const far = 6

// normal is Φ, read off a table to three digits even in the tails. The exact
// function would take longer than the search.
func normal(z float64) float64 {
	switch {
	case z >= far:
		return 1
	case z > -far:
		at := (z + far) * tableSteps
		i := int(at)
		return normalTable[i] + (at-float64(i))*(normalTable[i+1]-normalTable[i])
	}
	return 0
}

const tableSteps = 128 // to a deviation

var normalTable = func() (table [2*far*tableSteps + 2]float64) {
	for i := range table {
		table[i] = math.Erfc((far-float64(i)/tableSteps)/math.Sqrt2) / 2
	}
	return table
}()
