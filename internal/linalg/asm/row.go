package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// rowKernels generates the routines of package f32 that work on one row. Like
// those on float64 vectors they are bound by memory, so AVX2 serves for all.
// Each takes a length that is a multiple of 32.
func rowKernels() {
	wideSum("dotAVX2", func(x, y, sum reg.VecVirtual) { build.VFMADD231PD(x, y, sum) })
	wideSum("distanceAVX2", func(x, y, sum reg.VecVirtual) {
		build.VSUBPD(y, x, x)
		build.VFMADD231PD(x, x, sum)
	})
	fastSum("fastDotAVX2", func(x reg.VecVirtual, y operand.Mem, sum reg.VecVirtual) { build.VFMADD231PS(y, x, sum) })
	fastSum("fastSquaredDistanceAVX2", func(x reg.VecVirtual, y operand.Mem, sum reg.VecVirtual) {
		build.VSUBPS(y, x, x)
		build.VFMADD231PS(x, x, sum)
	})
	subtract()
	fix()
	fixedDot()
	extent()
	coarsen()
	narrow()
	scale()
	half()
	brain()
	levels()
	bins()
	extend()
	signs()
}

// each calls body for every vector of eight values in the arrays, with its offset in bytes.
func each(body func(offset int), arrays ...reg.Register) {
	loop("next", integer("n"), 32, func() {
		for slot := range 4 {
			body(32 * slot)
		}
		advance(128, arrays...)
	})
}

// wideSum generates a sum over pairs of values, in 16 lanes of float64.
func wideSum(name string, add func(x, y, sum reg.VecVirtual)) {
	function(name, "func(n int, x, y *float32) float64")
	x, y, sums := integer("x"), integer("y"), zeros()
	each(func(offset int) {
		for _, offset := range []int{offset, offset + 16} {
			u, v := build.YMM(), build.YMM()
			build.VCVTPS2PD(at(x, offset), u)
			build.VCVTPS2PD(at(y, offset), v)
			add(u, v, sums[offset/16%4])
		}
	}, x, y)
	returnTotal(sums)
}

// fastSum generates a sum over pairs of values, in 32 lanes of float32.
func fastSum(name string, add func(x reg.VecVirtual, y operand.Mem, sum reg.VecVirtual)) {
	function(name, "func(n int, x, y *float32) float32")
	x, y, sums := integer("x"), integer("y"), zeros()
	each(func(offset int) { add(load(x, offset), at(y, offset), sums[offset/32]) }, x, y)
	returnSingle(sums)
}

// returnSingle returns the total of some float32 sums.
func returnSingle(sums [4]reg.VecVirtual) {
	build.VADDPS(sums[1], sums[0], sums[0])
	build.VADDPS(sums[3], sums[2], sums[2])
	build.VADDPS(sums[2], sums[0], sums[0])
	total := build.XMM()
	build.VEXTRACTF128(operand.U8(1), sums[0], total)
	build.VADDPS(sums[0].AsX(), total, total)
	build.VHADDPS(total, total, total)
	build.VHADDPS(total, total, total)
	build.VZEROUPPER()
	build.Store(total, build.ReturnIndex(0))
	build.RET()
}

func subtract() {
	function("subtractAVX2", "func(n int, y, x, dst *float32)")
	y := integer("y")
	mapped(func(v reg.VecVirtual, offset int) { build.VSUBPS(at(y, offset), v, v) }, y)
}

// fix generates dst = by·x, rounded to 16-bit integers with ties to even.
func fix() {
	function("fixAVX2", "func(n int, by, x *float32, dst *int16)")
	by, x, dst := build.YMM(), integer("x"), integer("dst")
	build.VBROADCASTSS(at(integer("by"), 0), by)
	loop("next", integer("n"), 16, func() {
		halves := [2]reg.VecVirtual{build.YMM(), build.YMM()}
		for i, v := range halves {
			build.VMULPS(at(x, 32*i), by, v)
			build.VCVTPS2DQ(v, v)
		}
		build.VPACKSSDW(halves[1], halves[0], halves[0])
		build.VPERMQ(operand.U8(0xd8), halves[0], halves[0]) // packing interleaves the two
		build.VMOVUPS(halves[0], at(dst, 0))
		advance(64, x)
		advance(32, dst)
	})
	leave()
}

func narrow() {
	function("narrowAVX2", "func(n int, scale float64, x *float64, dst *float32)")
	x, dst, scale := integer("x"), integer("dst"), broadcast("scale", build.YMM())
	loop("next", integer("n"), 16, func() {
		for slot := range 4 {
			v := build.YMM()
			build.VMULPD(at(x, 32*slot), scale, v)
			build.VCVTPD2PSY(v, v.AsX())
			build.VMOVUPS(v.AsX(), at(dst, 16*slot))
		}
		advance(128, x)
		advance(64, dst)
	})
	leave()
}

