package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These routines are bound by memory, so AVX2 serves AVX-512 processors
// too. Each takes a length that is a multiple of 4.

// sweep calls body for each vector of the arrays, four at a time while it can.
// Body gets the vector's slot among the four, and its offset in bytes.
func sweep(body func(slot, offset int), arrays ...reg.Register) {
	sweepTogether(func(slots int) {
		for slot := range slots {
			body(slot, 32*slot)
		}
	}, arrays...)
}

// sweepTogether is sweep for a body that takes all of its vectors at once.
func sweepTogether(body func(slots int), arrays ...reg.Register) {
	n := integer("n")
	for _, unroll := range []struct {
		label string
		slots int
	}{{"four", 4}, {"one", 1}} {
		loop(unroll.label, n, 4*unroll.slots, func() {
			body(unroll.slots)
			advance(32*unroll.slots, arrays...)
		})
	}
}

func load(base reg.Register, offset int) reg.VecVirtual {
	v := build.YMM()
	build.VMOVUPD(at(base, offset), v)
	return v
}

func zeros() (sums [4]reg.VecVirtual) {
	for i := range sums {
		sums[i] = build.YMM()
		build.VXORPD(sums[i], sums[i], sums[i])
	}
	return sums
}

func returnTotal(sums [4]reg.VecVirtual) {
	build.VADDPD(sums[1], sums[0], sums[0])
	build.VADDPD(sums[3], sums[2], sums[2])
	build.VADDPD(sums[2], sums[0], sums[0])
	total := build.XMM()
	build.VEXTRACTF128(operand.U8(1), sums[0], total)
	build.VADDPD(sums[0].AsX(), total, total)
	build.VHADDPD(total, total, total)
	build.VZEROUPPER()
	build.Store(total, build.ReturnIndex(0))
	build.RET()
}

func dot() {
	function("dotAVX2", "func(n int, x, y *float64) float64")
	x, y, sums := integer("x"), integer("y"), zeros()
	sweep(func(slot, offset int) { build.VFMADD231PD(at(y, offset), load(x, offset), sums[slot]) }, x, y)
	returnTotal(sums)
}

func axpy() {
	function("axpyAVX2", "func(n int, alpha float64, x, y *float64)")
	x, y, alpha := integer("x"), integer("y"), broadcast("alpha", build.YMM())
	sweep(func(_, offset int) {
		v := load(x, offset)
		build.VFMADD213PD(at(y, offset), alpha, v)
		build.VMOVUPD(v, at(y, offset))
	}, x, y)
	leave()
}

// multiply generates y *= x.
func multiply() {
	function("multiplyAVX2", "func(n int, x, y *float64)")
	x, y := integer("x"), integer("y")
	sweep(func(_, offset int) {
		v := load(x, offset)
		build.VMULPD(at(y, offset), v, v)
		build.VMOVUPD(v, at(y, offset))
	}, x, y)
	leave()
}

// addSquares generates y += alpha·x².
func addSquares() {
	function("addSquaresAVX2", "func(n int, alpha float64, x, y *float64)")
	x, y, alpha := integer("x"), integer("y"), broadcast("alpha", build.YMM())
	sweep(func(_, offset int) {
		v := load(x, offset)
		build.VMULPD(v, v, v)
		build.VFMADD213PD(at(y, offset), alpha, v)
		build.VMOVUPD(v, at(y, offset))
	}, x, y)
	leave()
}

// combine generates dst = max(floor, alpha·x + (y + shift)), which keeps a NaN.
func combine() {
	function("combineAVX2", "func(n int, alpha, shift, floor float64, x, y, dst *float64)")
	x, y, dst := integer("x"), integer("y"), integer("dst")
	alpha, shift, floor := broadcast("alpha", build.YMM()), broadcast("shift", build.YMM()), broadcast("floor", build.YMM())
	sweep(func(_, offset int) {
		v := build.YMM()
		build.VADDPD(at(y, offset), shift, v)
		build.VFMADD231PD(at(x, offset), alpha, v)
		build.VMAXPD(v, floor, v)
		build.VMOVUPD(v, at(dst, offset))
	}, x, y, dst)
	leave()
}

// farthest generates the largest |x − from| of each lane, which passes over a NaN.
func farthest() {
	function("farthestAVX2", "func(n int, from float64, x *float64, lanes *[4]float64)")
	x, from, most, magnitude := integer("x"), broadcast("from", build.YMM()), zeros(), build.YMM()
	build.VPCMPEQQ(from, from, magnitude)
	build.VPSRLQ(operand.U8(1), magnitude, magnitude)
	sweep(func(slot, offset int) {
		v := build.YMM()
		build.VSUBPD(at(x, offset), from, v)
		build.VANDPD(magnitude, v, v)
		build.VMAXPD(most[slot], v, most[slot])
	}, x)
	for _, other := range most[1:] {
		build.VMAXPD(other, most[0], most[0])
	}
	build.VMOVUPD(most[0], at(integer("lanes"), 0))
	leave()
}

