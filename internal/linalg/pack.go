package linalg

import "example.com/embedverify/internal/linalg/f32"

// pack copies v to dst in panels of width rows, which is even. Within a panel
// the entries go column by column, and a short last panel is padded with zeros.
func pack(dst []float64, v view, width int) {
	size, full := width*v.cols, v.rows/width
	dst = dst[:(v.rows+width-1)/width*size]
	clear(dst[full*size:])
	if v.across != 1 {
		packColumns(dst, v, width)
		return
	}
	for first := 0; first < v.rows; first += width {
		panel, height := dst[first*v.cols:][:size], min(width, v.rows-first)
		for i := 0; i < height; {
			count, done := 1, 0 // rows, and columns of them
			if n := whole(v.cols); n > 0 && height >= 4 {
				i = min(i, height-4) // the last four may overlap those before
				count, done = 4, n
				interleaveAVX2(n, v.at(first+i, 0), v.down, &panel[i], width)
			}
			for end := i + count; i < end; i++ {
				for k, x := range v.row(first + i)[done:] {
					panel[(done+k)*width+i] = x
				}
			}
		}
	}
}

// packColumns packs a view whose columns are contiguous.
func packColumns(dst []float64, v view, width int) {
	done := 0 // rows
	if panels := v.rows / width; hasAVX2 && panels > 0 {
		done = panels * width
		for k := range v.cols {
			dealAVX2(panels, width, v.at(0, k), &dst[k*width], width*v.cols, 4*v.across)
		}
	}
	for first := done; first < v.rows; first += width {
		for k := range v.cols {
			copy(dst[first*v.cols+k*width:], v.data[k*v.across+first:][:min(width, v.rows-first)])
		}
	}
}

// fillPanel sets the first lanes of a panel to the rows of m.
func fillPanel(panel f32.Panel, m f32.Matrix) {
	panel = panel[:m.Cols*f32.Lanes]
	for i := 0; i < m.Rows; {
		count, done := 1, 0 // rows, and columns of them
		if n := whole(m.Cols); n > 0 && i+8 <= m.Rows {
			count, done = 8, n
			interleaveSingleAVX2(n, &m.Row(i)[0], m.Stride, &panel[i])
		}
		for end := i + count; i < end; i++ {
			for k, x := range m.Row(i)[done:] {
				panel[(done+k)*f32.Lanes+i] = x
			}
		}
	}
}
