package dtype

import "math"

// Evidence gathers what rows of raw bytes say for and against their being float32.
// Rows that are zero or NaN say nothing, and a minority may be garbage: those are
// faults for the health checks to find.
type Evidence struct {
	// Values counts the words that were seen and are neither zero nor NaN.
	Values     int
	rows, wild int
	// high counts each exponent, and low what it would be in the word's lower half.
	high, low [256]int
	// odd counts the values at odd places, and dense those at even places that use their lower 29 bits.
	odd, dense int
}

// Add takes note of a row.
func (e *Evidence) Add(b []byte) {
	before, wild := e.Values, false
	for j := range len(b) / 4 {
		word := little.Uint32(b[4*j:])
		exponent := uint8(word >> 23)
		if word<<1 == 0 || exponent == math.MaxUint8 {
			continue
		}
		e.Values++
		e.high[exponent]++
		e.low[uint8(word>>7)]++
		if j%2 == 1 {
			e.odd++
		} else if word<<3 != 0 {
			e.dense++
		}
		// No embedding holds 2⁴⁰, and a first word below 2⁻¹²⁶ is a count in front of the values.
		wild = wild || exponent > bias+40 || j == 0 && exponent == 0
	}
	if e.Values > before {
		e.rows++
	}
	if wild {
		e.wild++
	}
}

const bias = 127

// Doubt says what else the bytes look like, or is "" if they are plainly float32.
func (e *Evidence) Doubt() string {
	if e.Values == 0 {
		return ""
	}
	median, echoes := e.quantile(0.5), 0
	for _, n := range e.low[max(1, median-8):min(255, median+8)] {
		echoes += n
	}
	switch {
	case e.odd > 0 && e.dense == 0:
		// A float32 that was widened, or a round number, leaves the low 29 bits of a float64 empty.
		return "float64"
	case 2*e.wild > e.rows:
		return "float64, integers or something else"
	case e.quantile(0.75)-e.quantile(0.25) > 6, median < bias-24:
		// The middle half of a Gaussian's magnitudes spans 2 octaves. Read as a
		// float32, a float16 has its exponent multiplied by 8, and spans 15.
		return "float16 or integers"
	case 10*echoes > 7*e.Values:
		// The lower half of a float32 is noise, which falls this near the median 6% of the time.
		return "bfloat16 or float16"
	}
	return ""
}

func (e *Evidence) quantile(q float64) int {
	below := 0
	for exponent, n := range e.high {
		if below += n; float64(below) > q*float64(e.Values) {
			return exponent
		}
	}
	return len(e.high) - 1
}
