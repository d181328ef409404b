package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// nearest generates, for each lane, the first centroid with the highest score. A centroid is a
// bias and then its values. Two are taken at a time, so that each load of the panel serves twice.
func nearest() {
	function("nearestAVX2", "func(count, depth int, centroids, panel *float32, best *int32)")
	count, first, best, size := integer("count"), integer("centroids"), integer("best"), integer("depth")
	build.LEAQ(operand.Mem{Index: size, Scale: 4, Disp: 4, Base: zeroed()}, size)
	number, zero := zeroed(), cleared(1, ymm)[0]
	var highest [4]reg.VecVirtual
	for j := range highest {
		highest[j] = repeated(0xff800000) // −∞
		build.VMOVUPS(zero, at(best, 32*j))
	}
	loop("pair", count, 2, func() {
		both := [2]operand.Mem{at(first, 0), {Base: first, Index: size, Scale: 1}}
		var sums [2][4]reg.VecVirtual
		for c := range sums {
			for j := range sums[c] {
				sums[c][j] = build.YMM()
				build.VBROADCASTSS(both[c], sums[c][j])
			}
		}
		depth, panel := integer("depth"), integer("panel")
		loop("value", depth, 1, func() {
			advance(4, first)
			values := [2]reg.VecVirtual{build.YMM(), build.YMM()}
			for c, value := range values {
				build.VBROADCASTSS(both[c], value)
			}
			for j := range highest {
				x := load(panel, 32*j)
				for c, value := range values {
					build.VFMADD231PS(x, value, sums[c][j])
				}
			}
			advance(panelBytes, panel)
		})
		build.LEAQ(both[1].Offset(4), first)
		for c := range sums {
			this := build.YMM()
			build.VMOVD(number.As32(), this.AsX())
			build.VPBROADCASTD(this.AsX(), this)
			for j, sum := range sums[c] {
				// Numbers only rise, so the greatest that ever won is the winner.
				won := build.YMM()
				build.VCMPPS(operand.U8(1), sum, highest[j], won) // highest < sum
				build.VMAXPS(highest[j], sum, highest[j])
				build.VPAND(this, won, won)
				build.VPMAXSD(at(best, 32*j), won, won)
				build.VMOVUPS(won, at(best, 32*j))
			}
			build.INCQ(number)
		}
	})
	leave()
}

func zeroed() reg.GPVirtual {
	r := build.GP64()
	build.XORQ(r, r)
	return r
}
