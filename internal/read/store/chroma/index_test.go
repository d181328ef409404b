package chroma

import (
	"encoding/binary"
	"io"
	"testing"

	"example.com/embedverify/internal/read/unpickle"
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
