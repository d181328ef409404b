package vecfile

import (
	"errors"
	"fmt"
	"io"
)

// isFvecs reports whether a dimension comes again where the second row would begin.
func isFvecs(head []byte) bool {
	if len(head) < 8 {
		return false
	}
	dims := little.Uint32(head)
	second := 4 + 4*int(min(dims, maxDims))
	return dims > 1 && dims <= maxDims && len(head) >= second+4 && little.Uint32(head[second:]) == dims
}

// readFvecs reads rows of float32, each after its dimension.
func readFvecs(s *scan) error {
	if err := s.noColumns(); err != nil {
		return err
	}
	if s.goal == words {
		return errNoWords
	}
	s.source.DType = float32Type.name
	var r record
	var raw []byte
	for prefix := make([]byte, 4); ; {
		if _, err := io.ReadFull(s.in, prefix); errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return cutShort(err, "the data ends in row %d", s.rows)
		}
		dims := int(int32(little.Uint32(prefix)))
		if raw == nil {
			if err := checkDims(dims, false); err != nil {
				return err
			}
			raw, r.Values = make([]byte, 4*dims), make([]float64, dims)
		}
		if dims != len(r.Values) {
			return fmt.Errorf("row %d: expected the dimension %d, as in the rows before, but found %d", s.rows, len(r.Values), dims)
		}
		if _, err := io.ReadFull(s.in, raw); err != nil {
			return cutShort(err, "the data ends in row %d", s.rows)
		}
		float32Type.decode(r.Values, raw)
		if err := s.putWith(&r, nil, nil); err != nil {
			return err
		}
	}
}
