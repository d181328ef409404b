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

// sums generates the loop over the depth, in which add takes 32 bits of a row and a vector of b.
// Only b is packed: the rows of a are read where they lie, three from each pointer.
func (t block) sums(add func(left, right, sum reg.VecVirtual)) []reg.VecVirtual {
	depth, down, b := integer("depth"), integer("down"), integer("b")
	build.SHLQ(operand.U8(2), down)
	triples := []reg.Register{integer("a")}
	for len(triples) < t.rows/3 {
		next := build.GP64()
		build.LEAQ(operand.Mem{Base: triples[len(triples)-1], Index: down, Scale: 2}, next)
		build.ADDQ(down, next)
		triples = append(triples, next)
	}
	entry := func(i, k int) operand.Mem {
		if i%3 == 0 {
			return at(triples[i/3], 4*k)
		}
		return operand.Mem{Base: triples[i/3], Index: down, Scale: uint8(i % 3), Disp: 4 * k}
	}
	sums := cleared(2*t.rows, t.vector)
	steps := func(count int) func() {
		return func() {
			for k := range count {
				right := [2]reg.VecVirtual{t.vector(), t.vector()}
				for j := range right {
					build.VMOVUPS(at(b, k*panelBytes+j*t.width), right[j])
				}
				for i := range t.rows {
					left := t.vector()
					build.VBROADCASTSS(entry(i, k), left)
					for j := range right {
						add(left, right[j], sums[2*i+j])
					}
				}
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
func (t block) fixedProduct() {
	function("fixedProduct"+t.name, "func(depth int, a *int16, down int, b *int16, rowUnits, laneUnits, c *float32)")
	sums := t.sums(func(left, right, sum reg.VecVirtual) {
		pairs := t.vector()
		build.VPMADDWD(right, left, pairs)
		build.VPADDD(pairs, sum, sum)
	})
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
