package faiss

import (
	"bufio"
	"io"

	"example.com/embedverify/internal/retrieval/index/engine"
)

// A graph says where the links of an HNSW are. Its degree is M.
type graph struct {
	layers                    []int32
	offsets, links            array
	entry, top, width, degree int
}

func (p *parser) hnsw() *graph {
	p.vector(8) // assign_probas
	g := &graph{layers: load[int32](p, p.vector(4))}
	p.vector(4) // levels, which the offsets imply
	g.offsets, g.links = p.vector(8), p.vector(4)
	g.entry, g.top = p.int32(), p.int32()
	p.skip(1, 4) // efConstruction
	g.width = p.int32()
	p.skip(1, 4) // upper_beam
	if len(g.layers) > 1 {
		g.degree = int(g.layers[1]) / 2
	}
	return g
}

// load reads the links of so many rows.
func (g *graph) load(p *parser, rows int) *engine.Graph {
	loaded := &engine.Graph{Links: load[int32](p, g.links), Offsets: load[int64](p, g.offsets), Entry: g.entry, Top: g.top, Shallow: true}
	for _, places := range g.layers {
		loaded.Layers = append(loaded.Layers, int64(places))
	}
	if err := loaded.Check(rows); err != nil {
		p.damaged("%w", err)
	}
	return loaded
}

// nsg passes over the graph of an IndexNSG, in which −1 ends each row's links, and returns its degree.
func (p *parser) nsg() int {
	p.skip(1, 4+1+4*4) // GK, build_type and four settings of NN-Descent
	rows, degree := p.int32(), p.int32()
	p.skip(4, 4) // L, C, search_L and enterpoint
	if built := p.uint8(); built == 0 {
		return degree
	}
	in, link := bufio.NewReader(io.NewSectionReader(p.file, p.at, p.file.Size()-p.at)), make([]byte, 4)
	for rows > 0 {
		if p.skip(1, 4); p.err != nil {
			break
		}
		_, err := io.ReadFull(in, link)
		if p.fail(err); int32(little.Uint32(link)) == -1 {
			rows--
		}
	}
	return degree
}
