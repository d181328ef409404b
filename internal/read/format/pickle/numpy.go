package pickle

import (
	"errors"
	"slices"

	"golang.org/x/text/encoding/charmap"

	"example.com/embedverify/internal/read/dtype"
	"example.com/embedverify/internal/read/limit"
	"example.com/embedverify/internal/read/unpickle"
)

// reconstructed reads ndarray's state: a version, the shape, the type, whether it is stored by columns, and the elements.
func reconstructed(o *unpickle.Object) (unpickle.Value, error) {
	state, _ := o.State.(unpickle.Tuple)
	objects, ok := at(state, 4).(*unpickle.List)
	if !ok {
		return ndarray(at(state, 4), at(state, 2), at(state, 1), at(state, 3) == unpickle.Bool(true))
	}
	shape, err := naturals(at(state, 1))
	if err != nil || dtype.IsVector(shape) {
		return objects, err
	}
	// Objects are listed by rows, however they were stored.
	items, err := objects.Items()
	if err != nil || len(shape) != 2 || shape[1] == 0 || len(items)%shape[1] != 0 {
		return o, err
	}
	var rows unpickle.Tuple
	for row := range slices.Chunk(items, shape[1]) {
		rows = append(rows, unpickle.Tuple(row))
	}
	return rows, err
}

// fromBuffer reads the form of protocol 5: the elements, the type, the shape and the order.
func fromBuffer(args unpickle.Tuple) (unpickle.Value, error) {
	order := textOf(at(args, 3))
	if order != "C" && order != "F" {
		return nil, errors.New("an array's axes were saved in a permuted order; save numpy.ascontiguousarray(vectors)")
	}
	return ndarray(at(args, 0), at(args, 1), at(args, 2), order == "F")
}

func ndarray(elements, descr, axes unpickle.Value, fortran bool) (unpickle.Value, error) {
	shape, errShape := naturals(axes)
	data, errData := bytesOf(elements)
	element, ok := descr.(*unpickle.Object)
	if !ok || errShape != nil || errData != nil {
		return nil, errMalformed
	}
	// A type is made from a code such as "f4", and the second item of its state is the byte order.
	state, _ := element.State.(unpickle.Tuple)
	code := textOf(at(element.Args, 0))
	if len(shape) == 0 && (code == "U0" || code == "S0") { // the empty string
		return unpickle.String(""), nil
	}
	t := &tensor{element: dtype.Coded(textOf(at(state, 1)) + code), shape: shape, strides: packed(shape, fortran), data: data.SectionReader}
	return t, t.check()
}

// bytesOf also reads the calls with which protocols before 3 spell bytes.
func bytesOf(v unpickle.Value) (unpickle.Bytes, error) {
	switch v := v.(type) {
	case unpickle.Bytes:
		return v, nil
	case *unpickle.Object:
		if len(v.Args) == 0 {
			return unpickle.BytesOf(""), nil
		}
		if inner, ok := v.Args[0].(*unpickle.Object); ok && v.Class.Name() == "bytearray" && inner.Class.Name() == "encode" {
			return bytesOf(inner)
		}
		if text, ok := v.Args[0].(unpickle.String); ok {
			latin1, err := charmap.ISO8859_1.NewEncoder().String(string(text))
			return unpickle.BytesOf(latin1), err
		}
		if b, ok := v.Args[0].(unpickle.Bytes); ok {
			return b, nil
		}
	}
	return unpickle.Bytes{}, errMalformed
}

// textOf returns a short str, of Python 3 or 2, and otherwise "".
func textOf(v unpickle.Value) string {
	if b, ok := v.(unpickle.Bytes); ok && b.Size() <= limit.Word {
		text, _ := b.Load() // what is not read is no name that we know
		return string(text)
	}
	text, _ := v.(unpickle.String)
	return string(text)
}
