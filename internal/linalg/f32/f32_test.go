package f32

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func gaussian(seed uint64, rows, cols int) Matrix {
	rng, m := rand.New(rand.NewPCG(seed, 0)), New(rows, cols)
	for i := range rows {
		for k := range cols {
			m.Row(i)[k] = float32(rng.NormFloat64())
		}
	}
	return m
}

func signsOf(m Matrix) Bits {
	b := NewBits(m.Rows, m.Cols)
	for i := range m.Rows {
		Signs(b.Row(i), m.Row(i))
	}
	return b
}

// shapes are rows and columns on both sides of a tile, a word and a padded stride.
var shapes = [][2]int{{1, 1}, {5, 3}, {12, 31}, {13, 32}, {11, 33}, {25, 100}, {7, 512}, {2, 16384}}

func TestEveryKernelMultipliesAndCounts(t *testing.T) {
	for _, k := range available() {
		for _, shape := range shapes {
			m, q := gaussian(1, shape[0], shape[1]), gaussian(2, Lanes-1, shape[1])
			Scale(q.Row(0), m.Row(0), -1) // every bit differs
			products, agreements := make([]float32, roundUp(m.Rows, TileRows)*Lanes), make([]float32, m.Rows*Lanes)
			k.mul(Pack(q)[0], products, Lanes, m)
			k.agree(PackBits(signsOf(q))[0], agreements, signsOf(m))
			for i := range m.Rows {
				for j := range q.Rows {
					x, y := m.Row(i), q.Row(j)
					product, differ := plainly(x, y)
					if got := float64(products[i*Lanes+j]); math.Abs(got-product) > float64(m.Cols+1)*0x1p-24*Norm(x)*Norm(y) {
						t.Fatalf("%s, %v: product (%d, %d) is %g, want %g", k.name, shape, i, j, got, product)
					}
					if got := agreements[i*Lanes+j]; got != -differ {
						t.Fatalf("%s, %v: agreement (%d, %d) is %g, want %g", k.name, shape, i, j, got, -differ)
					}
				}
			}
		}
	}
}

func fixedOf(m Matrix) Fixed {
	f := NewFixed(m.Rows, m.Cols)
	for i := range m.Rows {
		f.Set(i, m.Row(i))
	}
	return f
}

func TestEveryKernelKeepsTheBoundInFixedPoint(t *testing.T) {
	for _, k := range available() {
		for _, shape := range shapes {
			m, q := gaussian(1, shape[0]+2, shape[1]), gaussian(2, Lanes-1, shape[1])
			Scale(q.Row(0), m.Row(0), -1e12) // the largest sum
			clear(m.Row(1))
			m.Row(2)[0] = 1e9 // the largest value
			products := make([]float32, roundUp(m.Rows, TileRows)*Lanes)
			k.mulFixed(&fixedOf(q).Pack()[0], products, fixedOf(m))
			for i := range m.Rows {
				for j := range q.Rows {
					x, y := m.Row(i), q.Row(j)
					if got, want := float64(products[i*Lanes+j]), Dot(x, y); !(math.Abs(got-want) <= FixedError(m.Cols)*Norm(x)*Norm(y)) {
						t.Fatalf("%s, %v: product (%d, %d) is %g, want %g", k.name, shape, i, j, got, want)
					}
				}
			}
		}
	}
}

func TestEveryKernelFindsTheFirstNearestCentroid(t *testing.T) {
	for _, k := range available() {
		for _, dims := range []int{1, 3, 8, 50} {
			points, places, c := gaussian(1, Lanes, dims), gaussian(2, 15, dims), NewCentroids(30, dims)
			for i := range c.Count() {
				c.Set(i, places.Row(i%places.Rows))
			}
			best := [Lanes]int32{29}
			k.nearest(Pack(points)[0], &best, c)
			for j, got := range best {
				for i := range places.Rows {
					if int(got) >= places.Rows || Distance(points.Row(j), c.At(i)) < Distance(points.Row(j), c.At(int(got)))-1e-4 {
						t.Fatalf("%s, %d dimensions: lane %d has centroid %d, and %d is nearer", k.name, dims, j, got, i)
					}
				}
			}
		}
	}
}

func plainly(x, y []float32) (product float64, differ float32) {
	for k := range x {
		product += float64(x[k]) * float64(y[k])
		if x[k] > 0 != (y[k] > 0) {
			differ++
		}
	}
	return product, differ
}

func TestEveryKernelReachesAlike(t *testing.T) {
	const rows = 9
	scores, extra := gaussian(1, rows, Lanes).Data, gaussian(2, 4, Lanes)
	bound, floor := Bound{extra.Row(0), extra.Row(1), (*[Lanes]float32)(extra.Row(2))}, (*[Lanes]float32)(extra.Row(3))
	bound.Bias[0], bound.Slack[0] = 0, 0
	scores[0], scores[1], scores[2] = floor[0], float32(math.NaN()), floor[2]-1
	want := make([]uint32, rows)
	reachPortable(bound, want, scores, floor)
	if want[0]&7 != 3 {
		t.Errorf("a tie and a NaN reach the floor, and a lower score does not, but the mask is %03b", want[0]&7)
	}
	for _, k := range available() {
		got := make([]uint32, rows)
		if k.reach(bound, got, scores, floor); !slices.Equal(got, want) {
			t.Errorf("%s: masks %x, want %x", k.name, got, want)
		}
	}
}

