package vecfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
)

func isSafetensors(head []byte) bool {
	return len(head) > 9 && little.Uint64(head) < 1<<32 && head[8] == '{' && (head[9] == '"' || head[9] == '}' || isBlank(head[9]))
}

func tensorType(code string) dtype {
	t, ok := map[string]dtype{
		"F64": {name: "float64", size: 8}, "F32": float32Type, "F16": {name: "float16", size: 2}, "BF16": {name: "bfloat16", size: 2},
		"F8_E4M3": {name: "float8_e4m3", size: 1}, "F8_E5M2": {name: "float8_e5m2", size: 1}, "BOOL": {name: "bool", size: 1},
		"I64": {name: "int64", size: 8}, "I32": {name: "int32", size: 4}, "I16": {name: "int16", size: 2}, "I8": {name: "int8", size: 1},
		"U64": {name: "uint64", size: 8}, "U32": {name: "uint32", size: 4}, "U16": {name: "uint16", size: 2}, "U8": {name: "uint8", size: 1},
	}[code]
	if !ok {
		t.name = quoted(code)
	}
	return t
}

func readSafetensors(s *scan) error {
	head, err := s.in.head()
	if err != nil {
		return err
	}
	if !isSafetensors(head) {
		return fmt.Errorf("expected a safetensors file, which begins with a length and a JSON object, but found %s", quoted(head[:min(len(head), 10)]))
	}
	length := int64(little.Uint64(head))
	if length > maxHeader {
		return fmt.Errorf("the header has %d bytes, and the limit is %d", length, maxHeader)
	}
	whole, err := s.in.random()
	if err != nil {
		return err
	}
	size := whole.Size() - 8 - length
	if size < 0 {
		return fmt.Errorf("truncated: the header promises %d bytes, but the file has %d", length, whole.Size())
	}
	var header map[string]json.RawMessage
	if err := json.NewDecoder(io.NewSectionReader(whole, 8, length)).Decode(&header); err != nil {
		return fmt.Errorf("the safetensors header is not valid: %w", err)
	}
	delete(header, "__metadata__")
	var tensors archive
	for _, name := range slices.Sorted(maps.Keys(header)) {
		a, err := tensor(header[name], io.NewSectionReader(whole, 8+length, size))
		if err != nil {
			return fmt.Errorf("tensor %s: %w", quoted(name), err)
		}
		a.name, tensors = name, append(tensors, a)
	}
	if len(tensors) == 0 {
		return errors.New("the file holds no tensors")
	}
	return tensors.read(s)
}

// tensor returns the part of data that an entry of the header describes.
func tensor(entry []byte, data *io.SectionReader) (*array, error) {
	var t struct {
		DType   string   `json:"dtype"`
		Shape   []int    `json:"shape"`
		Offsets [2]int64 `json:"data_offsets"`
	}
	if err := json.Unmarshal(entry, &t); err != nil {
		return nil, err
	}
	from, to := t.Offsets[0], t.Offsets[1]
	switch {
	case from < 0 || to < from || len(t.Shape) > maxNesting || slices.ContainsFunc(t.Shape, func(n int) bool { return n < 0 }):
		return nil, fmt.Errorf("expected a shape and two rising offsets, but found %s", quoted(entry))
	case to > data.Size():
		return nil, fmt.Errorf("truncated: it ends at byte %d of the data, but there are only %d", to, data.Size())
	}
	a := &array{dtype: tensorType(t.DType), shape: t.Shape}
	a.open = func() (io.Reader, error) { return io.NewSectionReader(data, from, to-from), nil }
	return a, a.fits(to - from)
}
