package unpickle

import (
	"math/bits"
	"strconv"
)

// JoblibArray is the name of the class that joblib writes in the place of an array. Its attributes are
// "dtype", "shape" and "order", and its one argument is the elements, as Bytes, or else the whole array.
const JoblibArray = "NumpyArrayWrapper"

// readArray reads what joblib puts into the stream after such an object: the elements, after
// padding if the object says so, or a pickle of its own if they are Python objects.
func (d *Decoder) readArray(o *Object) {
	if o.Class.Name() != JoblibArray || d.inArray {
		return
	}
	attributes := o.Attributes()
	size, ok := itemSize(attributes.Get("dtype"))
	if !ok {
		stack, marks, memo := d.stack, d.marks, d.memo
		d.inArray = true
		array, err := d.Decode()
		d.fail(err)
		o.Args, d.stack, d.marks, d.memo, d.inArray = Tuple{array}, stack, marks, memo, false
		return
	}
	shape, _ := attributes.Get("shape").(Tuple)
	for _, axis := range shape {
		n, _ := axis.(Int)
		var overflow uint64
		if overflow, size = bits.Mul64(size, uint64(n)); overflow != 0 {
			d.fail(ErrTruncated)
		}
	}
	if attributes.Get("numpy_array_alignment_bytes") != nil {
		d.read(d.number(1))
	}
	o.Args = Tuple{d.bytes(size)}
}

// itemSize reads a numpy.dtype, which is made from a code such as "f4". It is false for one that holds objects.
func itemSize(v Value) (uint64, bool) {
	const flagsAt, holdsObjects = 7, 1
	o, ok := v.(*Object)
	if !ok || o.Class.Name() != "dtype" || len(o.Args) == 0 {
		return 0, false
	}
	if state, _ := o.State.(Tuple); len(state) > flagsAt {
		if flags, _ := state[flagsAt].(Int); flags&holdsObjects != 0 {
			return 0, false
		}
	}
	code, _ := o.Args[0].(String)
	if len(code) < 2 {
		return 0, false
	}
	size, err := strconv.ParseUint(string(code[1:]), 10, 32)
	if code[0] == 'U' {
		size *= 4
	}
	return size, err == nil
}