// widen generates dst = x, from float32.
func widen() {
	function("widenAVX2", "func(n int, x *float32, dst *float64)")
	n, x, dst := integer("n"), integer("x"), integer("dst")
	loop("one", n, 4, func() {
		v := build.YMM()
		build.VCVTPS2PD(at(x, 0), v)
		build.VMOVUPD(v, at(dst, 0))
		advance(16, x)
		advance(32, dst)
	})
	leave()
}

// rotate generates x, y = cos·x − sin·y, sin·x + cos·y.
func rotate() {
	function("rotateAVX2", "func(n int, cos, sin float64, x, y *float64)")
	x, y := integer("x"), integer("y")
	cos, sin := broadcast("cos", build.YMM()), broadcast("sin", build.YMM())
	sweep(func(_, offset int) {
		u, v, first := load(x, offset), load(y, offset), build.YMM()
		build.VMULPD(u, cos, first)
		build.VFNMADD231PD(v, sin, first)
		build.VMULPD(v, cos, v)
		build.VFMADD231PD(u, sin, v)
		build.VMOVUPD(first, at(x, offset))
		build.VMOVUPD(v, at(y, offset))
	}, x, y)
	leave()
}

// rotateChain generates n rotations of rows of 16: the first of rows 0 and 1, the
// next of rows 1 and 2. The row that two of them share stays in registers.
func rotateChain() {
	function("rotateChainAVX2", "func(n int, turns, rows *float64)")
	n, turns, rows := integer("n"), integer("turns"), integer("rows")
	var shared [4]reg.VecVirtual
	for i := range shared {
		shared[i] = load(rows, 32*i)
	}
	loop("turn", n, 1, func() {
		cos, sin := build.YMM(), build.YMM()
		build.VBROADCASTSD(at(turns, 0), cos)
		build.VBROADCASTSD(at(turns, 8), sin)
		for i, u := range shared {
			v, first := load(rows, 128+32*i), build.YMM()
			build.VMULPD(u, cos, first)
			build.VFNMADD231PD(v, sin, first)
			build.VMOVUPD(first, at(rows, 32*i))
			build.VMULPD(v, cos, v)
			build.VFMADD213PD(v, sin, u)
		}
		advance(16, turns)
		advance(128, rows)
	})
	for i, u := range shared {
		build.VMOVUPD(u, at(rows, 32*i))
	}
	leave()
}

// exp generates dst = exp(scale·x), as 2ᵏ·exp(r) with |r| ≤ ln 2 / 2 and a
// Taylor polynomial of degree 13, whose remainder is under 1e-17.
func exp() {
	table, size := build.GLOBL("expTable", build.RODATA|build.NOPTR), 0
	constant := func(v float64) operand.Mem {
		for range 4 {
			build.DATA(size, operand.U64(math.Float64bits(v)))
			size += 8
		}
		return table.Offset(size - 32)
	}
	ln2High := math.Float64frombits(math.Float64bits(math.Ln2) &^ (1<<21 - 1))
	const ln2Float = 6243314768165359.0 / (1 << 53) // ln 2 as a float64, exactly
	var (
		least, most = constant(-708), constant(709)
		log2e       = constant(math.Log2E)
		// Adding this rounds to an integer, and leaves k + 1023 in the low bits.
		round     = constant(1<<52 + 1023)
		high, low = constant(ln2High), constant(ln2Float - ln2High + (math.Ln2 - ln2Float))
		taylor    [14]operand.Mem
	)
	for i, factorial := 0, 1.0; i < len(taylor); i++ {
		taylor[i] = constant(1 / factorial)
		factorial *= float64(i + 1)
	}

	function("expAVX2", "func(n int, scale float64, x, dst *float64)")
	x, dst, scale := integer("x"), integer("dst"), broadcast("scale", build.YMM())
	sweepTogether(func(slots int) {
		var rests, powers, sums [4]reg.VecVirtual
		for slot := range slots {
			r, keep, power, k := build.YMM(), build.YMM(), build.YMM(), build.YMM()
			build.VMULPD(at(x, 32*slot), scale, r)
			build.VCMPPD(operand.U8(13), least, r, keep) // r ≥ least
			build.VMAXPD(least, r, r)
			build.VMINPD(most, r, r)
			build.VMOVUPD(round, power)
			build.VFMADD231PD(log2e, r, power)
			build.VSUBPD(round, power, k)
			build.VFNMADD231PD(high, k, r)
			build.VFNMADD231PD(low, k, r)
			build.VPSLLQ(operand.U8(52), power, power)
			build.VANDPD(keep, power, power)
			rests[slot], powers[slot], sums[slot] = r, power, build.YMM()
			build.VMOVUPD(taylor[len(taylor)-1], sums[slot])
		}
		// Each step of Horner's rule waits for the last, so the vectors take turns.
		for i := len(taylor) - 2; i >= 0; i-- {
			term := build.YMM()
			build.VMOVUPD(taylor[i], term)
			for slot, sum := range sums[:slots] {
				build.VFMADD213PD(term, rests[slot], sum)
			}
		}
		for slot, sum := range sums[:slots] {
			build.VMULPD(powers[slot], sum, sum)
			build.VMOVUPD(sum, at(dst, 32*slot))
		}
	}, x, dst)
	leave()
}
