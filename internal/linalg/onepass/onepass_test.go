package onepass

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"pgregory.net/rapid"

	"example.com/embedverify/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestKernelsAgreeWithPlainLoops(t *testing.T) {
	for _, p := range []int{1, 31, 32, 33, 95, 96, 300} {
		rows := testenv.Gaussian(uint64(p), 5, p)
		x, origin, sum, square, bucket := rows.RawRowView(0), rows.RawRowView(1), rows.RawRowView(2), rows.RawRowView(3), rows.RawRowView(4)
		total, largest, minusZero := Totals(x)
		if math.Abs(total-floats.Sum(x)) > 1e-12 || largest != floats.Norm(x, math.Inf(1)) || minusZero {
			t.Errorf("%d values: totals %g, %g, %t", p, total, largest, minusZero)
		}
		var folded [Lanes]float64
		want := slices.Concat(sum, square, bucket)
		for j, v := range x {
			folded[j%Lanes] += float64(v * origin[j])
			d := v - origin[j]
			want[j], want[p+j], want[2*p+j] = want[j]-d, want[p+j]-d*d, want[2*p+j]+d
		}
		if got := Fold(x, origin); got != folded {
			t.Errorf("%d values: folded to %v, want %v", p, got, folded)
		}
		if Moments(-1, -1, x, origin, sum, square, bucket); !floats.EqualApprox(slices.Concat(sum, square, bucket), want, 1e-13) {
			t.Errorf("%d values: the moments differ", p)
		}
		for j := range x {
			x[j] = math.Copysign(0, -1)
			_, _, minus := Totals(x)
			x[j] = 0
			if _, _, plus := Totals(x); plus || !minus {
				t.Errorf("%d values: at %d, 0 gives %t and −0 gives %t", p, j, plus, minus)
			}
		}
	}
}

func TestWidenGivesWhatAConversionDoes(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		bits, b := rapid.SliceOfN(rapid.Uint32(), 30, 100).Draw(t, "bits"), []byte{0} // so that they are not aligned
		for _, v := range bits {
			b = binary.LittleEndian.AppendUint32(b, v)
		}
		got := make([]float64, len(bits))
		Widen(got, b[1:])
		for j, v := range bits {
			if want := float64(math.Float32frombits(v)); math.Float64bits(got[j]) != math.Float64bits(want) {
				t.Fatalf("value %d is %g, want %g", j, got[j], want)
			}
		}
	})
}
