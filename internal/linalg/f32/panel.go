package f32

import "math/bits"

// A Panel holds [Lanes] vectors side by side: entry k of lane j is at k·Lanes + j.
type Panel []float32

// A BitPanel is a [Panel] of 32-bit words.
type BitPanel []uint32

// Pack returns the rows of m as panels. Lanes past the last row are zero.
func Pack(m Matrix) []Panel { return pack[Panel](m.Rows, m.Cols, m.Row) }

// PackBits returns the rows of b as panels.
func PackBits(b Bits) []BitPanel { return pack[BitPanel](b.Rows, b.Words, b.Row) }

func pack[P ~[]T, T float32 | uint32](rows, depth int, row func(int) []T) []P {
	panels := make([]P, roundUp(rows, Lanes)/Lanes)
	all := make(P, len(panels)*depth*Lanes)
	for i := range panels {
		panels[i] = all[i*depth*Lanes:][:depth*Lanes]
	}
	for i := range rows {
		for k, x := range row(i) {
			panels[i/Lanes][k*Lanes+i%Lanes] = x
		}
	}
	return panels
}

// Mul writes the inner product of row i of m and lane j to dst[i·stride + j].
// Dst has room for whole tiles. The sums are in float32, so each is within
// (Cols + 1)·2⁻²⁴ of the product of the two norms.
func (p Panel) Mul(dst []float32, stride int, m Matrix) { fastest.mul(p, dst, stride, m) }

// Project does dst = m·bᵀ, where the panels hold the rows of b.
func Project(dst, m Matrix, b []Panel) {
	for i, panel := range b {
		panel.Mul(dst.Data[i*Lanes:], dst.Stride, m)
	}
}

// Agree writes minus the Hamming distance between row i of b and lane j to dst[i·Lanes + j].
func (p BitPanel) Agree(dst []float32, b Bits) { fastest.agree(p, dst[:b.Rows*Lanes], b) }

// A Bound turns the scores of rows against a panel into upper bounds:
// score + Bias[row] + Slack[row]·Weight[lane].
type Bound struct {
	Bias, Slack []float32
	Weight      *[Lanes]float32
}

// Reach clears bit j of masks[i] if the bound on scores[i·Lanes + j] is below
// floor[j], and sets it otherwise. There is at least one mask.
func (b Bound) Reach(masks []uint32, scores []float32, floor *[Lanes]float32) {
	fastest.reach(b, masks, scores[:len(masks)*Lanes], floor)
}

// A kernel is one processor's way to set rows against a panel.
type kernel struct {
	name string
	// tile does c = a·b for rows × lanes entries of c. Down and stride are the strides of a and c.
	tile        func(depth int, a []float32, down int, b, c []float32, stride int)
	fixed       fixedTile
	rows, lanes int
	agree       func(p BitPanel, dst []float32, b Bits)
	reach       func(b Bound, masks []uint32, scores []float32, floor *[Lanes]float32)
	nearest     func(p Panel, best *[Lanes]int32, c Centroids)
	fixedDot    func(x, y []int16) int32
	extent      func(x []int16) (largest, square int32)
	coarsen     func(dst []uint8, x []int16, step int) (square int32)
	mulCoarse   func(p *CoarsePanel, dst []float32, c *Coarse)
	// rowRange and laneRange limit the codes that mulCoarse takes.
	rowRange, laneRange byteRange
}

var fastest = available()[0]

func (k *kernel) mul(p Panel, dst []float32, stride int, m Matrix) {
	p = p[:m.Cols*Lanes]
	for i := 0; i < m.Rows; i += k.rows {
		a, c := m.Data[i*m.Stride:][:k.rows*m.Stride], dst[i*stride:][:(k.rows-1)*stride+Lanes]
		for j := 0; j < Lanes; j += k.lanes {
			k.tile(m.Cols, a, m.Stride, p[j:], c[j:], stride)
		}
	}
}

var portable = kernel{
	name: "portable", tile: tilePortable, fixed: fixedPortable, rows: 2, lanes: 4,
	agree: agreePortable, reach: reachPortable, nearest: nearestPortable,
	fixedDot: fixedDotPortable, extent: extentPortable, coarsen: coarsenPortable, mulCoarse: coarsePortable,
	rowRange: anyBytes, laneRange: anyBytes,
}

func tilePortable(depth int, a []float32, down int, b, c []float32, stride int) {
	var s0, s1, s2, s3, t0, t1, t2, t3 float32
	lower := a[down:][:depth]
	for k, x := range a[:depth] {
		y, z := (*[4]float32)(b[k*Lanes:]), lower[k]
		s0, s1, s2, s3 = s0+x*y[0], s1+x*y[1], s2+x*y[2], s3+x*y[3]
		t0, t1, t2, t3 = t0+z*y[0], t1+z*y[1], t2+z*y[2], t3+z*y[3]
	}
	*(*[4]float32)(c) = [4]float32{s0, s1, s2, s3}
	*(*[4]float32)(c[stride:]) = [4]float32{t0, t1, t2, t3}
}

func agreePortable(p BitPanel, dst []float32, b Bits) {
	for i := range b.Rows {
		var differ [Lanes]int
		for k, word := range b.Row(i) {
			for j, lane := range (*[Lanes]uint32)(p[k*Lanes:]) {
				differ[j] += bits.OnesCount32(word ^ lane)
			}
		}
		for j, d := range differ {
			dst[i*Lanes+j] = float32(-d)
		}
	}
}

func reachPortable(b Bound, masks []uint32, scores []float32, floor *[Lanes]float32) {
	for i := range masks {
		masks[i] = 0
		for j, score := range (*[Lanes]float32)(scores[i*Lanes:]) {
			if !(score+b.Bias[i]+b.Slack[i]*b.Weight[j] < floor[j]) {
				masks[i] |= 1 << j
			}
		}
	}
}
