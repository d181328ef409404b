package linalg

import "gonum.org/v1/gonum/mat"

// A view is a matrix in someone else's storage: entry (i, j) is
// data[i*down+j*across]. One of the two steps is 1.
type view struct {
	data         []float64
	rows, cols   int
	down, across int
}

func viewOf(m mat.Matrix) view {
	switch m := m.(type) {
	case *mat.Dense:
		raw := m.RawMatrix()
		return view{raw.Data, raw.Rows, raw.Cols, raw.Stride, 1}
	case mat.Transpose:
		return viewOf(m.Matrix).t()
	}
	return viewOf(mat.DenseCopyOf(m))
}

func (v view) t() view { return view{v.data, v.cols, v.rows, v.across, v.down} }

func (v view) at(i, j int) *float64 { return &v.data[i*v.down+j*v.across] }

// block returns rows i to k and columns j to l, the ends left out.
func (v view) block(i, k, j, l int) view {
	return view{v.data[i*v.down+j*v.across:], k - i, l - j, v.down, v.across}
}

// row returns a row of a view whose rows are contiguous.
func (v view) row(i int) []float64 { return v.data[i*v.down:][:v.cols] }

// quarters splits a square view after h rows and columns.
func (v view) quarters(h int) (topLeft, topRight, bottomLeft, bottomRight view) {
	n := v.rows
	return v.block(0, h, 0, h), v.block(0, h, h, n), v.block(h, n, 0, h), v.block(h, n, h, n)
}

// half returns where to split n > 48 so that the first part is whole tiles.
func half(n int) int { return (n/2 + 47) / 48 * 48 }

// pack copies v to dst in panels of width rows. Within a panel the entries go
// column by column, and a short last panel is padded with zeros.
func pack(dst []float64, v view, width int) {
	for first := 0; first < v.rows; first += width {
		panel, height := dst[first*v.cols:][:width*v.cols], min(width, v.rows-first)
		if height < width {
			clear(panel)
		}
		if v.across != 1 {
			for k := range v.cols {
				copy(panel[k*width:], v.data[k*v.across+first:][:height])
			}
			continue
		}
		i := 0
		for ; i+2 <= height; i += 2 {
			upper, lower := v.row(first+i), v.row(first+i+1)
			for k, x := range upper {
				*(*[2]float64)(panel[k*width+i:]) = [2]float64{x, lower[k]}
			}
		}
		if i < height {
			for k, x := range v.row(first + i) {
				panel[k*width+i] = x
			}
		}
	}
}
