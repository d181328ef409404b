package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// chunk is how many values of a coarse row go into one pair of 16-bit sums.
const chunk = 64

// folded combines the 32-bit lanes of v, and returns the vector whose first lane holds the result.
func folded(v reg.VecVirtual, combine func(...operand.Op)) reg.Register {
	other := build.XMM()
	build.VEXTRACTI128(operand.U8(1), v, other)
	combine(other, v.AsX(), v.AsX())
	for _, order := range []operand.U8{0x4e, 0xb1} {
		build.VPSHUFD(order, v.AsX(), other)
		combine(other, v.AsX(), v.AsX())
	}
	return v.AsX()
}

// returnIntegers returns the first 32 bits of each vector.
func returnIntegers(vectors ...reg.Register) {
	for i, v := range vectors {
		result := build.GP32()
		build.VMOVD(v, result)
		build.Store(result, build.ReturnIndex(i))
	}
	leave()
}

// fixedDot generates the inner product of two rows of 16-bit integers.
func fixedDot() {
	function("fixedDotAVX2", "func(n int, x, y *int16) int32")
	x, y, sum := integer("x"), integer("y"), cleared(1, ymm)[0]
	loop("next", integer("n"), chunk, func() {
		for slot := range 4 {
			v := load(x, 32*slot)
			build.VPMADDWD(at(y, 32*slot), v, v)
			build.VPADDD(v, sum, sum)
		}
		advance(2*chunk, x, y)
	})
	returnIntegers(folded(sum, build.VPADDD))
}

// extent generates the largest magnitude in x, and the largest sum of squares over the even or the odd pairs of a chunk.
func extent() {
	function("extentAVX2", "func(n int, x *int16) (largest, square int32)")
	x, most := integer("x"), cleared(2, ymm)
	largest, square := most[0], most[1]
	loop("next", integer("n"), chunk, func() {
		sum, other := cleared(1, ymm)[0], build.YMM()
		for slot := range 4 {
			v := build.YMM()
			build.VPABSW(at(x, 32*slot), v)
			build.VPMAXSW(v, largest, largest)
			build.VPMADDWD(v, v, v)
			build.VPADDD(v, sum, sum)
		}
		build.VPERMQ(operand.U8(0x4e), sum, other)
		build.VPADDD(other, sum, sum)
		build.VPSHUFD(operand.U8(0x4e), sum, other)
		build.VPADDD(other, sum, sum)
		build.VPMAXSD(sum, square, square)
		advance(2*chunk, x)
	})
	upper := build.YMM()
	build.VPSLLD(operand.U8(16), largest, upper)
	build.VPMAXSW(upper, largest, largest)
	build.VPSRLD(operand.U8(16), largest, largest)
	returnIntegers(folded(largest, build.VPMAXSD), folded(square, build.VPMAXSD))
}

// coarsen generates dst = 128 + round(x·inverse/2¹⁵), and returns Σ (x − step·(dst − 128))².
func coarsen() {
	function("coarsenAVX2", "func(n, step, inverse int, x *int16, dst *uint8) int32")
	words := func(name string) reg.VecVirtual {
		v := build.YMM()
		build.VMOVQ(integer(name), v.AsX())
		build.VPBROADCASTW(v.AsX(), v)
		return v
	}
	x, dst, sum := integer("x"), integer("dst"), cleared(1, ymm)[0]
	step, inverse, middle := words("step"), words("inverse"), repeated(0x80808080)
	loop("next", integer("n"), 32, func() {
		codes := [2]reg.VecVirtual{build.YMM(), build.YMM()}
		for i, code := range codes {
			rest := build.YMM()
			build.VPMULHRSW(at(x, 32*i), inverse, code)
			build.VPMULLW(step, code, rest)
			build.VPSUBW(at(x, 32*i), rest, rest)
			build.VPMADDWD(rest, rest, rest)
			build.VPADDD(rest, sum, sum)
		}
		build.VPACKSSWB(codes[1], codes[0], codes[0])
		build.VPERMQ(operand.U8(0xd8), codes[0], codes[0]) // packing interleaves the two
		build.VPXOR(middle, codes[0], codes[0])
		build.VMOVUPS(codes[0], at(dst, 0))
		advance(64, x)
		advance(32, dst)
	})
	returnIntegers(folded(sum, build.VPADDD))
}

