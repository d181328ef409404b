package summary

import (
	"encoding/binary"
	"math"
	"slices"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/linalg/onepass"
)

// A Gauge holds the metrics of a row that depend on no other row.
type Gauge struct {
	hash      uint64
	sum, norm float64
	text      sketch.Text
}

// Gauge measures a row. One goroutine may call it while another calls [Builder.AddGauged].
func (c *Builder) Gauge(r Row) (g Gauge) {
	if g.text = sketch.HashText(r.Text); r.Width() > 0 {
		g.hash, g.sum = c.hash(r)
		g.norm = r.Norm()
	}
	return g
}

// A hasher has room for the bytes of a row.
type hasher struct{ bytes []byte }

// hash returns a hash of the row's values, in which −0 is 0, and their sum.
func (c *hasher) hash(r Row) (hash uint64, sum float64) {
	sum, _, minusZero := onepass.Totals(r.Values)
	// Most rows are hashed where they lie: to copy them costs more than the hash.
	if littleEndian := binary.NativeEndian.Uint16([]byte{1, 0}) == 1; littleEndian && !minusZero && !r.Sparse {
		return xxhash.Sum64(unsafe.Slice((*byte)(unsafe.Pointer(&r.Values[0])), 8*len(r.Values))), sum
	}
	b := slices.Grow(c.bytes[:0], 8*len(r.Values))[:8*len(r.Values)]
	for j, v := range r.Values {
		if v == 0 {
			v = 0
		}
		binary.LittleEndian.PutUint64(b[8*j:], math.Float64bits(v))
	}
	for _, j := range r.Index {
		b = binary.LittleEndian.AppendUint64(b, uint64(j))
	}
	c.bytes = b
	return xxhash.Sum64(b), sum
}
