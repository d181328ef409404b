package chart

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"example.com/embedverify/checks"
)

// A point has finite coordinates, in the units of the axes.
type point struct {
	x, y, low, high, z float64
	// gap marks a point that follows one that could not be drawn. No line joins it to the last.
	gap   bool
	label string
}

// drawable leaves out NaN, and figures so large that the length of an axis would overflow.
func drawable(v float64) bool { return math.Abs(v) < 1e300 }

func points(s checks.Series, logX bool) []point {
	var pts []point
	gap := true
	for i := range min(len(s.X), len(s.Y)) {
		or := func(column []float64, otherwise float64) float64 {
			if i < len(column) && drawable(column[i]) {
				return column[i]
			}
			return otherwise
		}
		x, y := s.X[i], s.Y[i]
		if logX {
			x = math.Log10(x)
		}
		ok := drawable(x) && drawable(y) && (s.Mark != checks.Cells || drawable(or(s.Z, math.NaN())))
		if ok {
			pts = append(pts, point{x, y, min(y, or(s.Low, y)), max(y, or(s.High, y)), or(s.Z, 0), gap, ""})
			if i < len(s.Labels) {
				pts[len(pts)-1].label = s.Labels[i]
			}
		}
		gap = !ok
	}
	return pts
}

// pitch returns the spacing of a regular grid in each direction, or 1 where it has one line.
func pitch(pts []point) (dx, dy float64) {
	least := func(coordinate func(point) float64) float64 {
		values := make([]float64, len(pts))
		for i, p := range pts {
			values[i] = coordinate(p)
		}
		slices.Sort(values)
		values = slices.Compact(values)
		if len(values) < 2 {
			return 1
		}
		step := math.Inf(1)
		for i, v := range values[1:] {
			step = min(step, v-values[i])
		}
		return step
	}
	return least(func(p point) float64 { return p.x }), least(func(p point) float64 { return p.y })
}

func lineStyle(mark checks.Mark, ink string) string {
	style := `fill="none" stroke-width="2" stroke-linejoin="round" stroke="` + ink + `"`
	if mark == checks.Dashed {
		style += ` stroke-dasharray="6 3"`
	}
	return style
}

func barStyle(ink string) string {
	return fmt.Sprintf(`fill="%[1]s" fill-opacity=".3" stroke="%[1]s" stroke-opacity=".8"`, ink)
}

func (c canvas) series(mark checks.Mark, pts []point, ink string) {
	if len(pts) == 0 {
		return
	}
	switch mark {
	case checks.Cells:
		c.cells(pts)
	case checks.Bars:
		c.bars(pts, ink)
		c.whiskers(pts, ink)
	case checks.Points:
		c.whiskers(pts, ink)
		c.dots(pts, ink)
	default:
		start := 0
		for end := range len(pts) + 1 {
			if end > start && (end == len(pts) || pts[end].gap) {
				c.line(mark, pts[start:end], ink)
				start = end
			}
		}
	}
}

// line joins the points, over a band for their intervals.
func (c canvas) line(mark checks.Mark, pts []point, ink string) {
	var middle, band []string
	for _, p := range pts {
		middle, band = append(middle, c.pixel(p.x, p.y)), append(band, c.pixel(p.x, p.high))
	}
	if slices.ContainsFunc(pts, func(p point) bool { return p.low < p.high }) {
		for _, p := range slices.Backward(pts) {
			band = append(band, c.pixel(p.x, p.low))
		}
		c.add(`<path d="M%sz" fill="%s" fill-opacity=".15"/>`, strings.Join(band, "L"), ink)
	}
	c.add(`<path d="M%s" %s/>`, strings.Join(middle, "L"), lineStyle(mark, ink))
	if len(pts) == 1 || mark == checks.Line && len(pts) <= 16 {
		c.dots(pts, ink)
	}
}

func (c canvas) pixel(x, y float64) string { return fmt.Sprintf("%.1f %.1f", c.x.at(x), c.y.at(y)) }

// dots are strokes of no length with round ends, which takes a third of the bytes of circles.
func (c canvas) dots(pts []point, ink string) {
	size, opacity := 6.0, 1.0
	if len(pts) > 100 {
		size, opacity = 3, 0.7
	}
	var d strings.Builder
	for _, p := range pts {
		d.WriteString("M" + c.pixel(p.x, p.y) + "h.01")
	}
	c.add(`<path d="%s" stroke="%s" stroke-width="%g" stroke-opacity="%g" stroke-linecap="round"/>`, d.String(), ink, size, opacity)
}

func (c canvas) whiskers(pts []point, ink string) {
	var d strings.Builder
	for _, p := range pts {
		if p.low < p.high {
			d.WriteString("M" + c.pixel(p.x, p.low) + "L" + c.pixel(p.x, p.high))
		}
	}
	if d.Len() > 0 {
		c.add(`<path d="%s" stroke="%s" stroke-width="1.5" stroke-opacity=".6"/>`, d.String(), ink)
	}
}

// bars draws a histogram as one outline, so that another can be seen through it.
func (c canvas) bars(pts []point, ink string) {
	dx, _ := pitch(pts)
	var d strings.Builder
	for i, p := range pts {
		if i == 0 || math.Abs(p.x-pts[i-1].x-dx) > dx/2 {
			d.WriteString("M" + c.pixel(p.x-dx/2, 0))
		}
		fmt.Fprintf(&d, "V%.1fH%.1f", c.y.at(p.y), c.x.at(p.x+dx/2))
		if i == len(pts)-1 || math.Abs(pts[i+1].x-p.x-dx) > dx/2 {
			fmt.Fprintf(&d, "V%.1f", c.y.at(0))
		}
	}
	c.add(`<path d="%s" %s/>`, d.String(), barStyle(ink))
}

// shades is the number of levels in a heat map.
const shades = 32

func shade(level int) string {
	mix := func(from, to int) int { return from + (to-from)*level/(shades-1) }
	return fmt.Sprintf("#%02x%02x%02x", mix(0xf7, 0x08), mix(0xfb, 0x30), mix(0xff, 0x6b))
}

// shadeRange leaves out the extreme 2% at each end, so that the diagonal of a
// kernel matrix does not wash out the rest.
func shadeRange(pts []point) (low, high float64) {
	z := make([]float64, len(pts))
	for i, p := range pts {
		z[i] = p.z
	}
	if len(z) == 0 {
		return 0, 0
	}
	slices.Sort(z)
	return z[len(z)/50], z[len(z)-1-len(z)/50]
}

func (c canvas) cells(pts []point) {
	dx, dy := pitch(pts)
	low, high := shadeRange(pts)
	var paths [shades]strings.Builder
	for _, p := range pts {
		level := 0
		if p.z > low {
			level = int(math.Round(min(1, (p.z-low)/(high-low)) * (shades - 1)))
		}
		fmt.Fprintf(&paths[level], "M%sH%.1fV%.1fH%.1fz",
			c.pixel(p.x-dx/2, p.y-dy/2), c.x.at(p.x+dx/2), c.y.at(p.y+dy/2), c.x.at(p.x-dx/2))
	}
	for level := range paths {
		if d := paths[level].String(); d != "" {
			c.add(`<path d="%s" fill="%s" shape-rendering="crispEdges"/>`, d, shade(level))
		}
	}
}
