package columnar

import (
	"fmt"
	"math/bits"
	"slices"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/encoding"
	"github.com/parquet-go/parquet-go/encoding/rle"
	"github.com/parquet-go/parquet-go/format"
)

// values holds those of a page, in the one slice that suits their type.
type values struct {
	singles  []float32
	doubles  []float64
	integers []int64
	bytes    [][]byte
}

func (v *values) count() int { return len(v.singles) + len(v.doubles) + len(v.integers) + len(v.bytes) }

func decodeLevels(dst, data []byte, n, most int) (_ []byte, err error) {
	if most == 0 {
		return nil, nil
	}
	width := bits.Len(uint(most))
	if !runsFit(data, width, n) {
		return nil, errPage
	}
	if dst, err = (&rle.Encoding{BitWidth: width}).DecodeLevels(dst[:0], data); err == nil && len(dst) < n {
		err = errPage
	}
	return dst, err
}

func (p *pages) decode(v *values, e encoding.Encoding, data []byte) (err error) {
	v.integers, v.bytes = v.integers[:0], v.bytes[:0]
	var all []byte
	switch physical := p.physical; {
	case physical == format.Float:
		v.singles, err = e.DecodeFloat(v.singles[:0], data)
	case physical == format.Double:
		v.doubles, err = e.DecodeDouble(v.doubles[:0], data)
	case physical == format.Int64:
		v.integers, err = e.DecodeInt64(v.integers, data)
	case physical == format.Int32 && e.Encoding() == format.DeltaBinaryPacked: // the sums are right modulo 2³², however wide the deltas
		v.integers, err = e.DecodeInt64(v.integers, data)
		for i, n := range v.integers {
			v.integers[i] = int64(int32(n))
		}
	case physical == format.Int32:
		p.indices, err = e.DecodeInt32(p.indices[:0], data)
		for _, n := range p.indices {
			v.integers = append(v.integers, int64(n))
		}
	case physical == format.Boolean:
		all, err = e.DecodeBoolean(nil, data)
		for i := range 8 * len(all) {
			v.integers = append(v.integers, int64(all[i/8]>>(i%8)&1))
		}
	case physical == format.FixedLenByteArray:
		all, err = e.DecodeFixedLenByteArray(nil, data, p.size)
		v.bytes = slices.AppendSeq(v.bytes, slices.Chunk(all, p.size))
	case physical == format.ByteArray:
		var offsets []uint32
		all, offsets, err = e.DecodeByteArray(nil, data, nil)
		for i := 1; i < len(offsets) && err == nil; i++ {
			v.bytes = append(v.bytes, all[offsets[i-1]:offsets[i]])
		}
	default:
		err = fmt.Errorf("values of the type %v are not read", physical)
	}
	return err
}

// lookUp takes n values from the dictionary.
func (p *pages) lookUp(data []byte, n int) (err error) {
	if p.indices, err = parquet.RLEDictionary.DecodeInt32(p.indices[:0], data); err != nil {
		return err
	}
	if len(p.indices) < n && p.dictionary.count() == 1 { // some writers leave out indices of no bits
		p.indices = make([]int32, n)
	}
	if len(p.indices) < n || slices.Min(p.indices[:n]) < 0 || int(slices.Max(p.indices[:n])) >= p.dictionary.count() {
		return errPage
	}
	at, d := p.indices[:n], &p.dictionary
	p.values = values{gather(p.singles, d.singles, at), gather(p.doubles, d.doubles, at), gather(p.integers, d.integers, at), gather(p.bytes, d.bytes, at)}
	return nil
}

func gather[T any](dst, from []T, at []int32) []T {
	if len(from) == 0 {
		return nil
	}
	dst = slices.Grow(dst[:0], len(at))[:len(at)]
	for i, j := range at {
		dst[i] = from[j]
	}
	return dst
}
