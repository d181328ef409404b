package pickle

import (
	"cmp"
	"errors"
	"io"
	"strconv"

	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/unpickle"
)

var errFrame = errors.New("the pickle is damaged, or from a version of pandas that is not known: a table's description is malformed; save it with DataFrame.to_parquet")

// isNA knows pandas's mark for a missing value.
func isNA(v unpickle.Value) bool {
	g, ok := v.(unpickle.Global)
	return ok && g.Package() == "pandas" && g.Name() == "NA"
}

// pandasColumn is [document.resolve] for the classes in which pandas keeps a column.
func (d *document) pandasColumn(o *unpickle.Object) (unpickle.Value, error) {
	a, name := o.Attributes(), o.Class.Name()
	element, stored := a.Get("_dtype"), first(a.Get("_ndarray"), a.Get("_codes"))
	if class, ok := at(o.Args, 0).(unpickle.Global); ok && name == "__pyx_unpickle_NDArrayBacked" {
		name = class.Name()
		if state, ok := o.State.(unpickle.Tuple); ok {
			element, stored = at(state, 0), at(state, 1)
		}
	}
	switch name {
	case "Series":
		if _, blocks := managed(o); len(blocks) == 1 {
			return d.resolve(blocks[0].values)
		}
	case "_new_Index":
		if parts, ok := at(o.Args, 1).(*unpickle.Dict); ok && parts.Get("data") != nil {
			return d.resolve(parts.Get("data"))
		}
	case "StringArray", "StringArrayNumpySemantics", "PandasArray", "NumpyExtensionArray":
		return d.resolve(stored)
	case "Categorical":
		return d.categorical(element, stored)
	case "IntegerArray", "FloatingArray", "BooleanArray":
		return d.masked(a.Get("_data"), a.Get("_mask"))
	case "ArrowStringArray", "ArrowStringArrayNumpySemantics", "ArrowExtensionArray":
		return d.resolve(first(a.Get("_pa_array"), a.Get("_data")))
	case "chunked_array": // which pandas joins before it saves it
		if length(at(o.Args, 0)) == 1 {
			chunk, err := item(o.Args[0], 0)
			if err != nil {
				return nil, err
			}
			return d.resolve(chunk)
		}
	case "_restore_array":
		return arrowStrings(o)
	}
	return o, nil
}

// first returns the first value that is not None.
func first(a, b unpickle.Value) unpickle.Value {
	if a != nil {
		return a
	}
	return b
}

// items returns those of a column, which is an array of one axis or a list.
func (d *document) items(v unpickle.Value) (unpickle.Tuple, error) {
	v, err := d.resolve(v)
	t, isTensor := v.(*tensor)
	switch {
	case err != nil:
		return nil, err
	case length(v) >= 0:
		return head(v, length(v))
	case !isTensor || len(t.shape) != 1 || t.element.Size == 0:
		return nil, errFrame
	}
	stored, items := make([]byte, t.shape[0]*t.element.Size), make(unpickle.Tuple, t.shape[0])
	if _, err := io.ReadFull(t.open(), stored); err != nil {
		return nil, stream.CutShort(err, "the file ends inside an array")
	}
	for i := range items {
		element := stored[i*t.element.Size:][:t.element.Size]
		if t.element.IsFloat() {
			var x [1]float64
			t.element.Decode(x[:], element)
			items[i] = unpickle.Float(x[0])
			continue
		}
		text := t.element.Text(element)
		if n, err := strconv.ParseInt(text, 10, 64); err == nil && !t.element.IsText() {
			items[i] = unpickle.Int(n)
		} else {
			items[i] = unpickle.String(text)
		}
	}
	return items, nil
}

// categorical looks each code up. That of a missing value is −1.
func (d *document) categorical(element, codes unpickle.Value) (unpickle.Value, error) {
	o, ok := element.(*unpickle.Object)
	if !ok {
		return nil, errFrame
	}
	names, err := d.items(o.Attributes().Get("categories"))
	if errors.Is(err, errFrame) { // intervals, or dates
		return o, nil
	}
	places, errCodes := d.items(codes)
	values := make(unpickle.Tuple, len(places))
	for i, place := range places {
		if n, ok := place.(unpickle.Int); ok {
			values[i] = at(names, int(n))
		}
	}
	return values, cmp.Or(err, errCodes)
}

func (d *document) masked(data, mask unpickle.Value) (unpickle.Value, error) {
	all, err := d.items(data)
	missing, errMask := d.items(mask)
	values := make(unpickle.Tuple, len(all))
	for i, v := range all {
		if textOf(at(missing, i)) != "true" {
			values[i] = v
		}
	}
	return values, cmp.Or(err, errMask)
}