// A row of one value never reaches the assembly, so each is compared with the portable code.
func TestRowsRoundAsTheirValuesDo(t *testing.T) {
	m := gaussian(3, 3, 203)
	x, low, step := m.Row(0), m.Row(1), m.Row(2)
	copy(x, []float32{0, 1e-7, -3e-8, 65519, 65520, -1e30, math.MaxFloat32, 1 + 0x1p-8, 1 + 0x3p-8, 1 + 0x1p-11, 1 + 0x3p-11, 2.5})
	low[11], step[11] = 0, 1
	wide := make([]float64, len(x))
	for i := range wide {
		wide[i] = float64(x[i]) / 3
	}
	for name, do := range map[string]func(dst []float32, from, to int){
		"half":     func(dst []float32, i, j int) { RoundHalf(dst, x[i:j]) },
		"brain":    func(dst []float32, i, j int) { RoundBrain(dst, x[i:j]) },
		"levels":   func(dst []float32, i, j int) { RoundLevels(dst, x[i:j], low[i:], step[i:]) },
		"bins":     func(dst []float32, i, j int) { Bin(dst, x[i:j], low[i:], step[i:], 7, 0.5) },
		"scale":    func(dst []float32, i, j int) { Scale(dst, x[i:j], 0.3) },
		"subtract": func(dst []float32, i, j int) { Subtract(dst, x[i:j], low[i:]) },
		"narrow":   func(dst []float32, i, j int) { Narrow(dst, wide[i:j], 0.7) },
		"low":      func(dst []float32, i, j int) { Extend(dst, make([]float32, j-i), x[i:j]) },
		"high":     func(dst []float32, i, j int) { Extend(make([]float32, j-i), dst, x[i:j]) },
	} {
		got, want := make([]float32, len(x)), make([]float32, len(x))
		do(got, 0, len(x))
		for i := range x {
			if do(want[i:], i, i+1); got[i] != want[i] {
				t.Errorf("%s of %g is %g in a row, and %g alone", name, x[i], got[i], want[i])
			}
		}
	}
}

func TestKnownRoundings(t *testing.T) {
	x, got := []float32{1 + 0x1p-8, 1 + 0x3p-8, 1 + 0x1p-11, 1e6}, make([]float32, 4)
	if RoundBrain(got, x); !slices.Equal(got, []float32{1, 1 + 0x1p-6, 1, 999424}) {
		t.Errorf("bfloat16: %v", got)
	}
	if RoundHalf(got, x); !slices.Equal(got, []float32{x[0], x[1], 1, MaxHalf}) {
		t.Errorf("float16: %v", got)
	}
}

func TestSums(t *testing.T) {
	for _, shape := range shapes {
		m := gaussian(4, 2, shape[1])
		x, y := m.Row(0), m.Row(1)
		xy, _ := plainly(x, y)
		xx, _ := plainly(x, x)
		yy, _ := plainly(y, y)
		if got := Dot(x, y); math.Abs(got-xy) > 1e-10 {
			t.Errorf("Dot of %d values is %g, want %g", m.Cols, got, xy)
		}
		if dot, square := float64(FastDot(x, y)), float64(FastSquaredDistance(x, y)); math.Abs(dot-xy)+math.Abs(square-(xx+yy-2*xy)) > 1e-5*(xx+yy) {
			t.Errorf("the fast sums of %d values are %g and %g, want %g and %g", m.Cols, dot, square, xy, xx+yy-2*xy)
		}
		if got, want := Distance(x, y), math.Sqrt(xx+yy-2*xy); math.Abs(got-want) > 1e-10 {
			t.Errorf("Distance of %d values is %g, want %g", m.Cols, got, want)
		}
	}
}

func BenchmarkMul(b *testing.B) {
	m, panels := gaussian(1, 120, 768), Pack(gaussian(2, 1024, 768))
	dst := make([]float32, m.Rows*Lanes)
	for _, k := range available() {
		b.Run(k.name, func(b *testing.B) {
			for b.Loop() {
				for _, p := range panels {
					k.mul(p, dst, Lanes, m)
				}
			}
			b.ReportMetric(2*120*1024*768*float64(b.N)/float64(b.Elapsed()), "GFLOP/s")
		})
	}
}

func BenchmarkMulFixed(b *testing.B) {
	f, panels := fixedOf(gaussian(1, 120, 768)), fixedOf(gaussian(2, 1024, 768)).Pack()
	dst := make([]float32, f.Rows*Lanes)
	for _, k := range available() {
		b.Run(k.name, func(b *testing.B) {
			for b.Loop() {
				for i := range panels {
					k.mulFixed(&panels[i], dst, f)
				}
			}
			b.ReportMetric(2*120*1024*768*float64(b.N)/float64(b.Elapsed()), "GOP/s")
		})
	}
}

func BenchmarkAgree(b *testing.B) {
	rows, panels := signsOf(gaussian(1, 120, 768)), PackBits(signsOf(gaussian(2, 1024, 768)))
	dst := make([]float32, rows.Rows*Lanes)
	for b.Loop() {
		for _, p := range panels {
			p.Agree(dst, rows)
		}
	}
}
