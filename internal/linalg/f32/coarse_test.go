package f32

import (
	"math"
	"slices"
	"testing"
)

// extreme overwrites the first rows with those that give the largest sums, codes and errors.
func extreme(m Matrix) Matrix {
	for i, value := range []func(k int) float32{
		func(int) float32 { return 1 },
		func(int) float32 { return -1e12 },
		func(int) float32 { return 0 },
		func(k int) float32 { return float32(max(0, 1-k)) },
		func(k int) float32 { return float32(max(0, 2-k)) * -1e-25 },
		func(k int) float32 { return float32(k / 2 % 2) },
		func(k int) float32 { return float32(1 - min(k/chunk, 1)) },
		func(k int) float32 { return float32(max(1, 300-1000*k)) },
	} {
		for k := range m.Cols {
			m.Row(i)[k] = value(k)
		}
	}
	return m
}

func TestEveryKernelBoundsTheProductFromBytes(t *testing.T) {
	const extremes = 8
	for _, k := range available() {
		for _, shape := range shapes {
			m, q := extreme(gaussian(1, extremes+shape[0], shape[1])), extreme(gaussian(2, Lanes-1, shape[1]))
			rows, lanes, coarse := fixedOf(m), fixedOf(q), NewCoarse(m.Rows, m.Cols)
			coarse.set(rows, k.rowRange)
			products := make([]float32, roundUp(m.Rows, TileRows)*Lanes)
			bounds, want, panel := slices.Clone(products), slices.Clone(products), &lanes.packCoarse(k.laneRange)[0]
			k.mulFixed(&lanes.Pack()[0], products, rows)
			k.mulCoarse(panel, bounds, coarse)
			coarsePortable(panel, want, coarse)
			for i := range m.Rows {
				for j := range q.Rows {
					at, most := i*Lanes+j, math.Inf(1)
					if min(i, j) >= extremes && m.Cols >= chunk {
						most = 0.05 * Norm(m.Row(i)) * Norm(q.Row(j))
					}
					if over := float64(bounds[at] - products[at]); !(over >= 0 && over <= most) || bounds[at] != want[at] {
						t.Fatalf("%s, %v: product (%d, %d) is %g, its bound %g, and the portable one %g", k.name, shape, i, j, products[at], bounds[at], want[at])
					}
					if got := rows.Dot(i, &lanes, j); got != products[at] {
						t.Fatalf("%s, %v: product (%d, %d) is %g in a panel, and %g alone", k.name, shape, i, j, products[at], got)
					}
				}
			}
		}
	}
}

func TestEveryKernelCoarsensAlike(t *testing.T) {
	for _, k := range available() {
		for _, shape := range shapes {
			f := fixedOf(extreme(gaussian(1, 12, shape[1])))
			for i := range f.Rows {
				x := f.row(i)
				largest, square := extentPortable(x)
				if l, s := k.extent(x); l != largest || s != square {
					t.Fatalf("%s, %v: row %d has the extent %d and %d, want %d and %d", k.name, shape, i, l, s, largest, square)
				}
				got, want, step := make([]uint8, len(x)), make([]uint8, len(x)), 2+int(largest)/127
				if k.coarsen(got, x, step) != coarsenPortable(want, x, step) || !slices.Equal(got, want) || k.fixedDot(x, x) != fixedDotPortable(x, x) {
					t.Fatalf("%s, %v: row %d is not as the portable code has it", k.name, shape, i)
				}
			}
		}
	}
}

func BenchmarkMulCoarse(b *testing.B) {
	f, c, panels := fixedOf(gaussian(1, 120, 768)), NewCoarse(120, 768), fixedOf(gaussian(2, 1024, 768)).PackCoarse()
	c.Set(f)
	dst := make([]float32, f.Rows*Lanes)
	for b.Loop() {
		for i := range panels {
			panels[i].Mul(dst, c)
		}
	}
	b.ReportMetric(2*120*1024*768*float64(b.N)/float64(b.Elapsed()), "GOP/s")
}
