// Package onepass has the loops that see every value of an input, with kernels for AVX2.
package onepass

import (
	"encoding/binary"
	"math"
)

//go:generate go run -C ../asm . -onepass -out ../onepass/kernels_amd64.s -stubs ../onepass/kernels_amd64.go -pkg onepass

// Lanes is the number of values that the kernels take at a step.
const Lanes = 32

// whole returns how many of n values the kernels take.
func whole(n int) int {
	if hasAVX2 {
		return n / Lanes * Lanes
	}
	return 0
}

// Widen fills dst with the little-endian float32 values in b.
func Widen(dst []float64, b []byte) {
	b, n := b[:4*len(dst)], whole(len(dst))
	if n > 0 {
		widenAVX2(n, &dst[0], &b[0])
	}
	for j := n; j < len(dst); j++ {
		dst[j] = float64(math.Float32frombits(binary.LittleEndian.Uint32(b[4*j:])))
	}
}

// Totals returns the sum of x, its largest absolute value if all are finite, and whether one is −0.
func Totals(x []float64) (sum, largest float64, minusZero bool) {
	// Without their signs, finite floats are ordered as their bits are.
	var top uint64
	n := whole(len(x))
	if n > 0 {
		var lanes [36]float64
		totalsAVX2(n, &x[0], &lanes)
		for k := range 16 {
			sum, top = sum+lanes[k], max(top, math.Float64bits(lanes[16+k])<<1)
		}
		minusZero = [4]float64(lanes[32:]) != [4]float64{}
	}
	for _, v := range x[n:] {
		bits := math.Float64bits(v)
		sum, top, minusZero = sum+v, max(top, bits<<1), minusZero || bits == 1<<63
	}
	return sum, math.Float64frombits(top >> 1), minusZero
}

// Fold returns the sums of x[j]·weights[j] over each remainder of j. They are the same on every processor.
func Fold(x, weights []float64) (sums [Lanes]float64) {
	weights, n := weights[:len(x)], whole(len(x))
	if n > 0 {
		foldAVX2(n, &x[0], &weights[0], &sums)
	}
	for j := n; j < len(x); j++ {
		sums[j%Lanes] += float64(x[j] * weights[j]) // the conversion forbids a fused multiply-add
	}
	return sums
}

// Moments adds, with d = x − origin, weight·d to sum, weight·d² to square, and sign·weight·d to bucket.
func Moments(weight, sign float64, x, origin, sum, square, bucket []float64) {
	p, n := len(x), whole(len(x))
	origin, sum, square, bucket = origin[:p], sum[:p], square[:p], bucket[:p]
	if n > 0 {
		momentsAVX2(n, weight, sign, &x[0], &origin[0], &sum[0], &square[0], &bucket[0])
	}
	for j := n; j < p; j++ {
		d := x[j] - origin[j]
		sum[j] += weight * d
		square[j] += weight * d * d
		bucket[j] += sign * weight * d
	}
}
