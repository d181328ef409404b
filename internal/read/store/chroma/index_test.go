package chroma

import (
	"encoding/binary"
	"io"
	"strings"
	"testing"

	"example.com/embedverify/internal/read/unpickle"
	"example.com/embedverify/internal/retrieval/index/engine"
)

func FuzzIndex(f *testing.F) {
	header, _ := binary.Append(nil, little, layout{Version: 1, Elements: 1, Stride: 20, LabelOffset: 12, DataOffset: 4})
	f.Add(string(header), "\x00\x00\x00\x00\x00\x00\x80\x3f\x00\x00\x00\x00\x07\x00\x00\x00\x00\x00\x00\x00", "\x00\x00\x00\x40", "}\x8c\x0bid_to_label}\x8c\x01aK\x07ss.")
	f.Fuzz(func(t *testing.T, header, elements, lengths, names string) {
		files := map[string]*io.SectionReader{}
		for name, data := range map[string]string{headerFile: header, elementsFile: elements, lengthsFile: lengths, namesFile: names} {
			files[name] = unpickle.BytesOf(data).SectionReader
		}
		x, err := parseIndex(files)
		if err != nil {
			return
		}
		for id, slot := range x.slots {
			if values, err := x.vector(slot, len(lengths) >= 4*int(x.Elements)); err != nil || len(values)%4 != 0 {
				t.Errorf("%q has %d bytes, %v", id, len(values), err)
			}
		}
	})
}

func FuzzGraph(f *testing.F) {
	header, _ := binary.Append(nil, little, layout{Version: 1, Elements: 1, Stride: 32, LabelOffset: 24, DataOffset: 20})
	header, _ = binary.Append(header, little, shape{Top: 1, Degree: 2, Bottom: 4})
	f.Add(string(header), "\x01"+strings.Repeat("\x00", 31), "\x0c"+strings.Repeat("\x00", 15))
	f.Fuzz(func(t *testing.T, header, elements, layers string) {
		files := map[string]*io.SectionReader{}
		for name, data := range map[string]string{headerFile: header, elementsFile: elements, namesFile: "}\x8c\x0bid_to_label}s."} {
			files[name] = io.NewSectionReader(strings.NewReader(data), 0, int64(len(data)))
		}
		x, err := parseIndex(files)
		if err != nil {
			return
		}
		s, err := x.load(strings.NewReader(layers), 0)
		if err != nil {
			return
		}
		e := &engine.Engine{Codes: engine.Floats(s.values, s.dims), Graph: s.graph}
		if found, err := e.Search(t.Context(), []engine.Query{{Vector: make([]float32, s.dims), Without: -1}}, 2, 2); err != nil || len(found[0])+len(e.Unreachable()) > e.Slots {
			t.Errorf("got %v, %v", found, err)
		}
	})
}
