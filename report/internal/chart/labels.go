package chart

import (
	"image"
	"slices"

	"example.com/embedverify/internal/display"
)

// labels names the points that have a name, each in the first free place beside it. One that has none is left out.
func (c canvas) labels(pts []point) {
	if !slices.ContainsFunc(pts, func(p point) bool { return p.label != "" }) {
		return
	}
	const height, glyph, apart = 12, 6, 5 // pixels
	pixel := func(p point) image.Point { return image.Pt(int(c.x.at(p.x)), int(c.y.at(p.y))) }
	var taken []image.Rectangle
	for _, p := range pts {
		taken = append(taken, image.Rect(-3, -3, 3, 3).Add(pixel(p)))
	}
	for _, p := range pts {
		if p.label == "" {
			continue
		}
		label := display.Shorten(display.Text(p.label), 24)
		w := glyph * display.Width(label)
		for _, corner := range []image.Point{{apart, 2}, {-w - apart, -height - 2}, {-w / 2, apart}, {-w, apart}, {apart, -height}, {-w - apart, -height / 2}} {
			box := image.Rect(0, 0, w, height).Add(pixel(p).Add(corner))
			if box.Min.X >= left && box.Max.X <= width && !slices.ContainsFunc(taken, box.Overlaps) {
				c.text(float64(box.Min.X+w/2), float64(box.Max.Y-2), `font-size="10" text-anchor="middle"`, label)
				taken = append(taken, box)
				break
			}
		}
	}
}
