package unpickle

import (
	"encoding/binary"
	"math"
)

// A List is a list, or a set in the order in which it was saved.
type List struct {
	// parts holds items, and runs that each stand for many.
	parts []Value
	n     int
}

// A run is a stretch of the file that holds only BINFLOAT and FRAME instructions.
type run struct {
	Bytes
	floats int
}

// runStride is the size of either: an opcode, and eight bytes.
const runStride = 9

// Len returns the number of items.
func (l *List) Len() int { return l.n }

// Items returns the items.
func (l *List) Items() ([]Value, error) { return l.Head(l.n) }

// At returns an item, or None if there is no such.
func (l *List) At(i int) (Value, error) {
	if len(l.parts) == l.n && i >= 0 && i < l.n {
		if _, isRun := l.parts[i].(run); !isRun {
			return l.parts[i], nil
		}
	}
	for _, part := range l.parts {
		switch r, isRun := part.(run); {
		case i < 0:
		case isRun && i < r.floats:
			floats, err := r.appendTo(nil)
			if err != nil || i >= len(floats) {
				return nil, err
			}
			return Float(floats[i]), nil
		case i == 0:
			return part, nil
		default:
			i -= max(1, r.floats)
		}
	}
	return nil, nil
}

// Head returns the first n items, or all if there are fewer.
func (l *List) Head(n int) ([]Value, error) {
	n = min(n, l.n)
	items := make([]Value, 0, n)
	for i := 0; len(items) < n && i < len(l.parts); i++ {
		r, ok := l.parts[i].(run)
		if !ok {
			items = append(items, l.parts[i])
			continue
		}
		floats, err := r.appendTo(nil)
		if err != nil {
			return nil, err
		}
		for _, x := range floats[:min(len(floats), n-len(items))] {
			items = append(items, Float(x))
		}
	}
	return items, nil
}

// AppendFloats appends the items to dst, and reports whether they are all floats.
func (l *List) AppendFloats(dst []float64) (_ []float64, ok bool, err error) {
	for _, part := range l.parts {
		switch part := part.(type) {
		case Float:
			dst = append(dst, float64(part))
		case run:
			if dst, err = part.appendTo(dst); err != nil {
				return dst, false, err
			}
		default:
			return dst, false, nil
		}
	}
	return dst, true, nil
}

func (r run) appendTo(dst []float64) ([]float64, error) {
	code, err := r.Load()
	for ; err == nil && len(code) > 0; code = code[runStride:] {
		if code[0] == opBinFloat {
			dst = append(dst, math.Float64frombits(binary.BigEndian.Uint64(code[1:])))
		}
	}
	return dst, err
}
