package f32

import "math"

// HasNibbles reports whether the processor has a product for [Nibbles]. Without one, [Fixed] serves as well.
func HasNibbles() bool { return hasAVX2 }

// A Grid has 16 even levels in each dimension, from Low up by Gap.
type Grid struct{ Low, Gap []float32 }

// Nibbles holds rows that lie on a grid, as a byte for the level of each value.
// AVX2 multiplies four times as many of them at a time as of float32 values.
type Nibbles struct {
	Rows   int
	grid   Grid
	stride int
	codes  []uint8
}

// NewNibbles returns room for so many rows. Rows may later be lowered, and raised again.
func (g Grid) NewNibbles(rows int) Nibbles {
	stride := roundUp(len(g.Low), 128) + 64 // an odd number of cache lines
	return Nibbles{rows, g, stride, make([]uint8, roundUp(rows, TileRows)*stride)}
}

// Set stores row i, and returns the distance of its levels from the middle of the grid, rounded up.
func (b Nibbles) Set(i int, x []float32) float32 {
	low, gap, dst := b.grid.Low[:len(x)], b.grid.Gap[:len(x)], b.codes[i*b.stride:][:len(x)]
	n, square := whole(len(x)), float32(0)
	if n > 0 {
		square = nibblesAVX2(n, &low[0], &gap[0], &x[0], &dst[0])
	}
	for k := n; k < len(x); k++ {
		dst[k] = uint8(min(max((x[k]-low[k])/gap[k], 0), 15) + 0.5)
		square += (float32(dst[k]) - 7.5) * (float32(dst[k]) - 7.5)
	}
	return float32(math.Sqrt(float64(square)) * (1 + 0x1p-20))
}

// A NibblePanel holds [Lanes] vectors v, each as v·Gap in signed bytes, with a unit and a shift.
type NibblePanel struct {
	values        []int8
	units, shifts [Lanes]float32
	// Errors holds, for each lane, how far its bytes are from v·Gap.
	Errors [Lanes]float32
}

// Pack returns the rows of m as panels, for products with rows of the grid less a centre.
func (g Grid) Pack(m Matrix, centre []float32) []NibblePanel {
	panels := make([]NibblePanel, roundUp(m.Rows, Lanes)/Lanes)
	for i := range m.Rows {
		p, lane, largest := &panels[i/Lanes], i%Lanes, leastNorm
		if lane == 0 {
			p.values = make([]int8, roundUp(m.Cols, 32)*Lanes)
		}
		for k, v := range m.Row(i) {
			largest = max(largest, math.Abs(float64(v)*float64(g.Gap[k])))
		}
		p.units[lane] = float32(largest / 127)
		// With levels l, vᵀ(x − centre) is vᵀ(Low + 7.5·Gap − centre) + (v·Gap)ᵀ(l − 7.5).
		unit := float64(p.units[lane])
		var shift, square, size float64
		for k, v32 := range m.Row(i) {
			v, low, gap := float64(v32), float64(g.Low[k]), float64(g.Gap[k])
			code := math.Round(v * gap / unit)
			p.values[(k/4*Lanes+lane)*4+k%4] = int8(code)
			shift += v*(low+7.5*gap-float64(centre[k])) - 7.5*unit*code
			square += (v*gap - unit*code) * (v*gap - unit*code)
			size += math.Abs(v) * (math.Abs(low) + math.Abs(float64(centre[k])) + 30*gap)
		}
		// The margin covers every rounding to float32, that of the rows onto the grid among them.
		p.shifts[lane], p.Errors[lane] = float32(shift+0x1p-20*size), float32(math.Sqrt(square))
	}
	return panels
}

// Mul writes about vᵀ(x − centre), for row i of b and lane j, to dst[i·Lanes + j]. The true value is at
// most that, plus Errors[j] times what [Nibbles.Set] returned. Dst has room for whole tiles.
func (p *NibblePanel) Mul(dst []float32, b Nibbles) {
	const rows, lanes = 6, 16
	words := roundUp(len(b.grid.Low), 32) / 4
	values := p.values[:4*words*Lanes]
	for j := 0; j < Lanes; j += lanes {
		for i := 0; i < b.Rows; i += rows {
			a, c := b.codes[i*b.stride:][:rows*b.stride], dst[i*Lanes:][:rows*Lanes]
			nibbleProductAVX2(words, &a[0], b.stride/4, &values[4*j], &p.units[j], &p.shifts[j], &c[j])
		}
	}
}
