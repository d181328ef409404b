//go:build !purego

package f32

import "golang.org/x/sys/cpu"

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// available returns the kernels that this processor can run, the fastest first.
func available() []kernel {
	if !hasAVX2 {
		return []kernel{portable}
	}
	narrow := kernel{
		name: "AVX2", tile: tileBy(productAVX2), fixed: fixedBy(fixedProductAVX2), rows: 6, lanes: 16,
		agree: agreeBy(agreeAVX2), reach: reachVector, nearest: nearestVector,
		fixedDot: fixedDotVector, extent: extentVector, coarsen: coarsenVector, mulCoarse: coarseVector,
		rowRange: shortRows, laneRange: shortLanes,
	}
	if !cpu.X86.HasAVX512F || !cpu.X86.HasAVX512DQ || !cpu.X86.HasAVX512BW {
		return []kernel{narrow, portable}
	}
	wide := narrow
	wide.name, wide.tile, wide.fixed, wide.rows, wide.lanes = "AVX-512", tileBy(productAVX512), fixedBy(fixedProductAVX512), 12, 32
	if cpu.X86.HasAVX512VPOPCNTDQ {
		wide.agree = agreeBy(agreeAVX512)
	}
	if !cpu.X86.HasAVX512VNNI {
		return []kernel{wide, narrow, portable}
	}
	fused := wide
	fused.name, fused.fixed, fused.mulCoarse = "AVX-512 VNNI", fixedBy(fixedProductVNNI), coarseVNNI
	fused.rowRange, fused.laneRange = anyBytes, anyBytes
	return []kernel{fused, wide, narrow, portable}
}

func tileBy(tile func(int, *float32, int, *float32, *float32, int)) func(int, []float32, int, []float32, []float32, int) {
	return func(depth int, a []float32, down int, b, c []float32, stride int) {
		tile(depth, &a[0], down, &b[0], &c[0], stride)
	}
}

func fixedBy(tile func(int, *int16, int, *int16, *float32, *float32, *float32)) fixedTile {
	return func(pairs int, a []int16, down int, b []int16, rowUnits, laneUnits, c []float32) {
		tile(pairs, &a[0], down/2, &b[0], &rowUnits[0], &laneUnits[0], &c[0])
	}
}

func nearestVector(p Panel, best *[Lanes]int32, c Centroids) {
	nearestAVX2(c.Count(), c.Dims, &c.Data[0], &p[:c.Dims*Lanes][0], &best[0])
}

func agreeBy(agree func(int, int, *uint32, *uint32, *float32)) func(BitPanel, []float32, Bits) {
	return func(p BitPanel, dst []float32, b Bits) {
		agree(b.Rows, b.Words, &b.Data[:b.Rows*b.Words][0], &p[:b.Words*Lanes][0], &dst[0])
	}
}

func reachVector(b Bound, masks []uint32, scores []float32, floor *[Lanes]float32) {
	n := len(masks)
	reachAVX2(n, &scores[0], &b.Bias[:n][0], &b.Slack[:n][0], &b.Weight[0], &floor[0], &masks[0])
}

func fixedDotVector(x, y []int16) int32 { return fixedDotAVX2(len(x), &x[0], &y[:len(x)][0]) }

func extentVector(x []int16) (largest, square int32) { return extentAVX2(len(x), &x[0]) }

func coarsenVector(dst []uint8, x []int16, step int) int32 {
	return coarsenAVX2(len(x), step, 1<<15/step, &x[0], &dst[:len(x)][0])
}

// AVX2 sums in 16 bits. Two products of an unsigned byte and a lane's code fit in those and, by Cauchy–Schwarz, so does the product of two groups.
var shortRows, shortLanes = byteRange{127, 240}, byteRange{64, 136}

func coarseVector(p *CoarsePanel, dst []float32, c *Coarse) {
	const rows = 6
	for j := 0; j < Lanes; j += halfLanes {
		values := p.lane(j, 0)[:c.chunks*chunkBytes]
		for i := 0; i < c.rows; i += rows {
			a, scales, products := c.codes[i*c.stride:][:rows*c.stride], c.scales[i:][:rows], dst[i*Lanes:][:rows*Lanes]
			coarseProductAVX2(c.chunks, &a[0], c.stride/4, &values[0], &scales[0].step, &p.scales[j], &products[j])
		}
	}
}

func coarseVNNI(p *CoarsePanel, dst []float32, c *Coarse) {
	lower, upper := p.halves[0][:c.chunks*chunkBytes], p.halves[1][:c.chunks*chunkBytes]
	for i := 0; i < c.rows; i += TileRows {
		a, scales, products := c.codes[i*c.stride:][:TileRows*c.stride], c.scales[i:][:TileRows], dst[i*Lanes:][:TileRows*Lanes]
		coarseProductVNNI(c.chunks, &a[0], c.stride/4, &lower[0], &upper[0], &p.offsets[0], &scales[0].step, &p.scales[0], &products[0])
	}
}
