package pickle

import (
	"encoding/binary"

	"example.com/embedverify/internal/read/unpickle"
)

// arrowStrings reads the strings that pandas 3 keeps in Arrow's layout. The array is a type, a length,
// a count of nulls, an offset, and three buffers: a bit for each valid item, where each begins, and the text.
func arrowStrings(o *unpickle.Object) (unpickle.Value, error) {
	array, _ := at(o.Args, 0).(unpickle.Tuple)
	kind, ok := at(array, 0).(*unpickle.Object)
	if !ok {
		return o, nil
	}
	width := map[string]int{"string": 4, "large_string": 8}[textOf(at(kind.Args, 0))]
	if width == 0 {
		return o, nil
	}
	var buffers [3][]byte
	for i := range buffers {
		buffer, err := item(at(array, 4), i)
		if wrapped, ok := buffer.(*unpickle.Object); ok {
			var b unpickle.Bytes
			if b, err = bytesOf(at(wrapped.Args, 0)); err == nil {
				buffers[i], err = b.Load()
			}
		}
		if err != nil {
			return nil, err
		}
	}
	sizes, err := naturals(unpickle.Tuple{at(array, 3), at(array, 1)})
	valid, starts, text := buffers[0], buffers[1], string(buffers[2])
	if err != nil || sizes[1] > 0 && (sizes[0] >= len(starts)/width-sizes[1] || valid != nil && sizes[0]+sizes[1] > 8*len(valid)) {
		return nil, errFrame
	}
	start := func(i int) uint64 {
		var wide [8]byte
		copy(wide[:width], starts[i*width:])
		return binary.LittleEndian.Uint64(wide[:])
	}
	values := make(unpickle.Tuple, sizes[1])
	for k := range values {
		switch i := sizes[0] + k; {
		case start(i) > start(i+1) || start(i+1) > uint64(len(text)):
			return nil, errFrame
		case valid == nil || valid[i/8]>>(i%8)&1 == 1:
			values[k] = unpickle.String(text[start(i):start(i+1)])
		}
	}
	return values, nil
}
