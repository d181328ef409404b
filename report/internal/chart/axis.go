package chart

import (
	"math"
	"strconv"
	"strings"

	"example.com/embedverify/checks"
)

// An axis maps the values from low to high onto the pixels from from to to.
// On a logarithmic axis, values are logarithms to base 10.
type axis struct {
	low, high, from, to float64
	log                 bool
}

func (a axis) at(v float64) float64 { return a.from + (v-a.low)/(a.high-a.low)*(a.to-a.from) }

func (a *axis) cover(low, high float64) { a.low, a.high = min(a.low, low), max(a.high, high) }

// widen gives the axis a length, and a margin at each end that is not zero.
func (a *axis) widen(margin float64) {
	if a.low > a.high {
		a.low, a.high = 0, 1
	}
	if size := max(math.Abs(a.low), math.Abs(a.high)); a.high-a.low <= 1e-12*size || size < 1e-300 {
		a.cover(a.low-max(size, 1)/2, a.high+max(size, 1)/2)
	}
	margin *= a.high - a.low
	if a.low != 0 || a.log {
		a.low -= margin
	}
	a.high += margin
}

// axes returns axes that hold every mark.
func axes(p checks.Plot, series [][]point) (x, y axis) {
	x = axis{low: math.Inf(1), high: math.Inf(-1), log: p.LogX}
	y = axis{low: math.Inf(1), high: math.Inf(-1)}
	xMargin, yMargin := 0.02, 0.05
	for i, pts := range series {
		var dx, dy float64
		switch p.Series[i].Mark {
		case checks.Bars:
			dx, _ = pitch(pts)
			y.cover(0, 0)
		case checks.Cells:
			dx, dy = pitch(pts)
			xMargin, yMargin = 0, 0
		}
		for _, pt := range pts {
			x.cover(pt.x-dx/2, pt.x+dx/2)
			y.cover(pt.low-dy/2, pt.high+dy/2)
		}
	}
	x.widen(xMargin)
	y.widen(yMargin)
	return x, y
}

type tick struct {
	value float64
	label string
}

// ticks returns about five round values.
func (a axis) ticks() []tick {
	if !a.log {
		return linearTicks(a.low, a.high)
	}
	var ticks []tick
	decades := a.high - a.low
	if decades < 0.8 {
		for _, t := range linearTicks(math.Pow(10, a.low), math.Pow(10, a.high)) {
			ticks = append(ticks, tick{math.Log10(t.value), t.label})
		}
		return ticks
	}
	multiples := []float64{1, 2, 5}
	if decades > 3 {
		multiples = multiples[:1]
	}
	for e := math.Floor(a.low); e <= a.high; e += math.Ceil(decades / 8) {
		for _, m := range multiples {
			if v := e + math.Log10(m); v >= a.low && v <= a.high {
				ticks = append(ticks, tick{v, label(m*math.Pow(10, e), 6)})
			}
		}
	}
	return ticks
}

func linearTicks(low, high float64) []tick {
	rough := (high - low) / 7
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, m := range []float64{1, 2, 5, 10} {
		if m*step >= rough {
			step *= m
			break
		}
	}
	var ticks []tick
	for i := range 9 {
		if v := (math.Ceil(low/step) + float64(i)) * step; v <= high {
			ticks = append(ticks, tick{v, label(v, 13)})
		}
	}
	return ticks
}

// label shows v without the rounding error of the arithmetic that made it.
func label(v float64, digits int) string {
	v, _ = strconv.ParseFloat(strconv.FormatFloat(v, 'g', digits, 64), 64) // It is a number.
	return strings.NewReplacer("e-0", "e−", "e+0", "e", "e+", "e", "-", "−").Replace(strconv.FormatFloat(v, 'g', -1, 64))
}
