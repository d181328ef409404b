package chart

import (
	"fmt"

	"example.com/embedverify/checks"
	"example.com/embedverify/internal/display"
)

// An entry is the place of one series in the legend, which lies above the frame.
type entry struct {
	series, line int
	x            float64
	label        string
}

const swatchWidth = 24

func titleLines(p checks.Plot) []string { return display.Wrap(display.Text(p.Title), 58) }

func headerLines(p checks.Plot) int {
	lines := len(titleLines(p))
	if entries := legend(p); len(entries) > 0 {
		lines += entries[len(entries)-1].line + 1
	}
	return lines
}

func legend(p checks.Plot) []entry {
	var entries []entry
	x, line := float64(left), 0
	for i, s := range p.Series {
		if s.Name == "" && s.Mark != checks.Cells {
			continue
		}
		label := display.Shorten(display.Text(s.Name), 54)
		w := swatchWidth + charWidth*float64(display.Width(label))
		if x > left && x+w > right {
			x, line = left, line+1
		}
		entries = append(entries, entry{i, line, x, label})
		x += w + 16
	}
	return entries
}

// legendEntry draws an entry centred on the height y.
func (c canvas) legendEntry(p checks.Plot, pts []point, e entry, y float64) {
	s := p.Series[e.series]
	switch ink := colour(p, e.series); s.Mark {
	case checks.Cells:
		low, high := shadeRange(pts)
		c.text(e.x+38, y+4, `text-anchor="end"`, fmt.Sprintf("%.2g", low))
		for level := range shades {
			c.add(`<rect x="%.1f" y="%.1f" width="3.5" height="10" fill="%s"/>`, e.x+44+3*float64(level), y-5, shade(level))
		}
		c.text(e.x+50+3*shades, y+4, "", fmt.Sprintf("%.2g  %s", high, display.Shorten(e.label, 32)))
		return
	case checks.Bars:
		c.add(`<rect x="%.1f" y="%.1f" width="18" height="10" %s/>`, e.x, y-5, barStyle(ink))
	case checks.Points:
		c.add(`<circle cx="%.1f" cy="%.1f" r="3.5" fill="%s"/>`, e.x+12, y, ink)
	default:
		c.add(`<path d="M%.1f %.1fh18" %s/>`, e.x, y, lineStyle(s.Mark, ink))
	}
	c.text(e.x+swatchWidth, y+4, "", e.label)
}
