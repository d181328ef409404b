package faiss

import (
	"fmt"
	"sync"

	"example.com/embedverify/internal/read/dtype"
)

// A quantizer says what the code of a row stands for.
type quantizer struct {
	// name is its word in index_factory, and size the bytes of a code.
	name string
	size int64
	// element is set if a code is a float for each dimension.
	element dtype.Type
	// decode writes the vector of a code. It is nil for float32 values, which are used in place.
	decode func(vector []float32, code []byte)
	// implied marks the codes of a multi-index, which are not stored: a row's code is its number.
	implied bool
}

func floats(dims int) quantizer {
	return quantizer{name: "Flat", size: 4 * int64(dims), element: dtype.Float32}
}

// field returns field i of a code whose fields have up to 24 bits, and begin at the lowest bit of its first byte.
func field(code []byte, i, bits int) int {
	if bits == 8 {
		return int(code[i])
	}
	first, word := i*bits, 0
	for at := (first + bits - 1) / 8; at >= first/8; at-- {
		word = word<<8 | int(code[at])
	}
	return word >> (first % 8) & (1<<bits - 1)
}

// scalarKinds has the values of ScalarQuantizer::QuantizerType, in order. A value is a float, or a
// level in a range (of its dimension, or of them all if uniform), or its field less an offset.
var scalarKinds = []struct {
	name, float     string
	bits            int
	ranged, uniform bool
	offset          float32
}{
	{name: "SQ8", bits: 8, ranged: true},
	{name: "SQ4", bits: 4, ranged: true},
	{name: "SQ8_uniform", bits: 8, ranged: true, uniform: true},
	{name: "SQ4_uniform", bits: 4, ranged: true, uniform: true},
	{name: "SQfp16", bits: 16, float: "float16"},
	{name: "SQ8_direct", bits: 8},
	{name: "SQ6", bits: 6, ranged: true},
	{name: "SQbf16", bits: 16, float: "bfloat16"},
	{name: "SQ8_direct_signed", bits: 8, offset: 128},
}

// scalar reads a ScalarQuantizer.
func (p *parser) scalar(dims int) quantizer {
	number := p.uint32()
	if number >= uint32(len(scalarKinds)) {
		p.fail(notRead(fmt.Sprintf("scalar quantizer of type %d", number)))
	}
	p.skip(1, 4+4+8+8) // rangestat, its argument, d and code_size
	trained := load[float32](p, p.vector(4))
	if p.err != nil {
		return quantizer{}
	}
	kind := scalarKinds[number]
	q := quantizer{name: kind.name, size: int64(dims*kind.bits+7) / 8}
	if kind.float != "" {
		q.element = dtype.Named(kind.float)
		q.decode = halves(q.element)
		return q
	}
	// The ranges are all their lower ends, and then all their widths.
	ranges := map[bool]int{false: dims, true: 1}[kind.uniform]
	if kind.ranged && len(trained) != 2*ranges {
		p.damaged("its scalar quantizer was not trained")
		return q
	}
	lowest, step := make([]float32, dims), make([]float32, dims)
	for j := range dims {
		if lowest[j], step[j] = -kind.offset, 1; kind.ranged {
			step[j] = trained[ranges+j%ranges] / float32(int(1)<<kind.bits-1)
			lowest[j] = trained[j%ranges] + step[j]/2
		}
	}
	q.decode = func(vector []float32, code []byte) {
		for j := range vector {
			vector[j] = lowest[j] + step[j]*float32(field(code, j, kind.bits))
		}
	}
	return q
}

// halves decodes floats of 16 bits, by a table of them all.
func halves(t dtype.Type) func([]float32, []byte) {
	table := sync.OnceValue(func() (table *[1 << 16]float32) {
		var value [1]float64
		var code [2]byte
		table = new([1 << 16]float32)
		for bits := range table {
			little.PutUint16(code[:], uint16(bits))
			t.Decode(value[:], code[:])
			table[bits] = float32(value[0])
		}
		return table
	})
	return func(vector []float32, code []byte) {
		values := table()
		for j := range vector {
			vector[j] = values[little.Uint16(code[2*j:])]
		}
	}
}

// maxBits is FAISS's own limit on the bits of a part's code.
const maxBits = 24

// codebooks reads a ProductQuantizer, which has 2^bits centroids for each of its parts.
func (p *parser) codebooks(dims int) (q quantizer, parts, bits int) {
	d, m, nbits := p.uint64(), p.uint64(), p.uint64()
	centroids := load[float32](p, p.vector(4))
	if d != uint64(dims) || m == 0 || d%m != 0 || nbits == 0 || nbits > maxBits || uint64(len(centroids)) != d<<nbits {
		p.damaged("its product quantizer is malformed")
	}
	if p.err != nil {
		return q, 0, 0
	}
	parts, bits = int(m), int(nbits)
	width := dims / parts
	return quantizer{name: fmt.Sprintf("PQ%dx%d", parts, bits), size: int64(parts*bits+7) / 8, decode: func(vector []float32, code []byte) {
		for i := range parts {
			copy(vector[i*width:][:width], centroids[(i<<bits+field(code, i, bits))*width:])
		}
	}}, parts, bits
}

func (p *parser) product(dims int) quantizer {
	q, _, _ := p.codebooks(dims)
	return q
}

// fastScan reads the quantizer of an index whose codes are only passed over.
func (p *parser) fastScan(x *layout) quantizer {
	x.unsearchable = "it scans its codes with rounded tables (fast scan)"
	return quantizer{name: p.product(x.dims).name + "fs"}
}

// multiIndex reads the quantizer of an IMI, whose centroids are every choice of one for each part.
func (p *parser) multiIndex(x *layout) quantizer {
	q, parts, bits := p.codebooks(x.dims)
	if parts*bits > 62 || x.rows != 1<<(parts*bits) {
		p.damaged("its multi-index was not trained")
	}
	q.name, q.implied = fmt.Sprintf("IMI%dx%d", parts, bits), true
	return q
}
