package summary

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/linalg/onepass"
)

// sketchRows bounds the relative error of an effective dimension taken from the
// sketch: its standard deviation is at most √(8/sketchRows), and usually a third of that.
const sketchRows = 2048

// A scatter gathers second moments: each column's exactly, and the rest as a
// CountSketch. Dense rows are taken about the first one, so that a large mean
// costs no digits.
type scatter struct {
	N                   float64
	Origin, Sum, Square []float64
	// Buckets is nil until [Builder.startSketch].
	Buckets []bucket
	unused  bucket
}

// A bucket is a signed sum of rows, with the sum of the signs.
type bucket struct {
	Sum   []float64
	Signs float64
}

// add takes the row's bucket and sign from the bits of random. A weight of −1 takes back a row that was added.
func (s *scatter) add(r Row, random uint64, weight float64) {
	if s.N += weight; s.Sum == nil {
		s.Sum, s.Square = make([]float64, r.Width()), make([]float64, r.Width())
		if !r.Sparse {
			s.Origin = r.Clone().Values
		}
	}
	if r.Sparse {
		for k, j := range r.Index {
			s.Sum[j] += weight * r.Values[k]
			s.Square[j] += weight * r.Values[k] * r.Values[k]
		}
		return
	}
	b, sign := s.place(random)
	if b.Sum == nil {
		b.Sum = make([]float64, len(r.Values))
	}
	onepass.Moments(weight, sign, r.Values, s.Origin, s.Sum, s.Square, b.Sum)
	b.Signs += weight * sign
}

func (s *scatter) place(random uint64) (b *bucket, sign float64) {
	if len(s.Buckets) == 0 {
		return &s.unused, 0
	}
	return &s.Buckets[random%sketchRows], float64(random>>63)*2 - 1
}

// startSketch puts the rows so far into the buckets, if that has not been done. It must come
// before the pool lets a row go. A set that fits in the sample needs no sketch, nor its memory.
func (c *Builder) startSketch() {
	s := &c.scatter
	if s.Buckets != nil || c.sparse {
		return
	}
	s.Buckets = make([]bucket, sketchRows)
	moved := make([]float64, len(s.Origin))
	for _, item := range c.pool.Items {
		b, sign := s.place(mix(item.Key))
		b.add(sign, floats.SubTo(moved, item.Value.Values, s.Origin), sign)
	}
}

func (b *bucket) add(weight float64, x []float64, signs float64) {
	if b.Sum == nil {
		b.Sum = make([]float64, len(x))
	}
	linalg.Axpy(weight, x, b.Sum)
	b.Signs += signs
}

func (s *scatter) merge(t *scatter) {
	if s.N == 0 {
		*s = *t
		return
	}
	shift := make([]float64, len(t.Sum))
	for j := range t.Origin {
		shift[j] = t.Origin[j] - s.Origin[j]
	}
	for j, d := range shift {
		s.Square[j] += t.Square[j] + d*(2*t.Sum[j]+t.N*d)
		s.Sum[j] += t.Sum[j] + t.N*d
	}
	s.N += t.N
	for i, b := range t.Buckets {
		if b.Sum != nil {
			s.Buckets[i].add(1, b.Sum, 0)
			s.Buckets[i].add(b.Signs, shift, b.Signs)
		}
	}
}

func (s *scatter) variance() []float64 {
	v := make([]float64, len(s.Sum))
	for j, sum := range s.Sum {
		v[j] = max(0, s.Square[j]-sum*sum/s.N) / s.N
	}
	return v
}

// sketch returns the buckets, centred on the mean of the rows.
func (s *scatter) sketch() *mat.Dense {
	x := linalg.New(sketchRows, len(s.Sum))
	for i, b := range s.Buckets {
		if b.Sum == nil {
			continue // a row that is never written takes no memory
		}
		copy(x.RawRowView(i), b.Sum)
		linalg.Axpy(-b.Signs/s.N, s.Sum, x.RawRowView(i))
	}
	return x
}
