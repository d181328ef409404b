package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// onePassKernels generates those of package onepass. Each takes a length that is a multiple of 32.
func onePassKernels() {
	widenFloats()
	totals()
	fold()
	moments()
}

// stride calls body for the eight vectors of each 32 elements.
func stride(body func(slot, offset int), arrays ...reg.Register) {
	loop("next", integer("n"), 32, func() {
		for slot := range 8 {
			body(slot, 32*slot)
		}
		advance(256, arrays...)
	})
}

func widenFloats() {
	function("widenAVX2", "func(n int, dst *float64, x *byte)")
	dst, x := integer("dst"), integer("x")
	loop("next", integer("n"), 32, func() {
		for slot := range 8 {
			v := build.YMM()
			build.VCVTPS2PD(at(x, 16*slot), v)
			build.VMOVUPD(v, at(dst, 32*slot))
		}
		advance(128, x)
		advance(256, dst)
	})
	leave()
}

// totals leaves 16 partial sums, 16 partial maxima, and 4 masks that are not 0 if a value was −0.
func totals() {
	function("totalsAVX2", "func(n int, x *float64, lanes *[36]float64)")
	x, sums, largest, sign, found := integer("x"), zeros(), zeros(), build.YMM(), build.YMM()
	build.VPCMPEQQ(sign, sign, sign)
	build.VPSLLQ(operand.U8(63), sign, sign)
	build.VXORPD(found, found, found)
	stride(func(slot, offset int) {
		v, equal := load(x, offset), build.YMM()
		build.VADDPD(v, sums[slot%4], sums[slot%4])
		build.VPCMPEQQ(v, sign, equal)
		build.VPOR(equal, found, found)
		build.VANDNPD(v, sign, v)
		build.VMAXPD(v, largest[slot%4], largest[slot%4])
	}, x)
	lanes := integer("lanes")
	for k, v := range append(append(sums[:], largest[:]...), found) {
		build.VMOVUPD(v, at(lanes, 32*k))
	}
	leave()
}

// fold rounds each product, as the portable loop does, so that both give the same bits.
func fold() {
	function("foldAVX2", "func(n int, x, weights *float64, sums *[32]float64)")
	x, weights, low, high := integer("x"), integer("weights"), zeros(), zeros()
	sums := append(low[:], high[:]...)
	stride(func(slot, offset int) {
		v := load(x, offset)
		build.VMULPD(at(weights, offset), v, v)
		build.VADDPD(v, sums[slot], sums[slot])
	}, x, weights)
	dst := integer("sums")
	for k, v := range sums {
		build.VMOVUPD(v, at(dst, 32*k))
	}
	leave()
}

func moments() {
	function("momentsAVX2", "func(n int, weight, sign float64, x, origin, sum, square, bucket *float64)")
	x, origin, sum, square, bucket := integer("x"), integer("origin"), integer("sum"), integer("square"), integer("bucket")
	weight, sign := broadcast("weight", build.YMM()), broadcast("sign", build.YMM())
	addTo := func(base reg.Register, offset int, a, b reg.VecVirtual) {
		v := load(base, offset)
		build.VFMADD231PD(a, b, v)
		build.VMOVUPD(v, at(base, offset))
	}
	stride(func(_, offset int) {
		d, weighted := load(x, offset), build.YMM()
		build.VSUBPD(at(origin, offset), d, d)
		build.VMULPD(weight, d, weighted)
		addTo(sum, offset, weight, d)
		addTo(square, offset, weighted, d)
		addTo(bucket, offset, sign, weighted)
	}, x, origin, sum, square, bucket)
	leave()
}
