package pickle

import (
	"fmt"
	"io"
	"slices"
	"strconv"

	"example.com/embedverify/internal/read/format/arrayfile"
	"example.com/embedverify/internal/read/limit"
	"example.com/embedverify/internal/read/table"
	"example.com/embedverify/internal/read/unpickle"
)

// A layout finds the columns in a value. An array is one. A list has a row in each
// item, and so has a dict of vectors. Any other dict, and a tuple such as (X, y),
// holds columns side by side.
type layout struct {
	*document
	scan   *table.Scan
	arrays []*arrayfile.Array
	looks  int
	err    error
}

const longestName = 256

// sampleRows is how many rows are looked at to tell a column's form, and which keys records have.
const sampleRows = 200

func sample[T any](items []T) []T { return items[:min(len(items), sampleRows)] }

func (l *layout) add(path string, v unpickle.Value, depth int) {
	if o, ok := v.(*unpickle.Object); ok && depth == 0 && o.Class.Package() == "pandas" && o.Class.Name() == "Series" {
		axes, _ := managed(o)
		l.addIndex(path, at(axes, 0), depth)
	}
	switch v := l.look(v, depth).(type) {
	case *tensor:
		a := &arrayfile.Array{Name: path, Open: func() (io.Reader, error) { return v.open(), nil }}
		a.Type, a.Shape = v.element, v.shape
		l.arrays = append(l.arrays, a)
	case *unpickle.Object:
		if isFrame(v) {
			l.addFrame(path, v, depth)
			return
		}
		a := &arrayfile.Array{Name: path}
		a.Type.Name, l.arrays = v.Class.Name(), append(l.arrays, a)
		l.obscure(a, v)
	case *unpickle.Dict:
		if l.hasRows(v, depth+1) && !l.hasColumns(v, path != "", depth+1) {
			l.addKeys(table.Dotted(path, "key"), v.Keys, depth)
			l.addRows(path, v.Values, depth+1)
			return
		}
		for i, key := range v.Keys {
			l.add(table.Dotted(path, l.name(key)), v.Values[i], depth+1)
		}
	case unpickle.Tuple, *unpickle.List:
		items := l.head(v, length(v))
		l.looks += len(items) / glance
		if len(items) > glance || !slices.ContainsFunc(l.formsOf(items, depth+1), form.isTable) {
			l.addRows(path, items, depth+1)
			return
		}
		for i, item := range items {
			l.add(table.Dotted(path, strconv.Itoa(i)), item, depth+1)
		}
	}
}

// addKeys adds the rows' own names.
func (l *layout) addKeys(name string, keys []unpickle.Value, depth int) {
	a := l.array(name, column{rows: keys}, common(l.formsOf(sample(keys), depth+1)))
	a.Key, l.arrays = true, append(l.arrays, a)
}

// name spells the start of a key, which is repeated in the name of each column below it.
func (l *layout) name(key unpickle.Value) string {
	if s, ok := key.(unpickle.String); ok && len(s) <= longestName {
		return string(s)
	}
	var c table.Cell
	if err := (&filler{document: l.document}).fill(&c, key); err != nil {
		return describe(key)
	}
	name := c.String()
	return name[:min(len(name), longestName)]
}

// hasRows reports whether most values of a dict are vectors, or records that hold one.
func (l *layout) hasRows(d *unpickle.Dict, depth int) bool {
	rows, forms := 0, l.formsOf(sample(d.Values), depth)
	if slices.ContainsFunc(forms, func(f form) bool { return f.isTable() || f.axes() > 0 && f.Type.IsText() }) {
		return false
	}
	for _, v := range sample(d.Values) {
		_, fields := l.fields(v, depth)
		inside := l.formsOf(sample(fields), depth+1)
		isVector := l.scan.Goal.NeedsVectors() && l.formOf(v, depth).isVector()
		if isVector || slices.ContainsFunc(inside, form.isVector) && !slices.ContainsFunc(inside, form.isTable) {
			rows++
		}
	}
	return rows > 1 && 2*rows > len(forms)
}

// hasColumns tells a dict with a list for each dimension, as pandas's to_dict("list") makes, by its keys.
// Numbered lists inside a named member are the rows of the column with that name, as to_dict() makes them.
func (l *layout) hasColumns(d *unpickle.Dict, inside bool, depth int) bool {
	first := l.formOf(d.Values[0], depth)
	if !first.isVector() || l.scan.Dims == slices.Max(first.Shape) {
		return false
	}
	var keys []string
	tags, floats := false, false
	for i, key := range sample(d.Keys) {
		f, name := l.formOf(d.Values[i], depth), l.name(key)
		if floats = floats || f.Type.IsFloat(); table.IsAside(name) && !f.Type.IsFloat() {
			tags = true
		} else {
			keys = append(keys, name)
		}
	}
	_, isList := d.Values[0].(*unpickle.List)
	doubtful := isList && !inside && table.AreCounted(keys) && first.Shape[0] >= len(d.Keys)
	if l.err == nil && len(keys) > 1 && (doubtful || table.AreDimensions(keys) || tags && floats) {
		l.err = fmt.Errorf("the dict's %d lists of %d values may be columns; give --dims %[2]d if each is a vector, or else save them as one array",
			len(d.Keys), slices.Max(first.Shape))
	}
	return tags && floats
}

// fields returns the names and values in a record, and nothing for any other value.
func (l *layout) fields(v unpickle.Value, depth int) (names []string, values []unpickle.Value) {
	if !l.formOf(v, depth).isRecord() {
		return nil, nil
	}
	if d, ok := l.look(v, depth).(*unpickle.Dict); ok {
		for _, key := range d.Keys {
			names = append(names, l.name(l.look(key, depth)))
		}
		return names, d.Values
	}
	values = l.head(l.look(v, depth), limit.Keys+1)
	for i := range values {
		names = append(names, strconv.Itoa(i))
	}
	return names, values
}
