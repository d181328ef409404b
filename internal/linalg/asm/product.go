package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A block is the part of a product c = a·b that stays in registers. It is some
// rows high, and two vectors wide, each of width bytes.
type block struct {
	name        string
	rows, width int
	vector      func() reg.VecVirtual
}

// entries returns where the k-th 32 bits of row i of a are, and the pointers to advance.
// Only b is packed: the rows of a are read where they lie, three from each pointer.
func (t block) entries() (entry func(i, k int) operand.Mem, triples []reg.Register) {
	down := integer("down")
	build.SHLQ(operand.U8(2), down)
	triples = []reg.Register{integer("a")}
	for len(triples) < t.rows/3 {
		next := build.GP64()
		build.LEAQ(operand.Mem{Base: triples[len(triples)-1], Index: down, Scale: 2}, next)
		build.ADDQ(down, next)
		triples = append(triples, next)
	}
	return func(i, k int) operand.Mem {
		if i%3 == 0 {
			return at(triples[i/3], 4*k)
		}
		return operand.Mem{Base: triples[i/3], Index: down, Scale: uint8(i % 3), Disp: 4 * k}
	}, triples
}

// pair returns the places of two vectors that lie side by side.
func (t block) pair(b operand.Mem) [2]operand.Mem { return [2]operand.Mem{b, b.Offset(t.width)} }

// step calls add for the k-th 32 bits of each row and each vector of b, with the number of their sum.
func (t block) step(entry func(i, k int) operand.Mem, b [2]operand.Mem, k int, add func(left, right reg.VecVirtual, slot int)) {
	right := [2]reg.VecVirtual{t.vector(), t.vector()}
	for j := range right {
		build.VMOVUPS(b[j], right[j])
	}
	for i := range t.rows {
		left := t.vector()
		build.VBROADCASTSS(entry(i, k), left)
		for j := range right {
			add(left, right[j], 2*i+j)
		}
	}
}

// sums generates the loop over the depth.
func (t block) sums(add func(left, right, sum reg.VecVirtual)) []reg.VecVirtual {
	depth, b := integer("depth"), integer("b")
	entry, triples := t.entries()
	sums := cleared(2*t.rows, t.vector)
	steps := func(count int) func() {
		return func() {
			for k := range count {
				t.step(entry, t.pair(at(b, k*panelBytes)), k, func(left, right reg.VecVirtual, slot int) { add(left, right, sums[slot]) })
			}
			advance(4*count, triples...)
			advance(panelBytes*count, b)
		}
	}
	loop("four", depth, 4, steps(4))
	loop("one", depth, 1, steps(1))
	return sums
}

// product generates the product of float32 values.
func (t block) product() {
	function("product"+t.name, "func(depth int, a *float32, down int, b, c *float32, stride int)")
	sums := t.sums(func(left, right, sum reg.VecVirtual) { build.VFMADD231PS(right, left, sum) })
	c, stride := integer("c"), integer("stride")
	build.SHLQ(operand.U8(2), stride)
	for i := range t.rows {
		build.VMOVUPS(sums[2*i], at(c, 0))
		build.VMOVUPS(sums[2*i+1], at(c, t.width))
		build.ADDQ(stride, c)
	}
	leave()
}

// fixedProduct generates the product of pairs of 16-bit integers, times the unit of each row and lane.
func (t block) fixedProduct(name string, add func(left, right, sum reg.VecVirtual)) {
	function("fixedProduct"+name, "func(depth int, a *int16, down int, b *int16, rowUnits, laneUnits, c *float32)")
	sums := t.sums(add)
	rowUnits, laneUnits, c := integer("rowUnits"), integer("laneUnits"), integer("c")
	for i := range t.rows {
		unit := t.vector()
		build.VBROADCASTSS(at(rowUnits, 4*i), unit)
		for j, sum := range sums[2*i:][:2] {
			build.VCVTDQ2PS(sum, sum)
			build.VMULPS(at(laneUnits, j*t.width), sum, sum)
			build.VMULPS(unit, sum, sum)
			build.VMOVUPS(sum, at(c, i*panelBytes+j*t.width))
		}
	}
	leave()
}
