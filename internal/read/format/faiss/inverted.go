package faiss

import (
	"cmp"
	"fmt"
	"slices"
)

// lists says where the rows of an IVF index are.
type lists struct {
	// coarse has the centroid of each list. If residual is set, a code stands for a row's difference from it.
	coarse   *layout
	residual bool
	// filled has the lists that hold rows, and places each row, in the order of their ids.
	filled []list
	places []place
}

// A list is n codes, from some offset in the file.
type list struct {
	number int
	array
}

// A place is a row's id, its list, its offset in the file, and its slot among the codes of all the lists.
type place struct {
	id, at     int64
	list, slot int
}

// inverted reads what follows the header of an IVF index.
func (p *parser) inverted(x *layout, code string, depth int) {
	count, probes := p.uint64(), p.uint64()
	coarse := p.index(depth - 1)
	x.lists, x.width = &lists{coarse: coarse}, int(min(probes, count, 1<<30))
	x.structure, x.unsearchable = fmt.Sprintf("IVF%d", count), cmp.Or(x.unsearchable, coarse.unsearchable)
	if coarse.quantizer.implied {
		x.structure = coarse.quantizer.name
	} else if coarse.structure != "" {
		x.structure += "_" + coarse.structure
	}
	const hashTable = 2
	directMap := p.uint8()
	if p.vector(8); directMap == hashTable {
		p.vector(16)
	}
	switch code {
	case "IwFl":
		x.quantizer = floats(x.dims)
	case "IwSq":
		x.quantizer = p.scalar(x.dims)
		p.skip(1, 8) // code_size
		if x.lists.residual = p.uint8() != 0; x.lists.residual && x.metric == innerProduct && coarse.metric != innerProduct {
			x.unsearchable = "its quantizer has another metric, whose distances FAISS adds to its inner products"
		}
	case "IwPQ":
		x.lists.residual = p.uint8() != 0
		p.skip(1, 8) // code_size
		x.quantizer = p.product(x.dims)
	case "IwPf":
		p.skip(1, 1+8+4+8+4+8) // by_residual, code_size, bbs, M2, implem and qbs2
		x.quantizer = p.fastScan(x)
		p.blocks()
		return
	}
	if x.rows > 0 && (uint64(coarse.rows) != count || coarse.queryDims != x.dims || coarse.ids != nil || x.lists.residual && coarse.transforms != nil) {
		p.damaged("its %d lists do not match their centroids", count)
	}
	p.lists(x, count)
}

// lists reads the inverted lists, each of which is its codes and then their ids.
func (p *parser) lists(x *layout, count uint64) {
	if kind := p.code(); kind != "ilar" {
		p.fail(fmt.Errorf("this FAISS index does not hold its own lists (their kind is %q), as when they are in an .ivfdata file; such an index is not read", kind))
	}
	size := x.quantizer.size
	if n, stored := p.uint64(), p.uint64(); n != count || stored != uint64(size) {
		p.damaged("it promises %d lists of rows of %d bytes, but holds %d of %d", count, size, n, stored)
	}
	l, last := x.lists, int64(-1)
	for pair := range slices.Chunk(p.listSizes(), 2) {
		number, n := pair[0], pair[1]
		if uint64(number) >= count || number <= last {
			p.damaged("it has no list %d", number)
		}
		codes := array{p.skip(uint64(n), size), n}
		for i, id := range load[int64](p, array{p.skip(uint64(n), 8), n}) {
			l.places = append(l.places, place{id, codes.at + int64(i)*size, int(number), len(l.places)})
		}
		if last = number; n > 0 {
			l.filled = append(l.filled, list{int(number), codes})
		}
	}
	if int64(len(l.places)) != x.rows {
		p.damaged("it promises %d rows, but its lists hold %d", x.rows, len(l.places))
	}
	// In the order of their ids, rows are as they were added, and so in step with a labels file.
	slices.SortFunc(l.places, func(a, b place) int { return cmp.Or(cmp.Compare(a.id, b.id), cmp.Compare(a.at, b.at)) })
	ids, numbered := make([]int64, len(l.places)), true
	for i, place := range l.places {
		ids[i], numbered = place.id, numbered && place.id == int64(i)
	}
	if !numbered {
		x.ids = ids
	}
}

// listSizes returns the number and the size of each list, in turn.
func (p *parser) listSizes() []int64 {
	form, sizes := p.code(), load[int64](p, p.vector(8))
	switch {
	case form == "full":
		var pairs []int64
		for list, n := range sizes {
			pairs = append(pairs, int64(list), n)
		}
		return pairs
	case form == "sprs" && len(sizes)%2 == 0:
		return sizes
	}
	p.damaged("the sizes of its lists are malformed")
	return nil
}

// blocks passes over the lists of a fast-scan index, each of which is its ids and then its codes.
func (p *parser) blocks() {
	if p.code() != "ilbl" {
		p.damaged("its lists are not in blocks")
	}
	count := p.uint64()
	p.skip(3, 8) // code_size, n_per_block and block_size
	for ; count > 0 && p.err == nil; count-- {
		p.vector(8)
		p.vector(1)
	}
}
