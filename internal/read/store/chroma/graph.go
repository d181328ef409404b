package chroma

import (
	"bufio"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"example.com/embedverify/internal/retrieval/index/engine"
)

// A shape is the rest of header.bin, as far as it is needed.
type shape struct {
	Top, Entry     int32
	Degree, Bottom uint64
}

// maxDegree is the most links that hnswlib gives a row in an upper layer.
const maxDegree = 10_000

// A saved is an index in memory: each slot's links, its values, and whether it is marked deleted.
type saved struct {
	graph   *engine.Graph
	dims    int
	values  []float32
	deleted []bool
}

// load reads the whole index, with room for some more vectors. An element has its links in the lowest layer. For the
// other layers it has, in a file of their own, their size in bytes and then a list for each.
func (x *index) load(layers io.Reader, more int) (*saved, error) {
	var h shape
	if err := binary.Read(x.header, little, &h); err != nil {
		return nil, fmt.Errorf("%s is truncated", headerFile)
	}
	if h.Degree < 2 || h.Degree > maxDegree || h.Bottom != 2*h.Degree || x.DataOffset != 4+4*int64(h.Bottom) {
		return nil, fmt.Errorf("the counts of links in %s do not agree", headerFile)
	}
	s := &saved{graph: engine.NewGraph(int(h.Degree), int(h.Bottom)), dims: int(x.LabelOffset-x.DataOffset) / 4}
	s.graph.Entry, s.graph.Top, s.values = int(h.Entry), int(h.Top), make([]float32, 0, (int(x.Elements)+more)*s.dims)
	elements, upper := bufio.NewReaderSize(io.NewSectionReader(x.elements, 0, x.Elements*x.Stride), maxElement), bufio.NewReader(layers)
	list := make([]byte, 4+4*h.Degree)
	for range x.Elements {
		if _, err := io.ReadFull(elements, x.element); err != nil {
			return nil, err
		}
		s.values, s.deleted = appendFloats(s.values, x.element[x.DataOffset:x.LabelOffset]), append(s.deleted, isDeleted(x.element))
		links := [][]int32{linksOf(x.element[:x.DataOffset])}
		_, err := io.ReadFull(upper, list[:4])
		for n := little.Uint32(list) / uint32(len(list)); n > 0 && err == nil; n-- {
			_, err = io.ReadFull(upper, list)
			links = append(links, linksOf(list))
		}
		if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
			return nil, fmt.Errorf("%s is truncated", layersFile)
		} else if err != nil {
			return nil, err
		}
		s.graph.Append(links)
	}
	return s, s.graph.Check(int(x.Elements))
}

// linksOf decodes a list: a count in two bytes, two of flags, and room for the links.
func linksOf(list []byte) []int32 {
	links := make([]int32, min(int(little.Uint16(list)), len(list)/4-1))
	for i := range links {
		links[i] = int32(little.Uint32(list[4+4*i:]))
	}
	return links
}

func appendFloats(values []float32, stored []byte) []float32 {
	for value := range slices.Chunk(stored, 4) {
		values = append(values, float32At(value))
	}
	return values
}
