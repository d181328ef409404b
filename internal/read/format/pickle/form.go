package pickle

import (
	"fmt"
	"slices"

	"example.com/embedverify/internal/read/dtype"
	"example.com/embedverify/internal/read/limit"
	"example.com/embedverify/internal/read/unpickle"
)

// A form is the shape and type that a value would have as an array, to judge by its first items.
type form struct {
	dtype.Layout
	// record marks elements that are dicts, or tuples of unlike things.
	record bool
	// opaque is one of the elements, if they are of an unknown class.
	opaque *unpickle.Object
}

// axes counts those that are longer or shorter than 1.
func (f form) axes() int {
	return len(slices.DeleteFunc(slices.Clone(f.Shape), func(n int) bool { return n == 1 }))
}

func (f form) isVector() bool { return f.axes() == 1 && f.Type.IsNumber() }

func (f form) isRecord() bool { return f.record && len(f.Shape) == 0 }

// isTable reports whether the value has rows of its own: vectors, or records.
func (f form) isTable() bool {
	return f.axes() > 1 && f.Type.IsNumber() || f.record && len(f.Shape) > 0
}

// maxLooks bounds the search for the vectors, since a pickle may refer to one value any number of times.
const maxLooks = 1 << 22

// look resolves a value that lies at some depth. After an error it gives None.
func (l *layout) look(v unpickle.Value, depth int) unpickle.Value {
	switch l.looks++; {
	case l.err != nil:
	case l.scan.Context.Err() != nil:
		l.err = l.scan.Context.Err()
	case depth > limit.Nesting:
		l.err = fmt.Errorf("the pickle's values are nested over %d deep, which is the limit", limit.Nesting)
	case l.looks > maxLooks, len(l.arrays) > limit.Keys:
		l.err = fmt.Errorf("the pickle has too many parts: the limits are %d columns, and %d values in their first rows", limit.Keys, maxLooks)
	default:
		if v, l.err = l.resolve(v); l.err == nil {
			return v
		}
	}
	return nil
}

func (l *layout) head(v unpickle.Value, n int) (items []unpickle.Value) {
	if l.err == nil {
		items, l.err = head(v, n)
	}
	return items
}

// A record is told from a vector by a glance at its first items. If it
// begins with a plain value, as many are looked at as a record may have, and the last.
const (
	glance = 8
	gaze   = 64
)

func (l *layout) formOf(v unpickle.Value, depth int) (f form) {
	switch v := l.look(v, depth).(type) {
	case *tensor:
		f.Type, f.Shape = v.element, v.shape
	case unpickle.Float:
		f.Type = dtype.Named("float64")
	case unpickle.Int:
		f.Type = dtype.Named("int64")
	case unpickle.String, unpickle.Bytes, unpickle.BigInt, unpickle.Bool:
		f.Type = dtype.Type{Name: "str", Size: 1}
	case *unpickle.Dict:
		f.Type.Name, f.record = "dict", true
	case unpickle.Tuple, *unpickle.List:
		forms := l.formsOf(l.head(v, glance), depth+1)
		if n := length(v); n > glance && (len(forms) == 0 || len(forms[0].Shape) == 0 && !forms[0].record) {
			last, _ := item(v, n-1) // an error comes again when it is read
			forms = l.formsOf(append(slices.Clone(l.head(v, gaze)), last), depth+1)
		}
		_, isTuple := v.(unpickle.Tuple)
		if slices.ContainsFunc(forms, func(item form) bool {
			return !item.isLike(forms[0]) || isTuple && item.isVector() && length(v) < glance
		}) {
			return form{Layout: dtype.Layout{Type: dtype.Type{Name: "tuple"}}, record: true}
		}
		f = common(forms)
		f.Shape = slices.Concat([]int{length(v)}, f.Shape)
	case *unpickle.Object:
		if f.Type.Name, f.opaque = v.Class.Name(), v; isFrame(v) {
			f.Shape, f.record = []int{2}, true // a table, of however many rows
		}
	case nil:
		f.Type.Name = "None"
	default:
		f.Type.Name = v.Type()
	}
	return f
}

// formsOf leaves out the values that are missing or empty.
func (l *layout) formsOf(values []unpickle.Value, depth int) (forms []form) {
	for _, v := range values {
		if !isMissing(v) && length(v) != 0 {
			forms = append(forms, l.formOf(v, depth))
		}
	}
	return forms
}

func (f form) isLike(g form) bool {
	return f.record == g.record && f.Type.IsNumber() == g.Type.IsNumber() && (f.axes() == 0) == (g.axes() == 0)
}

// common returns the form of most of some items. It is of floats if any of those is.
func common(forms []form) form {
	if len(forms) == 0 { // as a vector of NaN is
		return form{Layout: dtype.Layout{Type: dtype.Named("float64")}}
	}
	best, lead := forms[0], 0
	for _, f := range forms { // Boyer and Moore's vote
		if lead == 0 {
			best = f
		}
		if lead--; f.isLike(best) {
			lead += 2
		}
	}
	if at := slices.IndexFunc(forms, func(f form) bool { return f.isLike(best) && f.Type.IsFloat() }); at >= 0 {
		return forms[at]
	}
	return best
}
