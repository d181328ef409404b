package pickle

import (
	"cmp"
	"errors"
	"strings"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/dtype"
	"example.com/embedverify/internal/read/unpickle"
)

// storageOf reads a persistent id: "storage", a class, the key, the device and the count of elements.
func storageOf(v unpickle.Value) (key string, element dtype.Type) {
	id, _ := v.(unpickle.Tuple)
	class, _ := at(id, 1).(unpickle.Global)
	name := map[string]string{
		"Double": "float64", "Float": "float32", "Half": "float16", "BFloat16": "bfloat16", "Bool": "bool",
		"Long": "int64", "Int": "int32", "Short": "int16", "Char": "int8", "Byte": "uint8", "Untyped": "uint8",
	}[strings.TrimSuffix(class.Name(), "Storage")]
	return textOf(at(id, 2)), dtype.Named(cmp.Or(name, cell.Quote(class)))
}

// rebuilt reads the arguments of _rebuild_tensor: the storage, the offset, the shape and the strides. Version 2
// adds two about gradients, and then flags. Version 3 puts the type before the flags.
func (d *document) rebuilt(o *unpickle.Object) (unpickle.Value, error) {
	t := &tensor{}
	if err := d.store(t, at(o.Args, 0)); err != nil {
		return nil, err
	}
	flags := at(o.Args, 6)
	if name, ok := flags.(unpickle.Global); ok {
		t.element, flags = dtype.Named(strings.TrimSuffix(name.Name(), "fn")), at(o.Args, 7)
	}
	if set, ok := flags.(*unpickle.Dict); ok && set.Get("neg") == unpickle.Bool(true) {
		return nil, errors.New("a tensor is a negated view; save tensor.resolve_neg()")
	}
	offset, ok := at(o.Args, 1).(unpickle.Int)
	shape, errShape := naturals(at(o.Args, 2))
	strides, errStrides := naturals(at(o.Args, 3))
	if !ok || errShape != nil || errStrides != nil {
		return nil, errMalformed
	}
	t.offset, t.shape, t.strides, t.element.BigEndian = int(offset), shape, strides, d.bigEndian
	return t, t.check()
}

// store gives t its data and type. In a plain pickle, a storage is bytes that hold a whole file of the old form.
func (d *document) store(t *tensor, storage unpickle.Value) (err error) {
	if o, ok := storage.(*unpickle.Object); ok {
		inner, err := bytesOf(at(o.Args, 0))
		if err != nil {
			return err
		}
		if d, err = loadPickle(inner.SectionReader); err != nil {
			return err
		}
		storage = d.root
	}
	p, ok := storage.(unpickle.Persistent)
	if !ok {
		return errMalformed
	}
	key, element := storageOf(p.ID)
	t.element = element
	t.data, err = d.storage(key)
	return err
}
