package summary

import (
	"encoding/binary"
	"math"
	"unsafe"

	"github.com/cespare/xxhash/v2"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/linalg/onepass"
)

// A Gauge holds the metrics of a row that depend on no other row.
type Gauge struct {
	hash  uint64
	sum   float64
	entry sketch.Entry
}

// Gauge measures a row.
func (r Row) Gauge() Gauge {
	text := sketch.HashText(r.Text)
	if r.Width() == 0 {
		return Gauge{entry: sketch.Describe(nil, nil, math.NaN(), 0, text)}
	}
	sum, largest, minusZero := onepass.Totals(r.Values)
	return Gauge{r.hash(minusZero), sum, sketch.Describe(r.Values, r.Index, r.Norm(), largest, text)}
}

// hash returns a hash of the row's values, in which −0 is 0. Most rows have none, and are hashed where they lie.
func (r Row) hash(minusZero bool) uint64 {
	if littleEndian := binary.NativeEndian.Uint16([]byte{1, 0}) == 1; littleEndian && !minusZero && !r.Sparse {
		return xxhash.Sum64(unsafe.Slice((*byte)(unsafe.Pointer(&r.Values[0])), 8*len(r.Values)))
	}
	var room [1 << 13]byte // on the stack, and enough for most rows
	b := room[:0]
	for _, v := range r.Values {
		if v == 0 {
			v = 0
		}
		b = binary.LittleEndian.AppendUint64(b, math.Float64bits(v))
	}
	for _, j := range r.Index {
		b = binary.LittleEndian.AppendUint64(b, uint64(j))
	}
	return xxhash.Sum64(b)
}
