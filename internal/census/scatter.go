package census

import (
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

// sketchRows bounds the relative error of an effective dimension taken from the
// sketch: its standard deviation is at most √(8/sketchRows), and usually a third of that.
const sketchRows = 2048

// A scatter gathers second moments: each column's exactly, and the rest as a
// CountSketch. Dense rows are taken about the first one, so that a large mean
// costs no digits.
type scatter struct {
	n                   float64
	origin, sum, square []float64
	buckets             []bucket
	shifted             []float64
}

// A bucket is a signed sum of rows, with the sum of the signs.
type bucket struct {
	sum   []float64
	signs float64
}

// add takes the row's bucket and sign from the bits of random.
func (s *scatter) add(r Row, random uint64) {
	if s.n++; s.n == 1 {
		s.sum, s.square = make([]float64, r.Width()), make([]float64, r.Width())
		if !r.Sparse {
			s.origin, s.shifted, s.buckets = r.Clone().Values, make([]float64, r.Width()), make([]bucket, sketchRows)
		}
	}
	if r.Sparse {
		for k, j := range r.Index {
			s.sum[j] += r.Values[k]
			s.square[j] += r.Values[k] * r.Values[k]
		}
		return
	}
	p := len(r.Values)
	origin, shifted, sum, square := s.origin[:p], s.shifted[:p], s.sum[:p], s.square[:p]
	for j, v := range r.Values {
		d := v - origin[j]
		shifted[j] = d
		sum[j] += d
		square[j] += d * d
	}
	sign := float64(random>>63)*2 - 1
	s.buckets[random%sketchRows].add(sign, shifted, sign)
}

func (b *bucket) add(weight float64, x []float64, signs float64) {
	if b.sum == nil {
		b.sum = make([]float64, len(x))
	}
	linalg.Axpy(weight, x, b.sum)
	b.signs += signs
}

func (s *scatter) merge(t *scatter) {
	if s.n == 0 {
		*s = *t
		return
	}
	shift := make([]float64, len(t.sum))
	for j := range t.origin {
		shift[j] = t.origin[j] - s.origin[j]
	}
	for j, d := range shift {
		s.square[j] += t.square[j] + d*(2*t.sum[j]+t.n*d)
		s.sum[j] += t.sum[j] + t.n*d
	}
	s.n += t.n
	for i, b := range t.buckets {
		if b.sum != nil {
			s.buckets[i].add(1, b.sum, 0)
			s.buckets[i].add(b.signs, shift, b.signs)
		}
	}
}

func (s *scatter) variance() []float64 {
	v := make([]float64, len(s.sum))
	for j, sum := range s.sum {
		v[j] = max(0, s.square[j]-sum*sum/s.n) / s.n
	}
	return v
}

// sketch returns the buckets, centred on the mean of the rows.
func (s *scatter) sketch() *mat.Dense {
	x := mat.NewDense(sketchRows, len(s.sum), nil)
	for i, b := range s.buckets {
		copy(x.RawRowView(i), b.sum)
		linalg.Axpy(-b.signs/s.n, s.sum, x.RawRowView(i))
	}
	return x
}
