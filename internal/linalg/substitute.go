package linalg

import "sync"

var triangleBuffers, stripBuffers sync.Pool

// substitute does b = T⁻¹b for a small triangle. It packs a strip of b's columns once, and
// solves it in place, a tile of rows at a time: it takes off what the solved rows
// account for, and multiplies by the inverse of the block on T's diagonal.
func (k kernel) substitute(t, b view, shape triangle) {
	n, packed := t.rows, take(&triangleBuffers, substituted*substituted)
	defer triangleBuffers.Put(packed)
	k.packTriangle(*packed, t, shape)
	strips := (b.cols + blockRows - 1) / blockRows
	spread(strips, n*n*b.cols/2, func(piece int) {
		buffer := take(&stripBuffers, substituted*blockRows+maxTile)
		defer stripBuffers.Put(buffer)
		part := b.block(0, n, piece*blockRows, min(b.cols, (piece+1)*blockRows))
		if shape == upper { // rows of zeros at the bottom stay so
			part.rows = min(n, part.cols+part.below)
		}
		if part.rows > 0 {
			k.substituteStrip(*packed, n, part, *buffer, shape)
		}
	})
}

// substituteStrip solves b in the buffer, for the first b.rows rows of a packed triangle of n.
func (k kernel) substituteStrip(packed []float64, n int, b view, buffer []float64, shape triangle) {
	pack(buffer, b.t(), k.cols)
	solved, steps := buffer[len(buffer)-maxTile:], (b.rows+k.rows-1)/k.rows
	for step := range steps {
		i := step * k.rows
		from, to := 0, i
		if shape == upper {
			i = (steps - 1 - step) * k.rows
			from, to = min(b.rows, i+k.rows), b.rows
		}
		t, height := packed[i*n:], min(k.rows, b.rows-i)
		for j := 0; j < b.cols; j += k.cols {
			panel := buffer[j*b.rows:]
			rows := panel[i*k.cols:]
			if from < to { // below a short tile, this adds zeros
				k.tile(to-from, -1, t[from*k.rows:], panel[from*k.cols:], rows, k.cols, false)
			}
			k.tile(height, 1, t[i*k.rows:], rows, solved, k.cols, true)
			copy(rows, solved[:height*k.cols])
			b.block(i, i+height, j, min(b.cols, j+k.cols)).set(solved, k.cols)
		}
	}
}

// packTriangle packs t, with the inverses of the blocks on its diagonal in their place.
func (k kernel) packTriangle(dst []float64, t view, shape triangle) {
	n, entries := t.rows, make([]float64, k.rows*k.rows)
	pack(dst, t, k.rows)
	for first := 0; first < n; first += k.rows {
		size := min(k.rows, n-first)
		source, inverse := t.block(first, first+size, first, first+size), dense(entries, size, size, size)
		if shape == upper {
			source = source.t()
		}
		clear(entries)
		for i := range size {
			for j := range i + 1 {
				*inverse.at(i, j) = *source.at(i, j)
			}
			if shape == unitLower {
				*inverse.at(i, i) = 1
			}
		}
		if invertLower(inverse); shape == upper {
			inverse = inverse.t()
		}
		pack(dst[first*n+first*k.rows:], inverse, k.rows)
	}
}

// set copies rows, which are a stride apart, into v.
func (v view) set(rows []float64, stride int) {
	for i := range v.rows {
		row := rows[i*stride:][:v.cols]
		if v.across == 1 {
			copy(v.row(i), row)
			continue
		}
		for j, x := range row {
			v.data[i+j*v.across] = x
		}
	}
}
