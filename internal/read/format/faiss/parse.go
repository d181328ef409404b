package faiss

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"example.com/embedverify/internal/read/limit"
	"example.com/embedverify/internal/read/stream"
)

// maxNesting bounds indexes within indexes. An IDMap of an IVF on an HNSW has four.
const maxNesting = 8

// parse finds the parts of an index.
func parse(f *stream.File) (*layout, error) {
	file, err := f.Random()
	if err != nil {
		return nil, err
	}
	p := &parser{file: file}
	x := p.index(maxNesting)
	if p.at < file.Size() {
		p.damaged("%d more bytes follow its end", file.Size()-p.at)
	}
	return x, p.err
}

func (p *parser) index(depth int) *layout {
	code := p.code()
	x := &layout{file: p.file}
	if depth == 0 {
		p.fail(fmt.Errorf("FAISS indexes are nested over %d deep, which is the limit", maxNesting))
	}
	if p.err != nil {
		return x
	}
	switch code {
	case "IxFI", "IxF2", "IxFl", "IxSQ", "IxPq", "IPfs", "Imiq":
		p.header(x)
		p.flat(x, code)
	case "IwFl", "IwSq", "IwPQ", "IwPf":
		p.header(x)
		p.inverted(x, code, depth)
	case "IHNf", "IHNs", "IHNp":
		p.header(x)
		g := p.hnsw()
		x = p.storage(x, depth)
		x.graph, x.width, x.structure = g, g.width, fmt.Sprintf("HNSW%d", g.degree)
	case "INSf", "INSs", "INSp":
		p.header(x)
		degree := p.nsg()
		x = p.storage(x, depth)
		x.structure, x.unsearchable = fmt.Sprintf("NSG%d", degree), "it is an NSG"
	case "IxMp", "IxM2":
		p.header(x)
		x = p.inner(x, x.dims, depth)
		p.idMap(x)
		return x
	case "IxPT":
		p.header(x)
		chain, dims := p.transforms(x.dims)
		queryDims := x.dims
		x = p.inner(x, dims, depth)
		x.queryDims, x.transforms = queryDims, slices.Concat(chain, x.transforms)
		if r := x.refine; r != nil {
			r.transforms = slices.Concat(chain, r.transforms)
		}
	case "IxRF":
		p.header(x)
		x = p.refined(x, depth)
	case "null":
		p.fail(errors.New("this FAISS index was saved without its vectors (IO_FLAG_SKIP_STORAGE)"))
	default:
		p.fail(notRead(cmp.Or(className(code), fmt.Sprintf("index of the kind %q", code))))
	}
	x.class = className(code)
	return x
}

func (p *parser) header(x *layout) {
	dims, rows := p.uint32(), p.uint64()
	p.skip(1, 8+8+1) // two unused fields, and is_trained
	if x.metric = p.uint32(); x.metric > euclidean {
		p.skip(1, 4) // the metric's argument
		x.unsearchable = "its metric is neither L2 nor the inner product"
	}
	p.fail(limit.Width(int(dims), limit.Dims))
	if x.queryDims, x.dims, x.rows = int(dims), int(dims), int64(rows); x.rows < 0 {
		p.damaged("its count of rows is negative")
	}
}

// inner reads an index, of the given dimension, that has the rows of outer.
func (p *parser) inner(outer *layout, dims, depth int) *layout {
	x := p.index(depth - 1)
	if x.queryDims != dims || x.rows != outer.rows {
		p.damaged("it promises %d × %d, but holds %d × %d", outer.rows, dims, x.rows, x.queryDims)
	}
	return x
}

// storage reads the codes under a graph.
func (p *parser) storage(outer *layout, depth int) *layout {
	x := p.inner(outer, outer.dims, depth)
	if x.structure != "" || x.refine != nil || x.ids != nil || x.transforms != nil {
		p.damaged("its graph lies over another index, and not over codes")
	}
	return x
}

// flat reads the quantizer and the codes of an index that scans them all.
func (p *parser) flat(x *layout, code string) {
	switch code {
	case "IxSQ":
		x.quantizer = p.scalar(x.dims)
		p.codes(x, 1)
	case "IxPq":
		x.quantizer = p.product(x.dims)
		p.codes(x, 1)
		if searchType := p.uint32(); searchType != 0 {
			x.unsearchable = "it compares codes by their Hamming or symmetric distance"
		}
		p.skip(1, 1+4) // encode_signs and polysemous_ht
	case "IPfs":
		x.quantizer = p.fastScan(x)
		p.skip(1, 4+4+4+8+8) // implem, bbs, qbs, ntotal2 and M2
		p.vector(1)
	case "Imiq":
		x.quantizer = p.multiIndex(x)
	default:
		x.quantizer = floats(x.dims)
		p.codes(x, 4)
	}
}

// codes reads the array of all rows, whose length counts units of some bytes.
func (p *parser) codes(x *layout, unit int64) {
	a, size := p.vector(unit), x.quantizer.size
	if p.err == nil && (a.n*unit%size != 0 || a.n*unit/size != x.rows) {
		p.damaged("it promises %d × %d, but holds %d bytes", x.rows, x.dims, a.n*unit)
	}
	x.first = a.at
}

// refined reads an IndexRefine, whose second index knows a row by its id in the first.
func (p *parser) refined(outer *layout, depth int) *layout {
	x, refine, factor := p.inner(outer, outer.dims, depth), p.inner(outer, outer.dims, depth), p.float32()
	if x.refine != nil || refine.refine != nil || x.ids != nil || refine.ids != nil {
		p.fail(notRead("IndexRefine over an index with ids of its own, or over another IndexRefine,"))
	} else if !(factor >= 1) {
		p.damaged("its k_factor is %g", factor)
	}
	x.refine, x.factor, x.unsearchable = refine, factor, cmp.Or(x.unsearchable, refine.unsearchable)
	return x
}

// idMap renames the rows: id i of the inner index becomes entry i of an array.
func (p *parser) idMap(x *layout) {
	ids := load[int64](p, p.vector(8))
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
	if x.mapped = true; x.ids == nil {
		x.ids = ids
	}
}
