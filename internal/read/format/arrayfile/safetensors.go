package arrayfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/dtype"
	"example.com/embedverify/internal/read/limit"
	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/table"
)

// IndexSuffix ends the name of the file that lists the shards of a model's tensors.
const IndexSuffix = ".safetensors.index.json"

// IsSafetensors knows a length that is followed by a JSON object, and the index of several such files.
func IsSafetensors(f *stream.File) bool {
	return strings.HasSuffix(f.Path, IndexSuffix) || hasTensorHeader(f.Head())
}

func hasTensorHeader(head []byte) bool {
	return len(head) > 9 && little.Uint64(head) < 1<<32 && head[8] == '{' && strings.IndexByte(`"}`+cell.Blanks, head[9]) >= 0
}

// ReadSafetensors reads one file of tensors, or all those that an index lists.
func ReadSafetensors(s *table.Scan, f *stream.File) error {
	list := tensorsIn
	if strings.HasSuffix(f.Path, IndexSuffix) {
		list = indexedTensors
	}
	tensors, err := list(f)
	if err != nil {
		return err
	}
	if len(tensors) == 0 {
		return errors.New("the file holds no tensors")
	}
	return Read(s, f, tensors...)
}

func indexedTensors(f *stream.File) (all []*Array, err error) {
	var index struct {
		Files map[string]string `json:"weight_map"`
	}
	if err := json.NewDecoder(io.LimitReader(f, limit.Header)).Decode(&index); err != nil {
		return nil, fmt.Errorf("the index is not valid: %w", err)
	}
	for _, name := range slices.Compact(slices.Sorted(maps.Values(index.Files))) {
		var tensors []*Array
		shard, err := f.Beside(name)
		if err == nil {
			tensors, err = tensorsIn(shard)
		}
		if err != nil {
			return nil, fmt.Errorf("shard %s: %w", cell.Quote(name), err)
		}
		all = append(all, tensors...)
	}
	return all, nil
}

func tensorsIn(f *stream.File) (tensors []*Array, err error) {
	head := f.Head()
	if !hasTensorHeader(head) {
		return nil, fmt.Errorf("expected a safetensors file, which begins with a length and a JSON object, but found %s", cell.Quote(head[:min(len(head), 10)]))
	}
	length := int64(little.Uint64(head))
	if length > limit.Header {
		return nil, fmt.Errorf("the header has %d bytes, and the limit is %d", length, limit.Header)
	}
	whole, err := f.Random()
	if err != nil {
		return nil, err
	}
	size := whole.Size() - 8 - length
	if size < 0 {
		return nil, fmt.Errorf("truncated: the header promises %d bytes, but the file has %d", length, whole.Size())
	}
	var header map[string]json.RawMessage
	if err := json.NewDecoder(io.NewSectionReader(whole, 8, length)).Decode(&header); err != nil {
		return nil, fmt.Errorf("the safetensors header is not valid: %w", err)
	}
	delete(header, "__metadata__")
	for _, name := range slices.Sorted(maps.Keys(header)) {
		a, err := tensor(header[name], io.NewSectionReader(whole, 8+length, size))
		if err != nil {
			return nil, fmt.Errorf("tensor %s: %w", cell.Quote(name), err)
		}
		a.Name, tensors = name, append(tensors, a)
	}
	return tensors, nil
}

// tensorTypes turns a code such as BF16 or F8_E4M3 into NumPy's name.
var tensorTypes = strings.NewReplacer("BOOL", "bool", "BF", "bfloat", "F", "float", "I", "int", "U", "uint", "E", "e", "M", "m")

// tensor returns the part of data that an entry of the header describes.
func tensor(entry []byte, data *io.SectionReader) (*Array, error) {
	var t struct {
		DType   string   `json:"dtype"`
		Shape   []int    `json:"shape"`
		Offsets [2]int64 `json:"data_offsets"`
	}
	if err := json.Unmarshal(entry, &t); err != nil {
		return nil, err
	}
	from, to := t.Offsets[0], t.Offsets[1]
	shaped := len(t.Shape) <= limit.Nesting && !slices.ContainsFunc(t.Shape, func(n int) bool { return n < 0 })
	switch {
	case from < 0 || to < from || !shaped:
		return nil, fmt.Errorf("expected a shape and two rising offsets, but found %s", cell.Quote(entry))
	case to > data.Size():
		return nil, fmt.Errorf("truncated: it ends at byte %d of the data, but there are only %d", to, data.Size())
	}
	a := &Array{Layout: dtype.Layout{Type: dtype.Named(tensorTypes.Replace(t.DType)), Shape: t.Shape}}
	if a.Type.Size == 0 {
		a.Type.Name = cell.Quote(t.DType)
	}
	a.Open = func() (io.Reader, error) { return io.NewSectionReader(data, from, to-from), nil }
	return a, a.Fits(to - from)
}
