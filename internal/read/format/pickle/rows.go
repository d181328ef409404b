package pickle

import (
	"fmt"
	"slices"
	"strconv"

	"example.com/embedverify/internal/read/format/arrayfile"
	"example.com/embedverify/internal/read/table"
	"example.com/embedverify/internal/read/unpickle"
)

// A column is the value that some keys lead to, within each of some rows.
type column struct {
	rows []unpickle.Value
	keys []string
}

func (l *layout) addRows(path string, rows []unpickle.Value, depth int) {
	l.addColumn(path, column{rows: rows}, spread(rows), depth)
}

// spread samples all along a list, which may begin with a long run of None.
func spread(rows []unpickle.Value) []unpickle.Value {
	picked := slices.Clone(sample(rows))
	for i := sampleRows; i < len(rows); i += 1 + len(rows)/sampleRows {
		picked = append(picked, rows[i])
	}
	return picked
}

// addColumn adds a column of which some values are given or, if they are records, one for each of their keys.
func (l *layout) addColumn(path string, c column, some []unpickle.Value, depth int) {
	f := common(l.formsOf(some, depth))
	if f.isRecord() {
		var order []string
		byName := map[string][]unpickle.Value{}
		for _, record := range some {
			names, values := l.fields(record, depth)
			for i, name := range names {
				if byName[name] == nil {
					order = append(order, name)
				}
				byName[name] = append(byName[name], values[i])
			}
		}
		for _, name := range order {
			l.addColumn(table.Dotted(path, name), column{c.rows, slices.Concat(c.keys, []string{name})}, byName[name], depth+1)
		}
		return
	}
	l.arrays = append(l.arrays, l.array(path, c, f))
}

// array makes a column of values that have the given form.
func (l *layout) array(name string, c column, f form) *arrayfile.Array {
	a := &arrayfile.Array{Name: name, Rows: func() (arrayfile.Cursor, error) {
		cells, i, places := &filler{document: l.document, vectors: f.axes() > 0}, -1, make([]int, len(c.keys))
		return func(cell *table.Cell) error {
			i++
			v, err := l.follow(c.rows[i], c.keys, places)
			if err == nil {
				err = cells.fill(cell, v)
			}
			if err != nil {
				return fmt.Errorf("row %d: %w", i, err)
			}
			return nil
		}, nil
	}}
	a.Type, a.Shape = f.Type, slices.Concat([]int{len(c.rows)}, slices.DeleteFunc(slices.Clone(f.Shape), func(n int) bool { return n == 1 }))
	if f.opaque != nil {
		l.obscure(a, f.opaque)
	}
	if len(c.rows) == 1 && f.axes() > 1 { // or it would pass for one matrix
		a.Type.Name, a.Type.Size = "nested "+a.Type.Name, 0
	}
	return a
}

// follow gives None for a key that a record lacks. Places has where each key was in the row before.
func (l *layout) follow(v unpickle.Value, keys []string, places []int) (unpickle.Value, error) {
	for level, key := range keys {
		record, err := l.resolve(v)
		if err != nil || isMissing(record) {
			return nil, err
		}
		if d, ok := record.(*unpickle.Dict); ok {
			isKey := func(k unpickle.Value) bool { return l.name(k) == key }
			if k := at(d.Keys, places[level]); k == nil || !isKey(k) {
				places[level] = slices.IndexFunc(d.Keys, isKey)
			}
			v = at(d.Values, places[level])
			continue
		}
		i, notPlace := strconv.Atoi(key)
		if notPlace != nil || length(record) < 0 {
			return nil, fmt.Errorf("expected a record, as in the other rows, but found %s", describe(record))
		}
		if v, err = item(record, i); err != nil {
			return nil, err
		}
	}
	return v, nil
}
