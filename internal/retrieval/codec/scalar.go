package codec

import (
	"context"
	"math"
	"slices"

	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/topk"
)

type (
	half  struct{}
	brain struct{}
)

func (*half) rows(to, from *View, m Metric)  { to.mapRows(from, m, f32.RoundHalf) }
func (*brain) rows(to, from *View, m Metric) { to.mapRows(from, m, f32.RoundBrain) }

// leastNormal is the least normal float32. It is the gap of a constant dimension, where every value is at level 0 whatever the gap.
const leastNormal = 0x1p-126

func gaps(r Range, levels int) []float32 {
	gap := make([]float32, len(r.Low))
	for k, low := range r.Low {
		gap[k] = max((r.High[k]-low)/float32(levels-1), leastNormal)
	}
	return gap
}

// A scalar quantiser spreads even levels over the range of each dimension, as FAISS's does.
type scalar struct {
	Levels   int
	Low, Gap []float32
}

func (s *scalar) setRange(r Range) { s.Low, s.Gap = slices.Clone(r.Low), gaps(r, s.Levels) }

func (s *scalar) rows(to, from *View, m Metric) {
	to.mapRows(from, m, func(dst, row []float32) { f32.RoundLevels(dst, row, s.Low, s.Gap) })
}

// rawCodes is the int8 of sentence-transformers. Each dimension has a range of its own, and the codes
// are scored as they are, so every dimension counts alike and the middle of its range becomes 0.
type rawCodes struct{ Low, Gap []float32 }

func (c *rawCodes) setRange(r Range) { c.Low, c.Gap = slices.Clone(r.Low), gaps(r, 256) }

func (c *rawCodes) rows(to, from *View, m Metric) {
	middle := slices.Repeat([]float32{128}, len(c.Low))
	to.mapRows(from, m, func(dst, row []float32) {
		f32.Bin(dst, row, c.Low, c.Gap, 255, 0)
		f32.Subtract(dst, dst, middle)
	})
}

// oneRange is Lucene's 7-bit quantiser. One range serves all dimensions, and leaves out about one value
// of each row. Queries are coded too, and an inner product gets a correction from each vector.
type oneRange struct{ Low, High float32 }

// Lucene takes the quantiles of batches of so many rows, and averages them. It clips at most a tenth of the values.
const quantileBatch, mostClipped = 20, 0.1

func (q *oneRange) fit(_ context.Context, t *training) error { //nolint:unparam // It is a fitter.
	rows := min(quantileBatch, t.sample.Rows)
	clipped := min(mostClipped, 1/float64(t.dims+1))
	beyond := int(float64(rows*t.dims)*clipped/2 + 0.5)
	batches := t.sample.Rows / rows
	var sums [2]float64
	for side, sign := range []float64{-1, 1} {
		for batch := range batches {
			extremes := topk.New(beyond + 1)
			for i := range rows {
				for _, x := range t.sample.Row(batch*rows + i) {
					if score := sign * float64(x); score > extremes.Floor() {
						extremes.Offer(0, score)
					}
				}
			}
			sums[side] += sign * extremes.Floor()
		}
	}
	q.Low, q.High = float32(sums[0]/float64(batches)), float32(sums[1]/float64(batches))
	return nil
}

// rows takes each value x to z, its level's height above the low end l. The product of two
// vectors is then Σ z·z′, plus the correction Σ l(x − l/2) + (x − l − z)z of each.
func (q *oneRange) rows(to, from *View, m Metric) {
	gap := max((q.High-q.Low)/127, leastNormal)
	lows, steps := slices.Repeat([]float32{q.Low}, to.Rows.Cols), slices.Repeat([]float32{gap}, to.Rows.Cols)
	to.mapRows(from, m, func(dst, row []float32) {
		f32.Bin(dst, row, lows, steps, (q.High-q.Low)/gap, 0.5)
		f32.Scale(dst, dst, gap)
	})
	if m == L2 {
		return
	}
	low, ones := float64(q.Low), slices.Repeat([]float32{1}, to.Rows.Cols)
	for i := range to.Rows.Rows {
		x, z := from.Rows.Row(i), to.Rows.Row(i)
		to.Bias[i] = low*(f32.Dot(x, ones)-f32.Dot(z, ones)-low*float64(len(x))/2) + f32.Dot(x, z) - f32.Dot(z, z)
	}
}

// Step returns the root mean square gap between the levels of a codec under the
// given ranges, or 0 if it does not decode to even levels.
func (p *Plan) Step(codec int, r Ranges) float64 {
	s := p.Stages[p.Ends[codec]]
	q, ok := s.Coder.(*scalar)
	if !ok {
		return 0
	}
	return f32.Distance(r[s.Parent].High, r[s.Parent].Low) / math.Sqrt(float64(s.Dims)) / float64(q.Levels-1)
}

// Saturates reports whether a codec rounds to float16, and a row of the given norm may exceed its range.
func (p *Plan) Saturates(norm float64) bool {
	return norm > f32.MaxHalf && slices.ContainsFunc(p.Stages, func(s *Stage) bool { return s.Name == "float16" })
}