// steps is how many times a product takes four bytes of a chunk.
const steps = chunk / 4

// coarseProduct generates an upper bound on the product in fixed point, from that of bytes. Each chunk of b begins with
// the first values of its 16-bit sums, which are widened at its end, and added up in c.
func (t block) coarseProduct() {
	function("coarseProduct"+t.name, "func(chunks int, a *uint8, down int, b *int8, rows, lanes, c *float32)")
	chunks, b, c := integer("chunks"), integer("b"), integer("c")
	entry, triples := t.entries()
	total := func(slot int) operand.Mem { return at(c, slot/2*panelBytes+slot%2*t.width) }
	zero := cleared(1, t.vector)[0]
	for slot := range 2 * t.rows {
		build.VMOVUPS(zero, total(slot))
	}
	loop("next", chunks, 1, func() {
		sums, first := make([]reg.VecVirtual, 2*t.rows), [2]reg.VecVirtual{load(b, 0), load(b, t.width)}
		for slot := range sums {
			sums[slot] = t.vector()
			build.VMOVAPS(first[slot%2], sums[slot])
		}
		for k := range steps {
			t.step(entry, t.pair(at(b, (1+k)*2*t.width)), k, func(left, right reg.VecVirtual, slot int) {
				pairs := t.vector()
				build.VPMADDUBSW(right, left, pairs)
				build.VPADDW(pairs, sums[slot], sums[slot])
			})
		}
		ones := repeated(0x00010001)
		for slot, sum := range sums {
			build.VPMADDWD(ones, sum, sum)
			build.VPADDD(total(slot), sum, sum)
			build.VMOVUPS(sum, total(slot))
		}
		advance(chunk, triples...)
		advance((1+steps)*2*t.width, b)
	})
	t.bounds(c, func(slot int) operand.Op { return total(slot) })
}

// coarseProductVNNI is coarseProduct for a whole panel, whose halves are b and upper. Its sums have 32 bits throughout, and begin with the offsets.
func (t block) coarseProductVNNI() {
	function("coarseProductVNNI", "func(chunks int, a *uint8, down int, b, upper *int8, offsets *int32, rows, lanes, c *float32)")
	b, upper, offsets, sums := integer("b"), integer("upper"), integer("offsets"), make([]reg.VecVirtual, 2*t.rows)
	entry, triples := t.entries()
	for slot := range sums {
		sums[slot] = t.vector()
		build.VMOVUPS(at(offsets, slot%2*t.width), sums[slot])
	}
	loop("next", integer("chunks"), 1, func() {
		for k := range steps {
			t.step(entry, [2]operand.Mem{at(b, (1+k)*t.width), at(upper, (1+k)*t.width)}, k, func(left, right reg.VecVirtual, slot int) {
				build.VPDPBUSD(right, left, sums[slot])
			})
		}
		advance(chunk, triples...)
		advance((1+steps)*t.width, b, upper)
	})
	t.bounds(integer("c"), func(slot int) operand.Op { return sums[slot] })
}

// bounds scales the totals of a product of bytes, and writes them to c. Rows holds a step, a margin and
// a unit for each row, and lanes holds a panel's steps, then its margins, and then its units.
func (t block) bounds(c reg.Register, total func(slot int) operand.Op) {
	rows, lanes := integer("rows"), integer("lanes")
	for i := range t.rows {
		step, margin, unit := t.vector(), t.vector(), t.vector()
		for k, v := range []reg.VecVirtual{step, margin, unit} {
			build.VBROADCASTSS(at(rows, 4*(3*i+k)), v)
		}
		for j := range 2 {
			v := t.vector()
			build.VCVTDQ2PS(total(2*i+j), v)
			build.VMULPS(at(lanes, j*t.width), v, v)
			build.VMULPS(step, v, v)
			build.VADDPS(at(lanes, panelBytes+j*t.width), v, v)
			build.VADDPS(margin, v, v)
			build.VMULPS(at(lanes, 2*panelBytes+j*t.width), v, v)
			build.VMULPS(unit, v, v)
			build.VMOVUPS(v, at(c, i*panelBytes+j*t.width))
		}
	}
	leave()
}
