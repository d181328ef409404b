package faiss

import (
	"cmp"
	"errors"
	"fmt"
	"io"

	"example.com/embedverify/internal/read/dtype"
	"example.com/embedverify/internal/read/limit"
)

// maxNesting bounds indexes within indexes. An IDMap of an IVF on an HNSW has four.
const maxNesting = 8

// parse finds the rows of an index.
func parse(file *io.SectionReader) (*index, error) {
	p := &parser{file: file}
	x := p.index(maxNesting)
	if p.at < file.Size() {
		p.damaged("%d more bytes follow its end", file.Size()-p.at)
	}
	return x, p.err
}

func (p *parser) index(depth int) *index {
	code := p.code()
	x := &index{file: p.file}
	if depth == 0 {
		p.fail(fmt.Errorf("FAISS indexes are nested over %d deep, which is the limit", maxNesting))
	}
	if p.err != nil {
		return x
	}
	switch code {
	case "IxFI", "IxF2", "IxFl":
		p.header(x)
		x.element = dtype.Float32
		p.codes(x, 4)
	case "IxSQ":
		p.header(x)
		p.quantizer(x, code)
		p.codes(x, 1)
	case "IxMp", "IxM2":
		p.header(x)
		x = p.inner(x, depth)
		p.idMap(x)
	case "IHNf", "IHNs":
		p.header(x)
		p.graph()
		x = p.inner(x, depth)
	case "IwFl", "IwSq":
		p.header(x)
		p.inverted(x, code, depth)
	case "null":
		p.fail(errors.New("this FAISS index was saved without its vectors (IO_FLAG_SKIP_STORAGE)"))
	default:
		p.fail(notRead(cmp.Or(className(code), fmt.Sprintf("index of the kind %q", code))))
	}
	return x
}

func (p *parser) header(x *index) {
	dims, rows := p.uint32(), p.uint64()
	p.skip(1, 8+8+1) // two unused fields, and is_trained
	if metric := p.uint32(); metric > 1 {
		p.skip(1, 4) // the metric's argument
	}
	p.fail(limit.Width(int(dims), limit.Dims))
	if x.dims, x.rows = int(dims), int64(rows); x.rows < 0 {
		p.damaged("its count of rows is negative")
	}
}

// inner reads the index in which outer keeps its vectors.
func (p *parser) inner(outer *index, depth int) *index {
	x := p.index(depth - 1)
	if x.dims != outer.dims || x.rows != outer.rows {
		p.damaged("it promises %d × %d, but holds %d × %d", outer.rows, outer.dims, x.rows, x.dims)
	}
	return x
}

// codes reads the array of all rows, whose length counts units of some bytes.
func (p *parser) codes(x *index, unit int64) {
	at, n := p.vector(unit)
	if p.err == nil && (n*unit%x.rowSize() != 0 || n*unit/x.rowSize() != x.rows) {
		p.damaged("it promises %d × %d, but holds %d bytes", x.rows, x.dims, n*unit)
	}
	x.first = at
}

func (p *parser) quantizer(x *index, code string) {
	switch kind := p.uint32(); kind {
	case quantizerFloat16:
		x.element = dtype.Named("float16")
	case quantizerBFloat16:
		x.element = dtype.Named("bfloat16")
	default:
		p.fail(notRead(className(code) + " with " + quantizerName(kind)))
	}
	p.skip(1, 4+4+8+8) // rangestat, its argument, d and code_size
	p.vector(4)        // trained
}

// graph passes over the links of an HNSW.
func (p *parser) graph() {
	for _, unit := range []int64{8, 4, 4, 8, 4} { // assign_probas, cum_nneighbor_per_level, levels, offsets, neighbors
		p.vector(unit)
	}
	p.skip(5, 4) // entry_point, max_level, efConstruction, efSearch, upper_beam
}

// idMap renames the rows: id i of the inner index becomes entry i of an array.
func (p *parser) idMap(x *index) {
	ids := p.int64s(p.vector(8))
	if int64(len(ids)) != x.rows {
		p.damaged("it has %d ids for %d rows", len(ids), x.rows)
	}
	if p.err != nil {
		return
	}
	for i, old := range x.ids {
		if old < 0 || old >= x.rows {
			p.damaged("it has no id for the row %d", old)
			return
		}
		x.ids[i] = ids[old]
	}
	if x.ids == nil {
		x.ids = ids
	}
}
