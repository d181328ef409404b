// Package limit holds the limits on an input. docs/files.md states them.
package limit

import "fmt"

// Input past any of these is refused.
const (
	Dims       = 1 << 17
	SparseDims = 1 << 24
	Line       = 64 << 20 // bytes; also of a CSV record, or an item of a JSON list
	Cells      = 1 << 20  // in a line or a record
	Keys       = 1 << 14  // of JSON records, since each row that is looked ahead at has a cell for each
	Header     = 64 << 20 // of safetensors, Parquet and Arrow
	NPYHeader  = 1 << 20
	Word       = 1 << 16
	Nesting    = 64
	JSONObject = 1 << 30 // a single object is held in memory
	Page       = 1 << 30 // of Parquet
	ArrowBatch = 4 << 30
)

// ErrLine is the error for a line or a record that is past [Line] or [Cells].
var ErrLine = fmt.Errorf("it is longer than the limit of %d MiB, or of %d values", Line>>20, Cells)

// Width refuses a count of dimensions that is not from 1 to most.
func Width(dims, most int) error {
	if dims < 1 || dims > most {
		return fmt.Errorf("the vectors have %d dimensions, and the limit is from 1 to %d", dims, most)
	}
	return nil
}
