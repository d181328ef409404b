package main

import (
	"time"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/stats/seed"
)

// matrixBenchmarks time the kernels on 2000 × 768 float64 values.
func matrixBenchmarks() []benchmark {
	const n, p = 2000, 768
	on := func(name, what string, work func(dst, x, y, k *mat.Dense) error) benchmark {
		return benchmark{name, what, func() (func() (cost, error), error) {
			rng := seed.Rand(1, "bench")
			x, k, dst := linalg.New(n, p), linalg.New(n, n), linalg.New(n, n)
			x.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, x)
			y := mat.DenseCopyOf(x)
			linalg.Gram(k, x)
			for i := range n {
				k.Set(i, i, k.At(i, i)+100)
			}
			return func() (cost, error) {
				start := time.Now()
				err := work(dst, x, y, k)
				return cost{wall: time.Since(start)}, err
			}, nil
		}}
	}
	return []benchmark{
		on("gram", "x·xᵀ", func(dst, x, _, _ *mat.Dense) error { linalg.Gram(dst, x); return nil }),
		on("gemm", "x·yᵀ", func(dst, x, y, _ *mat.Dense) error { linalg.Gemm(1, x, y.T(), 0, dst); return nil }),
		// The copy is timed, since SciPy's cholesky makes one too.
		on("cholesky", "a copy and its factor", func(dst, _, _, k *mat.Dense) error { dst.Copy(k); return linalg.Cholesky(dst) }),
	}
}
