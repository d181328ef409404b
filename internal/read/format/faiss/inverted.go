package faiss

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/embedverify/internal/read/dtype"
)

// inverted reads what follows the header of an IVF index.
func (p *parser) inverted(x *index, code string, depth int) {
	lists := p.uint64()
	p.skip(1, 8) // nprobe
	centroids := p.index(depth - 1)
	const hashTable = 2
	directMap := p.uint8()
	if p.vector(8); directMap == hashTable {
		p.vector(16)
	}
	x.element = dtype.Float32
	if code == "IwSq" {
		p.quantizer(x, code)
		p.skip(1, 8) // code_size
		if byResidual := p.uint8(); byResidual != 0 {
			x.centroids = centroids
		}
	}
	if x.centroids != nil && x.rows > 0 && !centroids.isFlat(lists, x.dims) {
		p.damaged("its %d lists do not match their centroids", lists)
	}
	p.lists(x, lists)
}

// lists reads the inverted lists, each of which is its rows and then their ids.
func (p *parser) lists(x *index, lists uint64) {
	if kind := p.code(); kind != "ilar" {
		p.fail(fmt.Errorf("this FAISS index does not hold its own lists (their kind is %q), as when they are in an .ivfdata file; such an index is not read", kind))
	}
	if n, size := p.uint64(), p.uint64(); n != lists || size != uint64(x.rowSize()) {
		p.damaged("it promises %d lists of rows of %d bytes, but holds %d of %d", lists, x.rowSize(), n, size)
	}
	type entry struct {
		id int64
		place
	}
	var entries []entry
	for pair := range slices.Chunk(p.listSizes(), 2) {
		list, n := pair[0], pair[1]
		if uint64(list) >= lists {
			p.damaged("it has no list %d", list)
		}
		codes := p.skip(uint64(n), x.rowSize())
		for i, id := range p.int64s(p.skip(uint64(n), 8), n) {
			entries = append(entries, entry{id, place{codes + int64(i)*x.rowSize(), list}})
		}
	}
	if int64(len(entries)) != x.rows {
		p.damaged("it promises %d rows, but its lists hold %d", x.rows, len(entries))
	}
	// In the order of their ids, rows are as they were added, and so in step with a labels file.
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Or(cmp.Compare(a.id, b.id), cmp.Compare(a.at, b.at)) })
	x.ids, x.places = make([]int64, len(entries)), make([]place, len(entries))
	for i, e := range entries {
		x.ids[i], x.places[i] = e.id, e.place
	}
}

// listSizes returns the number and the size of each list, in turn.
func (p *parser) listSizes() []int64 {
	layout, sizes := p.code(), p.int64s(p.vector(8))
	switch {
	case layout == "full":
		var pairs []int64
		for list, n := range sizes {
			pairs = append(pairs, int64(list), n)
		}
		return pairs
	case layout == "sprs" && len(sizes)%2 == 0:
		return sizes
	}
	p.damaged("the sizes of its lists are malformed")
	return nil
}
