package f32

import "math"

const (
	// fixedNorm is the norm to which a row is scaled before it is rounded. Every value then
	// fits in 16 bits and, by Cauchy–Schwarz, every inner product in 32.
	fixedNorm = 32000
	// leastNorm stands in for a lower norm, whose unit float32 could not hold.
	leastNorm = 0x1p-100
)

// Fixed holds rows in fixed point: 16-bit integers, and a unit for each row. AVX2 multiplies
// twice as many of them at a time as of float32 values.
type Fixed struct {
	Rows, Cols int
	stride     int
	values     []int16
	units      []float32
}

// NewFixed returns rows of zeros, of up to a million values. Rows may later be lowered, and raised again.
func NewFixed(rows, cols int) Fixed {
	stride, room := roundUp(cols, chunk)+32, roundUp(rows, TileRows) // an odd number of cache lines
	return Fixed{rows, cols, stride, make([]int16, room*stride), make([]float32, room)}
}

// Set rounds x into row i, and returns the norm by which [FixedError] is to be multiplied.
func (f Fixed) Set(i int, x []float32) (norm float64) {
	norm = max(Norm(x), leastNorm)
	f.units[i] = float32(norm / fixedNorm)
	dst, by, n := f.values[i*f.stride:][:len(x)], float32(fixedNorm/norm), whole(len(x))
	if n > 0 {
		fixAVX2(n, &by, &x[0], &dst[0])
	}
	for k := n; k < len(x); k++ {
		dst[k] = int16(math.RoundToEven(float64(by * x[k])))
	}
	return norm
}

// row returns row i, with zeros up to the end of a chunk.
func (f *Fixed) row(i int) []int16 { return f.values[i*f.stride:][:roundUp(f.Cols, chunk)] }

// Dot returns one result of [FixedPanel.Mul]: that for row i of f, and the lane that holds row j of lanes.
func (f *Fixed) Dot(i int, lanes *Fixed, j int) float32 {
	return float32(fastest.fixedDot(f.row(i), lanes.row(j))) * lanes.units[j] * f.units[i]
}

func fixedDotPortable(x, y []int16) (sum int32) {
	for k, v := range x {
		sum += int32(v) * int32(y[k])
	}
	return sum
}

// FixedError bounds the error of a product of two rows in fixed point, as a share of the product
// of their norms. Rounding moves each by at most √cols/2 units, and the rest covers the scaling.
func FixedError(cols int) float64 { return 1.01*math.Sqrt(float64(cols))/fixedNorm + 0x1p-20 }

// A FixedPanel is a [Panel] of pairs of 16-bit integers.
type FixedPanel struct {
	values []int16
	units  [Lanes]float32
}

// Pack returns the rows as panels.
func (f Fixed) Pack() []FixedPanel {
	panels := make([]FixedPanel, roundUp(f.Rows, Lanes)/Lanes)
	for i := range f.Rows {
		p, lane := &panels[i/Lanes], i%Lanes
		if lane == 0 {
			p.values = make([]int16, roundUp(f.Cols, 2)*Lanes)
		}
		p.units[lane] = f.units[i]
		for row, k := f.row(i), 0; k < f.Cols; k += 2 {
			*(*[2]int16)(p.values[k*Lanes+2*lane:]) = [2]int16(row[k:])
		}
	}
	return panels
}

// Mul writes the inner product of row i of f and lane j to dst[i·Lanes + j]. Dst has room for whole tiles.
func (p *FixedPanel) Mul(dst []float32, f Fixed) { fastest.mulFixed(p, dst, f) }

// A fixedTile does c = a·b for the rows and lanes of a kernel. Down is the stride of a.
type fixedTile func(pairs int, a []int16, down int, b []int16, rowUnits, laneUnits, c []float32)

func (k *kernel) mulFixed(p *FixedPanel, dst []float32, f Fixed) {
	pairs := (f.Cols + 1) / 2
	b := p.values[:2*pairs*Lanes]
	for i := 0; i < f.Rows; i += k.rows {
		a, units, c := f.values[i*f.stride:][:k.rows*f.stride], f.units[i:][:k.rows], dst[i*Lanes:][:k.rows*Lanes]
		for j := 0; j < Lanes; j += k.lanes {
			k.fixed(pairs, a, f.stride, b[2*j:], units, p.units[j:], c[j:])
		}
	}
}

func fixedPortable(pairs int, a []int16, down int, b []int16, rowUnits, laneUnits, c []float32) {
	var s0, s1, s2, s3, t0, t1, t2, t3 int32
	lower := a[down:][:2*pairs]
	for k, upper := range a[:2*pairs] {
		y, x, z := (*[7]int16)(b[k&^1*Lanes+k&1:]), int32(upper), int32(lower[k])
		y0, y1, y2, y3 := int32(y[0]), int32(y[2]), int32(y[4]), int32(y[6])
		s0, s1, s2, s3 = s0+x*y0, s1+x*y1, s2+x*y2, s3+x*y3
		t0, t1, t2, t3 = t0+z*y0, t1+z*y1, t2+z*y2, t3+z*y3
	}
	for i, sums := range [2][4]int32{{s0, s1, s2, s3}, {t0, t1, t2, t3}} {
		for j, sum := range sums {
			c[i*Lanes+j] = float32(sum) * laneUnits[j] * rowUnits[i]
		}
	}
}
