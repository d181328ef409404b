package search

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"unsafe"

	"github.com/cespare/xxhash/v2"
	"gonum.org/v1/gonum/floats"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/codec"
)

const (
	// maxDims bounds the width at which rows, sparse ones too, are held dense.
	maxDims = 16384
	// maxSquare is the largest squared norm whose inner products float32 holds.
	maxSquare = 1e36
	// A squared norm under leastSquare, or over its inverse, is near the end of what float64 holds.
	leastSquare = 1e-200
)

// Counts says what became of the records of a source.
type Counts struct {
	// Records counts them all. NonFinite ones hold a NaN or an infinity, or would
	// overflow float32. Empty ones have no vector. Zero ones have no cosine.
	Records, NonFinite, Empty, Zero int
	// Fingerprint is the sum of the usable rows' hashes, and so does not depend on their order.
	Fingerprint uint64
}

// A Read is a source that has been read to its end.
type Read struct {
	Counts
	Origin generators.Origin
	Dims   int
}

// Usable returns how many records are left.
func (c Counts) Usable() int { return c.Records - c.NonFinite - c.Empty - c.Zero }

func (c Counts) plus(o Counts) Counts {
	return Counts{c.Records + o.Records, c.NonFinite + o.NonFinite, c.Empty + o.Empty, c.Zero + o.Zero, c.Fingerprint + o.Fingerprint}
}

// scan reads a source through [generators.Shards], which holds it to the contract of a row.
func scan(ctx context.Context, source generators.Source, yield func(*generators.Row) error) (generators.Origin, error) {
	if _, held := source.(generators.Shards); !held {
		source = generators.Shards{source}
	}
	return source.Scan(ctx, yield)
}

func width(r *generators.Row) int { return cmp.Or(r.Dims, len(r.Values)) }

// Dims returns the dimension of the first vector in a source.
func Dims(ctx context.Context, source generators.Source) (dims int, err error) {
	enough := errors.New("enough")
	_, err = scan(ctx, source, func(r *generators.Row) error {
		if dims = width(r); dims > 0 {
			return enough
		}
		return nil
	})
	switch {
	case dims > maxDims:
		return 0, fmt.Errorf("the vectors have %d dimensions, and a search takes at most %d", dims, maxDims)
	case dims > 0:
		return dims, nil
	}
	return 0, cmp.Or(err, errors.New("there are no vectors"))
}

// A narrower turns records into the float32 rows of a search, and counts them.
type narrower struct {
	Counts
	metric codec.Metric
	dense  []float64
	// hash is that of the last usable row. Copies of a row share it, wherever they lie.
	hash uint64
	// norm is that of the last record, as it is stored.
	norm float64
}

func newNarrower(metric codec.Metric, dims int) *narrower {
	return &narrower{metric: metric, dense: make([]float64, dims)}
}

// narrow writes a record to dst, at unit norm under the cosine, and reports whether it is usable.
func (n *narrower) narrow(dst []float32, r *generators.Row) (bool, error) {
	n.Records++
	switch dims := width(r); {
	case dims == 0:
		n.Empty++
		return false, nil
	case dims != len(dst):
		return false, fmt.Errorf("row %d has %d dimensions, but the corpus has %d", n.Records-1, dims, len(dst))
	}
	x := n.values(r)
	square, scale := linalg.Dot(x, x), 1.0
	if n.norm = math.Sqrt(square); n.metric == codec.Cosine {
		if !(square > leastSquare && square < 1/leastSquare) {
			x, square = n.rescaled(x)
		}
		scale = 1 / math.Sqrt(square)
	}
	switch {
	case math.IsInf(scale, 1):
		n.Zero++
	case !(square*scale*scale <= maxSquare):
		n.NonFinite++
	default:
		f32.Narrow(dst, x, scale)
		n.hash = xxhash.Sum64(unsafe.Slice((*byte)(unsafe.Pointer(&dst[0])), 4*len(dst)))
		n.Fingerprint += n.hash
		return true, nil
	}
	return false, nil
}

func (n *narrower) values(r *generators.Row) []float64 {
	if r.Dims == 0 {
		return r.Values
	}
	clear(n.dense)
	for i, k := range r.Index {
		n.dense[k] = r.Values[i]
	}
	return n.dense
}

// rescaled returns a multiple of x whose square neither overflows nor vanishes, and that square.
func (n *narrower) rescaled(x []float64) ([]float64, float64) {
	_, exponent := math.Frexp(floats.Norm(x, math.Inf(1)))
	for k, v := range x {
		n.dense[k] = math.Ldexp(v, -exponent)
	}
	return n.dense, linalg.Dot(n.dense, n.dense)
}
