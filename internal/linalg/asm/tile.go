package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// tile generates c += alpha·a·b for a block of c that is rows high and two
// vectors wide, held in registers. The operands are packed by depth. One
// generator serves both vector widths, so the two differ in nothing else.
func tile(name string, rows, lanes int, vector func() reg.VecVirtual) {
	function(name, "func(depth int, alpha float64, a, b, c *float64, stride int)")
	depth, a, b, c, stride := integer("depth"), integer("a"), integer("b"), integer("c"), integer("stride")
	build.SHLQ(operand.U8(3), stride)
	width := 8 * lanes

	sums, row := make([][2]reg.VecVirtual, rows), build.GP64()
	build.MOVQ(c, row)
	for i := range sums {
		for j := range 2 {
			sums[i][j] = vector()
			build.VXORPD(sums[i][j], sums[i][j], sums[i][j])
			build.PREFETCHT0(at(row, j*(2*width-8)))
		}
		build.ADDQ(stride, row)
	}
	steps := func(count int) func() {
		return func() {
			for k := range count {
				right := [2]reg.VecVirtual{vector(), vector()}
				for j := range right {
					build.VMOVUPD(at(b, (2*k+j)*width), right[j])
				}
				for i := range sums {
					left := vector()
					build.VBROADCASTSD(at(a, 8*(k*rows+i)), left)
					for j := range right {
						build.VFMADD231PD(right[j], left, sums[i][j])
					}
				}
			}
			advance(8*rows*count, a)
			advance(2*width*count, b)
		}
	}
	loop("four", depth, 4, steps(4))
	loop("one", depth, 1, steps(1))

	alpha := broadcast("alpha", vector())
	for i := range sums {
		for j, sum := range sums[i] {
			build.VFMADD213PD(at(c, j*width), alpha, sum)
			build.VMOVUPD(sum, at(c, j*width))
		}
		build.ADDQ(stride, c)
	}
	leave()
}
