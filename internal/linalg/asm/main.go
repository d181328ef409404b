// Command asm generates the assembly of packages linalg, f32 and onepass. It is a module
// of its own so that users of the library do not depend on avo.
package main

import (
	"flag"

	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

func main() {
	single := flag.Bool("f32", false, "generate the kernels of package f32")
	onePass := flag.Bool("onepass", false, "generate the kernels of package onepass")
	flag.Parse()
	build.ConstraintExpr("!purego")
	switch {
	case *single:
		panelKernels()
		rowKernels()
	case *onePass:
		onePassKernels()
	default:
		doubleKernels()
	}
	build.Generate()
}

func doubleKernels() {
	avx2.tile(6, 2)
	avx512.tile(8, 3)
	interleave()
	interleaveSingle()
	deal()
	dot()
	axpy()
	multiply()
	addSquares()
	combine()
	farthest()
	widen()
	for _, w := range []width{avx2, avx512} {
		w.dotFour()
		w.axpyFour()
		w.bothFour()
	}
	rotate()
	rotateChain()
	exp()
}

func at(base reg.Register, offset int) operand.Mem { return operand.Mem{Base: base, Disp: offset} }

func integer(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

// broadcast loads a float64 parameter into every lane of v.
func broadcast(name string, v reg.VecVirtual) reg.VecVirtual {
	param, err := build.Param(name).Resolve()
	if err != nil {
		panic(err)
	}
	build.VBROADCASTSD(param.Addr, v)
	return v
}

// loop repeats body while at least step of count remain.
func loop(label string, count reg.Register, step int, body func()) {
	build.Label(label)
	build.CMPQ(count, operand.U8(step))
	build.JL(operand.LabelRef(label + "_end"))
	body()
	build.SUBQ(operand.U8(step), count)
	build.JMP(operand.LabelRef(label))
	build.Label(label + "_end")
}

func advance(bytes int, pointers ...reg.Register) {
	for _, p := range pointers {
		build.ADDQ(operand.U32(bytes), p)
	}
}

func function(name, signature string) {
	build.TEXT(name, build.NOSPLIT, signature)
	build.Pragma("noescape")
}

func leave() {
	build.VZEROUPPER()
	build.RET()
}
