// Package columnar reads Parquet and Arrow.
package columnar

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math/big"
	"regexp"
	"slices"

	"example.com/embedverify/internal/read/dtype"
	"example.com/embedverify/internal/read/table"
)

var little = binary.LittleEndian

// damaged turns the panic of a library that met a corrupt file into an error.
func damaged(format string, err *error) {
	if r := recover(); r != nil {
		*err = fmt.Errorf("the %s data is damaged: %v", format, r)
	}
}

// annotate adds what pandas and Hugging Face's datasets note in a file's metadata.
func annotate(fields table.Fields, lookup func(key string) (string, bool)) {
	var notes struct {
		// Index holds names, and ranges that have no column.
		Index []json.RawMessage `json:"index_columns"`
		Info  struct {
			Features map[string]struct {
				Type string `json:"_type"`
			}
		}
	}
	for _, key := range []string{"pandas", "huggingface"} {
		text, _ := lookup(key)
		_ = json.Unmarshal([]byte(text), &notes) // a note may be missing, and the features of other shapes are passed over
	}
	for i, f := range fields {
		fields[i].MinusOneIsNone = notes.Info.Features[f.Name].Type == "ClassLabel"
		fields[i].Key = f.Kind <= table.Number && slices.ContainsFunc(notes.Index, func(raw json.RawMessage) bool {
			var name string
			return json.Unmarshal(raw, &name) == nil && name == f.Name
		})
	}
}

// listOf returns the kind of a list whose items are of kind k.
func listOf(k table.Kind) table.Kind {
	switch k {
	case table.Number:
		return table.List
	case table.List, table.Nested:
		return table.Nested
	}
	return table.Other
}

// scaled spells a DECIMAL, which is n / 10^scale, with every digit.
func scaled(n *big.Int, scale int) string {
	if scale == 0 {
		return n.String()
	}
	return fmt.Sprintf("%v.0e%+d", n, -scale)
}

// tensorShape finds the shape in the metadata of Arrow's fixed_shape_tensor, and of Ray's tensor.
var tensorShape = regexp.MustCompile(`(?:^|"shape"\s*:\s*)(\[[\d\s,]*\])`)

// isTensor reports whether an extension type's flat lists stand for more than one axis.
func isTensor(metadata string) bool {
	var shape []int
	m := tensorShape.FindStringSubmatch(metadata)
	return m != nil && json.Unmarshal([]byte(m[1]), &shape) == nil && !dtype.IsVector(shape)
}