// mapped generates dst = change(x), where change works on a vector in place.
func mapped(change func(v reg.VecVirtual, offset int), arrays ...reg.Register) {
	x, dst := integer("x"), integer("dst")
	each(func(offset int) {
		v := load(x, offset)
		change(v, offset)
		build.VMOVUPS(v, at(dst, offset))
	}, append(arrays, x, dst)...)
	leave()
}

func scale() {
	function("scaleAVX2", "func(n int, by, x, dst *float32)")
	by := build.YMM()
	build.VBROADCASTSS(at(integer("by"), 0), by)
	mapped(func(v reg.VecVirtual, _ int) { build.VMULPS(by, v, v) })
}

// clamp returns a function that confines a vector to ±most.
func clamp(most float32) func(reg.VecVirtual) {
	high, low := repeated(math.Float32bits(most)), repeated(math.Float32bits(-most))
	return func(v reg.VecVirtual) {
		build.VMINPS(high, v, v)
		build.VMAXPS(low, v, v)
	}
}

// half rounds to float16 by F16C, which every processor with AVX2 has.
func half() {
	function("halfAVX2", "func(n int, x, dst *float32)")
	confine := clamp(65504)
	mapped(func(v reg.VecVirtual, _ int) {
		confine(v)
		build.VCVTPS2PH(operand.U8(0), v, v.AsX())
		build.VCVTPH2PS(v.AsX(), v)
	})
}

// brain rounds to bfloat16, the upper half of a float32, with ties to even.
func brain() {
	function("brainAVX2", "func(n int, x, dst *float32)")
	confine, one, below, upper := clamp(0x1.fep127), repeated(1), repeated(0x7fff), repeated(0xffff0000)
	mapped(func(v reg.VecVirtual, _ int) {
		confine(v)
		odd := build.YMM()
		build.VPSRLD(operand.U8(16), v, odd)
		build.VPAND(one, odd, odd)
		build.VPADDD(below, v, v)
		build.VPADDD(odd, v, v)
		build.VPAND(upper, v, v)
	})
}

// levels generates dst = low + step·round((x − low)/step), with no fused step,
// so that it rounds as the portable code does.
func levels() {
	function("levelsAVX2", "func(n int, low, step, x, dst *float32)")
	low, step := integer("low"), integer("step")
	mapped(func(v reg.VecVirtual, offset int) {
		build.VSUBPS(at(low, offset), v, v)
		build.VDIVPS(at(step, offset), v, v)
		build.VROUNDPS(operand.U8(8), v, v) // to even, and quietly
		build.VMULPS(at(step, offset), v, v)
		build.VADDPS(at(low, offset), v, v)
	}, low, step)
}

// bins generates dst = ⌊(x − low)/step + shift⌋, with the quotient clipped to 0 … top.
func bins() {
	function("binsAVX2", "func(n int, top, shift, low, step, x, dst *float32)")
	low, step, zero, top, shift := integer("low"), integer("step"), cleared(1, ymm)[0], build.YMM(), build.YMM()
	build.VBROADCASTSS(at(integer("top"), 0), top)
	build.VBROADCASTSS(at(integer("shift"), 0), shift)
	mapped(func(v reg.VecVirtual, offset int) {
		build.VSUBPS(at(low, offset), v, v)
		build.VDIVPS(at(step, offset), v, v)
		build.VMAXPS(zero, v, v)
		build.VMINPS(top, v, v)
		build.VADDPS(shift, v, v)
		build.VROUNDPS(operand.U8(9), v, v) // down, and quietly
	}, low, step)
}

func extend() {
	function("extendAVX2", "func(n int, x, low, high *float32)")
	x, low, high := integer("x"), integer("low"), integer("high")
	each(func(offset int) {
		v, least := load(x, offset), build.YMM()
		build.VMINPS(at(low, offset), v, least)
		build.VMAXPS(at(high, offset), v, v)
		build.VMOVUPS(least, at(low, offset))
		build.VMOVUPS(v, at(high, offset))
	}, x, low, high)
	leave()
}

func signs() {
	function("signsAVX2", "func(n int, x *float32, dst *uint32)")
	x, dst, zero := integer("x"), integer("dst"), cleared(1, ymm)[0]
	each(func(offset int) {
		above, mask := build.YMM(), build.GP32()
		build.VCMPPS(operand.U8(1), at(x, offset), zero, above) // 0 < x
		build.VMOVMSKPS(above, mask)
		build.MOVB(mask.As8(), at(dst, 0))
		advance(1, dst)
	}, x)
	leave()
}
