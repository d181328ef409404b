package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// panelBytes is one step of a panel's depth: 32 lanes of four bytes.
const panelBytes = 128

// panelKernels generates the routines of package f32 that set rows against a panel.
func panelKernels() {
	narrow, wide := block{"AVX2", 6, 32, ymm}, block{"AVX512", 12, 64, zmm}
	for _, b := range []block{narrow, wide} {
		b.product()
		b.fixedProduct(b.name, func(left, right, sum reg.VecVirtual) {
			pairs := b.vector()
			build.VPMADDWD(right, left, pairs)
			build.VPADDD(pairs, sum, sum)
		})
	}
	wide.fixedProduct("VNNI", func(left, right, sum reg.VecVirtual) { build.VPDPWSSD(right, left, sum) })
	narrow.coarseProduct()
	wide.coarseProductVNNI()
	nearest()
	agreeAVX2()
	agreeAVX512()
	reach()
}

func cleared(count int, vector func() reg.VecVirtual) []reg.VecVirtual {
	list := make([]reg.VecVirtual, count)
	for i := range list {
		list[i] = vector()
		build.VXORPS(list[i], list[i], list[i])
	}
	return list
}

func ymm() reg.VecVirtual { return build.YMM() }
func zmm() reg.VecVirtual { return build.ZMM() }

// repeated returns a vector with the same 32 bits in every lane.
func repeated(bits uint32) reg.VecVirtual {
	scalar, v := build.GP32(), build.YMM()
	build.MOVL(operand.U32(bits), scalar)
	build.VMOVD(scalar, v.AsX())
	build.VPBROADCASTD(v.AsX(), v)
	return v
}

const agreeSignature = "func(rows, words int, a, b *uint32, c *float32)"

// agree generates the loops that give minus the Hamming distance from each row
// to each lane. Count adds the set bits of a vector to a sum, and finish leaves
// a sum as 32-bit integers.
func agree(width int, vector func() reg.VecVirtual, count func(bits, sum reg.VecVirtual), finish func(sum reg.VecVirtual)) {
	rows, a, c := integer("rows"), integer("a"), integer("c")
	loop("row", rows, 1, func() {
		words, b, sums := integer("words"), integer("b"), cleared(panelBytes/width, vector)
		loop("word", words, 1, func() {
			word := vector()
			build.VPBROADCASTD(at(a, 0), word)
			for j, sum := range sums {
				differ := vector()
				build.VXORPS(at(b, j*width), word, differ)
				count(differ, sum)
			}
			advance(4, a)
			advance(panelBytes, b)
		})
		zero := cleared(1, vector)[0]
		for j, sum := range sums {
			finish(sum)
			build.VPSUBD(sum, zero, sum)
			build.VCVTDQ2PS(sum, sum)
			build.VMOVUPS(sum, at(c, j*width))
		}
		advance(panelBytes, c)
	})
	leave()
}

func agreeAVX512() {
	function("agreeAVX512", agreeSignature)
	agree(64, zmm, func(bits, sum reg.VecVirtual) {
		build.VPOPCNTD(bits, bits)
		build.VPADDD(bits, sum, sum)
	}, func(reg.VecVirtual) {})
}

// agreeAVX2 looks up the count of each half of a byte. It sums in signed 16-bit
// halves of a lane, which hold 2,047 words.
func agreeAVX2() {
	counts := build.GLOBL("nibbleCounts", build.RODATA|build.NOPTR)
	build.DATA(0, operand.U64(0x0302020102010100))
	build.DATA(8, operand.U64(0x0403030203020201))
	function("agreeAVX2", agreeSignature)
	table, nibble, bytes, pairs := build.YMM(), repeated(0x0f0f0f0f), repeated(0x01010101), repeated(0x00010001)
	build.VBROADCASTI128(counts, table)
	agree(32, ymm, func(low, sum reg.VecVirtual) {
		high := build.YMM()
		build.VPSRLW(operand.U8(4), low, high)
		for _, half := range []reg.VecVirtual{low, high} {
			build.VPAND(nibble, half, half)
			build.VPSHUFB(half, table, half)
		}
		build.VPADDB(high, low, low)
		build.VPMADDUBSW(bytes, low, low)
		build.VPADDW(low, sum, sum)
	}, func(sum reg.VecVirtual) { build.VPMADDWD(pairs, sum, sum) })
}

// reach generates, for each row, the mask of the lanes in which
// score + bias + slack·weight is not below the floor.
func reach() {
	function("reachAVX2", "func(rows int, scores, bias, slack, weight, floor *float32, masks *uint32)")
	rows, scores, bias, slack, masks := integer("rows"), integer("scores"), integer("bias"), integer("slack"), integer("masks")
	var weights, floors [4]reg.VecVirtual
	weight, floor := integer("weight"), integer("floor")
	for j := range weights {
		weights[j], floors[j] = load(weight, 32*j), load(floor, 32*j)
	}
	loop("row", rows, 1, func() {
		shift, scale := build.YMM(), build.YMM()
		build.VBROADCASTSS(at(bias, 0), shift)
		build.VBROADCASTSS(at(slack, 0), scale)
		for j := range weights {
			most, mask := build.YMM(), build.GP32()
			build.VADDPS(at(scores, 32*j), shift, most)
			build.VFMADD231PS(scale, weights[j], most)
			build.VCMPPS(operand.U8(5), floors[j], most, most) // not less than, so true of NaN
			build.VMOVMSKPS(most, mask)
			build.MOVB(mask.As8(), at(masks, j))
		}
		advance(panelBytes, scores)
		advance(4, bias, slack, masks)
	})
	leave()
}
