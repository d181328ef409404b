package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// step loads a parameter that counts float64s, as a count of bytes.
func step(name string) reg.Register {
	r := integer(name)
	build.SHLQ(operand.U8(3), r)
	return r
}

// interleave generates dst[k·width + i] = src[i·stride + k], for four rows i and n columns k.
func interleave() {
	function("interleaveAVX2", "func(n int, src *float64, stride int, dst *float64, width int)")
	n, stride, dst, width := integer("n"), step("stride"), integer("dst"), step("width")
	rows := []reg.Register{integer("src")}
	for i := range 3 {
		next := build.GP64()
		build.LEAQ(operand.Mem{Base: rows[i], Index: stride, Scale: 1}, next)
		rows = append(rows, next)
	}
	loop("four", n, 4, func() {
		for offset := 0; offset < 32; offset += 16 {
			// Two columns of rows 0 and 2, and of rows 1 and 3.
			var pairs [2]reg.VecVirtual
			for i := range pairs {
				pairs[i] = build.YMM()
				build.VBROADCASTF128(at(rows[i], offset), pairs[i])
				build.VINSERTF128(operand.U8(1), at(rows[i+2], offset), pairs[i], pairs[i])
			}
			first, second := build.YMM(), build.YMM()
			build.VUNPCKLPD(pairs[1], pairs[0], first)
			build.VUNPCKHPD(pairs[1], pairs[0], second)
			for _, column := range []reg.VecVirtual{first, second} {
				build.VMOVUPD(column, at(dst, 0))
				build.ADDQ(width, dst)
			}
		}
		for _, row := range rows { // the rows are too short for the processor's own fetching
			build.PREFETCHT0(operand.Mem{Base: row, Index: stride, Scale: 8})
		}
		advance(32, rows...)
	})
	leave()
}

// interleaveSingle generates dst[k·32 + i] = src[i·stride + k], for eight rows i and n columns k of float32.
func interleaveSingle() {
	function("interleaveSingleAVX2", "func(n int, src *float32, stride int, dst *float32)")
	n, stride, dst := integer("n"), integer("stride"), integer("dst")
	rows := []reg.Register{integer("src")}
	for i := range 7 {
		next := build.GP64()
		build.LEAQ(operand.Mem{Base: rows[i], Index: stride, Scale: 4}, next)
		rows = append(rows, next)
	}
	loop("four", n, 4, func() {
		var v [4]reg.VecVirtual // rows i and i + 4
		for i := range v {
			v[i] = build.YMM()
			build.VBROADCASTF128(at(rows[i], 0), v[i])
			build.VINSERTF128(operand.U8(1), at(rows[i+4], 0), v[i], v[i])
		}
		for range 2 { // two perfect shuffles transpose 4 × 4 entries
			old := v
			for i := range 2 {
				v[2*i], v[2*i+1] = build.YMM(), build.YMM()
				build.VUNPCKLPS(old[i+2], old[i], v[2*i])
				build.VUNPCKHPS(old[i+2], old[i], v[2*i+1])
			}
		}
		for k, column := range v {
			build.VMOVUPS(column, at(dst, k*panelBytes))
		}
		advance(4*panelBytes, dst)
		advance(16, rows...)
	})
	leave()
}

// deal generates dst[i·stride + k] = src[i·width + k], for n pieces i of an even width.
// It asks for what lies ahead of src to be fetched.
func deal() {
	function("dealAVX2", "func(n, width int, src, dst *float64, stride, ahead int)")
	n, width, src, dst, stride := integer("n"), integer("width"), integer("src"), integer("dst"), step("stride")
	ahead := step("ahead")
	loop("piece", n, 1, func() {
		left, to := build.GP64(), build.GP64()
		build.MOVQ(width, left)
		build.MOVQ(dst, to)
		loop("four", left, 4, func() {
			build.PREFETCHT0(operand.Mem{Base: src, Index: ahead, Scale: 1})
			build.VMOVUPD(load(src, 0), at(to, 0))
			advance(32, src, to)
		})
		loop("two", left, 2, func() {
			v := build.XMM()
			build.VMOVUPD(at(src, 0), v)
			build.VMOVUPD(v, at(to, 0))
			advance(16, src, to)
		})
		build.ADDQ(stride, dst)
	})
	leave()
}
