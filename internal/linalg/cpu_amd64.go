//go:build !purego

package linalg

import "golang.org/x/sys/cpu"

var hasAVX2 = cpu.X86.HasAVX2 && cpu.X86.HasFMA

// available returns the kernels that this processor can run, the fastest first.
func available() []kernel {
	wrap := func(tile func(int, float64, *float64, *float64, *float64, int)) tileFunc {
		return func(depth int, alpha float64, a, b, c []float64, stride int) {
			tile(depth, alpha, &a[0], &b[0], &c[0], stride)
		}
	}
	var list []kernel
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ {
		list = append(list, kernel{"AVX-512", 12, 16, wrap(tileAVX512)})
	}
	if hasAVX2 {
		list = append(list, kernel{"AVX2", 6, 8, wrap(tileAVX2)})
	}
	return append(list, portable)
}
