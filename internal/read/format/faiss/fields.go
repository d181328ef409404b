package faiss

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"math"
	"unsafe"
)

var little = binary.LittleEndian

var errTruncated = errors.New("truncated: the FAISS index ends early")

// A parser walks the fields of a file in the order in which write_index wrote
// them, and notes where the arrays are. After an error, fields read as zero.
type parser struct {
	file *io.SectionReader
	at   int64
	err  error
}

// skip passes over n units of some bytes, and returns where they begin.
func (p *parser) skip(n uint64, unit int64) int64 {
	if p.err == nil && n > uint64((p.file.Size()-p.at)/unit) {
		p.fail(errTruncated)
	}
	at := p.at
	if p.err == nil {
		p.at += int64(n) * unit
	}
	return at
}

// vector passes over a std::vector of units of some bytes.
func (p *parser) vector(unit int64) array {
	n := p.uint64()
	return array{p.skip(n, unit), int64(n)}
}

// load reads an array that has been passed over.
func load[T int32 | int64 | float32](p *parser, a array) []T {
	if p.err != nil || a.n == 0 {
		return nil
	}
	values := make([]T, a.n)
	_, err := p.file.ReadAt(bytesOf(values), a.at)
	p.fail(err)
	return values
}

// bytesOf returns the memory of some values. FAISS writes them as they lie, on machines that are all little-endian.
func bytesOf[T int32 | int64 | float32](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(T(0))))
}

func (p *parser) field(size int64) []byte {
	b := make([]byte, size)
	if at := p.skip(1, size); p.err == nil {
		_, err := p.file.ReadAt(b, at)
		p.fail(err)
	}
	return b
}

func (p *parser) code() string     { return string(p.field(4)) }
func (p *parser) uint8() uint8     { return p.field(1)[0] }
func (p *parser) uint32() uint32   { return little.Uint32(p.field(4)) }
func (p *parser) uint64() uint64   { return little.Uint64(p.field(8)) }
func (p *parser) int32() int       { return int(int32(p.uint32())) }
func (p *parser) float32() float32 { return math.Float32frombits(p.uint32()) }

func (p *parser) fail(err error) {
	if p.err == nil {
		p.err = err
	}
}

func (p *parser) damaged(format string, args ...any) {
	p.fail(fmt.Errorf("the FAISS index is damaged: "+format, args...))
}
