package f32

import "math"

// Under AVX2, a product of bytes is summed in 16 bits over a group of values: the even or the odd pairs of a chunk.
const chunk, group = 64, 32

// A byteRange limits the magnitude of a code, and the norm of a group of them.
type byteRange struct{ largest, norm float64 }

// anyBytes serves where the sums have 32 bits.
var anyBytes = byteRange{127, math.Inf(1)}

// CoarsePays reports whether this processor bounds a product of so many columns in much less time than it computes one.
func CoarsePays(cols int) bool { return hasAVX2 && cols >= 2*chunk }

// Coarse holds the rows of a [Fixed] rounded further, to bytes. AVX2 multiplies twice as many of
// them at a time, which bounds a product from above to 2% or 3% of the product of the two norms.
type Coarse struct {
	rows, chunks, stride int
	// codes have 128 added.
	codes  []uint8
	scales []scale
}

// A scale says what a row's codes stand for. Step is the value of a code and margin the row's share
// of a product's error, both in fixed point, and unit is that of the fixed point.
type scale struct{ step, margin, unit float32 }

// NewCoarse returns room for so many rows.
func NewCoarse(rows, cols int) *Coarse {
	stride, room := roundUp(cols, 128)+64, roundUp(rows, TileRows) // an odd number of cache lines
	return &Coarse{chunks: roundUp(cols, chunk) / chunk, stride: stride, codes: make([]uint8, room*stride), scales: make([]scale, room)}
}

// Set rounds the rows of f.
func (c *Coarse) Set(f Fixed) { c.set(f, fastest.rowRange) }

func (c *Coarse) set(f Fixed, limit byteRange) {
	c.rows = f.Rows
	norm := fixedNorm + 1 + math.Sqrt(float64(f.Cols))/2
	for i := range f.Rows {
		x := f.row(i)
		largest, square := fastest.extent(x)
		// Rounding adds at most a half to each code of a group.
		step := math.Ceil(max(2, float64(largest)/limit.largest, math.Sqrt(float64(square))/(limit.norm-math.Sqrt(group)/2)))
		moved := math.Sqrt(float64(fastest.coarsen(c.codes[i*c.stride:][:len(x)], x, int(step))))
		// If two rows move by r and e, their product moves by at most norm·(r + e) + r·e. The last term covers the sums in float32.
		c.scales[i] = scale{float32(step), float32(moved*(norm+moved/2) + 0x1p-19*norm*norm), f.units[i]}
	}
}

// A CoarsePanel is a [Panel] of signed bytes, four at a time, in two halves that each stay in the first cache.
// Each chunk begins with the 16-bit sums that cancel the 128 in the codes of a row.
type CoarsePanel struct {
	halves [2][]int8
	// offsets cancel it in sums of 32 bits, for all the chunks at once.
	offsets [Lanes]int32
	// scales holds the step of each lane, then the margin of each, and then the unit.
	scales [3 * Lanes]float32
}

// A chunk takes chunkBytes in a half of a panel.
const halfLanes, chunkBytes = Lanes / 2, (4 + chunk) * Lanes / 2

// lane returns the bytes from the start of a lane's chunk.
func (p *CoarsePanel) lane(j, at int) []int8 {
	return p.halves[j/halfLanes][at*chunkBytes+j%halfLanes*4:]
}

// place returns where value k of a chunk lies, from its start.
func place(k int) int { return (1+k/4)*4*halfLanes + k%4 }

// PackCoarse returns the rows as panels.
func (f Fixed) PackCoarse() []CoarsePanel { return f.packCoarse(fastest.laneRange) }

func (f Fixed) packCoarse(limit byteRange) []CoarsePanel {
	c, panels := NewCoarse(f.Rows, f.Cols), make([]CoarsePanel, roundUp(f.Rows, Lanes)/Lanes)
	c.set(f, limit)
	for i, s := range c.scales[:f.Rows] {
		p, lane := &panels[i/Lanes], i%Lanes
		if lane == 0 {
			p.halves = [2][]int8{make([]int8, c.chunks*chunkBytes), make([]int8, c.chunks*chunkBytes)}
		}
		p.scales[lane], p.scales[Lanes+lane], p.scales[2*Lanes+lane] = s.step, s.margin, s.unit
		for at := range c.chunks {
			var sums [2]int16
			values := p.lane(lane, at)
			for k, code := range c.codes[i*c.stride+at*chunk:][:chunk] {
				values[place(k)] = int8(code - 128)
				sums[k/2%2] -= 128 * (int16(code) - 128)
				p.offsets[lane] -= 128 * (int32(code) - 128)
			}
			copy(values, []int8{int8(sums[0]), int8(sums[0] >> 8), int8(sums[1]), int8(sums[1] >> 8)})
		}
	}
	return panels
}

// Mul is [FixedPanel.Mul], but writes an upper bound on each of its results.
func (p *CoarsePanel) Mul(dst []float32, c *Coarse) { fastest.mulCoarse(p, dst, c) }

func coarsePortable(p *CoarsePanel, dst []float32, c *Coarse) {
	for i, s := range c.scales[:c.rows] {
		for lane := range Lanes {
			total := p.offsets[lane]
			for at := range c.chunks {
				values := p.lane(lane, at)
				for k, code := range c.codes[i*c.stride+at*chunk:][:chunk] {
					total += int32(code) * int32(values[place(k)])
				}
			}
			product := float32(float32(total) * p.scales[lane] * s.step) // the conversion forbids a fused step
			dst[i*Lanes+lane] = (product + p.scales[Lanes+lane] + s.margin) * p.scales[2*Lanes+lane] * s.unit
		}
	}
}

// extentPortable returns the largest magnitude in some whole chunks, and the largest squared norm of a group.
func extentPortable(x []int16) (largest, square int32) {
	for ; len(x) > 0; x = x[chunk:] {
		var sums [2]int32
		for k, v := range x[:chunk] {
			largest = max(largest, int32(v), -int32(v))
			sums[k/2%2] += int32(v) * int32(v)
		}
		square = max(square, sums[0], sums[1])
	}
	return largest, square
}

// coarsenPortable writes about 128 + x/step, and returns the square of the distance by which that moves x.
func coarsenPortable(dst []uint8, x []int16, step int) (square int32) {
	for k, v := range x {
		code := (int(v)*(1<<15/step) + 1<<14) >> 15
		dst[k] = uint8(128 + code)
		square += int32((code*step - int(v)) * (code*step - int(v)))
	}
	return square
}
