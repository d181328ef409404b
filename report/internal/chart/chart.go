// Package chart draws plots as SVG. It needs no fonts or image libraries, which
// keeps them out of the tests of those who use the checks: gonum/plot would add
// 9 MB and eight modules to each.
//
// Text and lines take the current colour, so that a plot suits a light or a dark page.
package chart

import (
	"fmt"
	"html"
	"slices"
	"strings"

	"example.com/embedverify/checks"
	"example.com/embedverify/internal/display"
)

// The layout of one plot, in pixels.
const (
	width, frameHeight = 480, 220
	left, right        = 58, width - 16
	lineHeight         = 17
	// charWidth is a generous mean for the 12-pixel text. A viewer chooses the font.
	charWidth = 7
)

const textStyle = `font-family="system-ui, Helvetica, Arial, sans-serif" font-size="12" fill="currentColor"`

// Inline returns a plot as an element for an HTML page.
func Inline(p checks.Plot) string {
	c, height := draw(p, headerLines(p))
	return fmt.Sprintf(`<svg class="plot" role="img" aria-label="%s" viewBox="0 0 %d %.0f" %s>%s</svg>`,
		escape(p.Title), width, height, textStyle, c.String())
}

// Sheet returns an SVG file that holds the plots side by side, in pairs if
// their number is even, and otherwise in threes.
func Sheet(plots []checks.Plot) string {
	columns := min(max(len(plots), 1), 3)
	if len(plots)%2 == 0 {
		columns = 2
	}
	header := 0
	for _, p := range plots {
		header = max(header, headerLines(p))
	}
	const margin = 12
	var body strings.Builder
	total := 2.0 * margin
	for i, p := range plots {
		c, height := draw(p, header)
		top := margin + float64(i/columns)*(height+margin)
		fmt.Fprintf(&body, "<g transform=\"translate(%d %.0f)\">\n%s</g>\n", margin+i%columns*width, top, c.String())
		total = top + height + margin
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%.0[2]f" viewBox="0 0 %[1]d %.0[2]f" color="#1f2328" %[3]s>
<rect width="100%%" height="100%%" fill="#fff"/>
%[4]s</svg>
`, columns*width+2*margin, total, textStyle, body.String())
}

// A canvas collects the elements of one plot.
type canvas struct {
	*strings.Builder
	x, y axis
}

// draw draws a plot below the given number of header lines, and returns its height.
func draw(p checks.Plot, header int) (canvas, float64) {
	top := float64(header*lineHeight + 12)
	bottom := top + frameHeight
	series := make([][]point, len(p.Series))
	for i, s := range p.Series {
		series[i] = points(s, p.LogX)
	}
	c := canvas{Builder: &strings.Builder{}}
	c.x, c.y = axes(p, series)
	c.x.from, c.x.to, c.y.from, c.y.to = left, right, bottom, top

	title := titleLines(p)
	for i, line := range title {
		c.text(left, float64(13+i*lineHeight), `font-weight="600"`, line)
	}
	for _, e := range legend(p) {
		c.legendEntry(p, series[e.series], e, float64(9+(len(title)+e.line)*lineHeight))
	}
	c.frame(p, top, bottom)
	// Areas go under lines, whatever the order of the series.
	for _, area := range []bool{true, false} {
		for i, s := range p.Series {
			if area == (s.Mark == checks.Bars || s.Mark == checks.Cells) {
				c.series(s.Mark, series[i], colour(p, i))
			}
		}
	}
	c.labels(slices.Concat(series...))
	return c, bottom + 42
}

func (c canvas) frame(p checks.Plot, top, bottom float64) {
	for _, t := range c.y.ticks() {
		c.add(`<path d="M%d %.1fH%d" stroke="currentColor" stroke-opacity=".1"/>`, left, c.y.at(t.value), right)
		c.text(left-6, c.y.at(t.value)+4, `text-anchor="end" font-size="11" opacity=".75"`, t.label)
	}
	for _, t := range c.x.ticks() {
		c.add(`<path d="M%.1f %.1fv4" stroke="currentColor" stroke-opacity=".5"/>`, c.x.at(t.value), bottom)
		c.text(c.x.at(t.value), bottom+17, `text-anchor="middle" font-size="11" opacity=".75"`, t.label)
	}
	c.add(`<path d="M%d %.1fH%d" stroke="currentColor" stroke-opacity=".5"/>`, left, bottom, right)
	c.text((left+right)/2, bottom+35, `text-anchor="middle"`, display.Shorten(display.Text(p.XLabel), 66))
	c.text(-(top+bottom)/2, 13, `text-anchor="middle" transform="rotate(-90)"`, display.Shorten(display.Text(p.YLabel), 42))
}

func (c canvas) add(format string, args ...any) { fmt.Fprintf(c, format+"\n", args...) }

func (c canvas) text(x, y float64, attributes, s string) {
	c.add(`<text x="%.1f" y="%.1f" %s>%s</text>`, x, y, attributes, escape(s))
}

func escape(s string) string { return html.EscapeString(display.Text(s)) }

// colour returns one of Okabe and Ito's colours, which colour-blind readers can tell
// apart. A series named "a, predicted" or "a, frontier" takes the colour of one named "a" before it.
func colour(p checks.Plot, series int) string {
	var leaders []checks.Series
	at := 0
	for _, s := range p.Series[:series+1] {
		at = slices.IndexFunc(leaders, func(l checks.Series) bool {
			return l.Mark != s.Mark && (s.Name == l.Name+", predicted" || s.Name == l.Name+", frontier")
		})
		if at < 0 {
			at, leaders = len(leaders), append(leaders, s)
		}
	}
	palette := []string{"#1380c4", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#8a8a8a", "#8e6bd0"}
	return palette[at%len(palette)]
}
