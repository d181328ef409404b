package codec

import (
	"context"
	"math"

	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/stats/seed"
)

// signs keeps whether each value is above 0.
type signs struct{}

func (*signs) rows(to, from *View, _ Metric) {
	to.Bits.Rows = from.Rows.Rows
	for i := range from.Rows.Rows {
		f32.Signs(to.Bits.Row(i), from.Rows.Row(i))
	}
}

// rotatedBits is RaBitQ (Gao and Long, 2024). With c the centre, P the rotation and
// r = x − c, the row becomes z = sign(Pr)·‖r‖²/‖Pr‖₁, and z·P(q − c) is an unbiased
// estimate of r·(q − c). The rest of the score is exact: r·c + q·c for an inner
// product, and −‖r‖²/2 − ‖q − c‖²/2 for a distance.
type rotatedBits struct{ Rotation basis }

func (b *rotatedBits) fit(_ context.Context, t *training) (err error) {
	b.Rotation.Centre = t.sample.Mean()
	b.Rotation.Axes, err = haar(seed.Rand(t.seed, "codec rotated-bits", t.dims, t.dims), t.dims, t.dims)
	return err
}

func (b *rotatedBits) rows(to, from *View, m Metric) {
	const signBit = 1 << 31
	b.Rotation.project(to, from)
	for i := range to.Rows.Rows {
		r, z := to.centred.Row(i), to.Rows.Row(i)
		square := f32.Dot(r, r)
		if to.Bias[i] = -square / 2; m != L2 {
			to.Bias[i] = f32.Dot(r, b.Rotation.Centre)
		}
		sign := r // r has served
		for k, x := range z {
			sign[k] = math.Float32frombits(math.Float32bits(x)&signBit | math.Float32bits(1))
		}
		if sum := f32.Dot(sign, z); sum > 0 {
			f32.Scale(z, sign, float32(square/sum))
		}
	}
}

func (b *rotatedBits) queries(to, from *View, m Metric) {
	b.Rotation.project(to, from)
	for i := range to.Rows.Rows {
		if r := to.centred.Row(i); m == L2 {
			to.Bias[i] = -f32.Dot(r, r) / 2
		} else {
			to.Bias[i] = f32.Dot(from.Rows.Row(i), b.Rotation.Centre)
		}
	}
}
