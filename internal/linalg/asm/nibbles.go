package main

import (
	"math"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// nibbles generates dst = round((x − low)/gap), clipped to 0 … 15, and returns Σ (dst − 7.5)².
func nibbles() {
	function("nibblesAVX2", "func(n int, low, gap, x *float32, dst *uint8) float32")
	low, gap, x, dst, sums := integer("low"), integer("gap"), integer("x"), integer("dst"), zeros()
	zero, top, middle := cleared(1, ymm)[0], repeated(math.Float32bits(15)), repeated(math.Float32bits(7.5))
	each(func(offset int) {
		v, codes, upper := load(x, offset), build.YMM(), build.XMM()
		build.VSUBPS(at(low, offset), v, v)
		build.VDIVPS(at(gap, offset), v, v)
		build.VMAXPS(zero, v, v)
		build.VMINPS(top, v, v)
		build.VROUNDPS(operand.U8(8), v, v)
		build.VCVTPS2DQ(v, codes)
		build.VSUBPS(middle, v, v)
		build.VFMADD231PS(v, v, sums[offset/32])
		build.VEXTRACTI128(operand.U8(1), codes, upper)
		build.VPACKSSDW(upper, codes.AsX(), upper)
		build.VPACKUSWB(upper, upper, upper)
		build.VMOVQ(upper, at(dst, 0))
		advance(8, dst)
	}, low, gap, x)
	returnSingle(sums)
}

// nibbleProduct generates the product of 4-bit codes and signed bytes, times the unit of each lane, plus its
// shift. Eight steps of four values fit in 16-bit sums, which are then widened, and added up in c.
func (t block) nibbleProduct() {
	const steps = 8
	function("nibbleProduct"+t.name, "func(depth int, a *uint8, down int, b *int8, units, shifts, c *float32)")
	depth, b, c := integer("depth"), integer("b"), integer("c")
	entry, triples := t.entries()
	total := func(i, j int) operand.Mem { return at(c, i*panelBytes+j*t.width) }
	zero := cleared(1, t.vector)[0]
	for i := range t.rows {
		build.VMOVUPS(zero, total(i, 0))
		build.VMOVUPS(zero, total(i, 1))
	}
	loop("next", depth, steps, func() {
		sums := make([]reg.VecVirtual, 2*t.rows)
		for k := range steps {
			t.step(entry, b, k, func(left, right reg.VecVirtual, slot int) {
				pairs := t.vector()
				if build.VPMADDUBSW(right, left, pairs); k == 0 {
					sums[slot] = pairs
				} else {
					build.VPADDW(pairs, sums[slot], sums[slot])
				}
			})
		}
		ones := repeated(0x00010001)
		for slot, sum := range sums {
			build.VPMADDWD(ones, sum, sum)
			build.VPADDD(total(slot/2, slot%2), sum, sum)
			build.VMOVUPS(sum, total(slot/2, slot%2))
		}
		advance(4*steps, triples...)
		advance(panelBytes*steps, b)
	})
	for j := range 2 {
		unit, shift := load(integer("units"), j*t.width), load(integer("shifts"), j*t.width)
		for i := range t.rows {
			v := t.vector()
			build.VCVTDQ2PS(total(i, j), v)
			build.VFMADD213PS(shift, unit, v)
			build.VMOVUPS(v, total(i, j))
		}
	}
	leave()
}
