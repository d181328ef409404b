package jsonfile

import (
	"errors"
	"slices"
	"strings"

	"example.com/embedverify/internal/read/table"
)

// A collection is a list or an object, somewhere in a JSON object, with an item for each row.
type collection struct {
	path  string
	keyed bool
	items []value
	// beside holds the other members of the object that holds it.
	beside []value
}

// readObject reads a file that is one JSON object: names with their vectors, a
// reply from an API, or columns side by side, as pandas and Chroma write them.
func readObject(s *table.Scan, root value) error {
	if root.member("embedding_dim").kind == '0' && root.member("matrix").kind == '"' {
		return readNano(s, root)
	}
	found, err := collections(s, root, "", nil)
	if err != nil {
		return err
	}
	if named := slices.IndexFunc(found, func(c collection) bool { return c.path == s.Column.Name }); named >= 0 {
		found = found[named : named+1]
	}
	switch {
	case len(found) == 0 && len(root.items) > 1 && !slices.ContainsFunc(root.items, func(v value) bool { return !v.isObject() }):
		return errors.New(`the JSON is an object of objects, which may be rows or columns; save it with to_json(orient="records")`)
	case len(found) == 0:
		return readRecords(s, records(nil).after(record{value: root}))
	case len(found) > 1 && s.Goal.NeedsVectors(): // otherwise they are columns side by side, and the first brings the others
		var names []string
		for _, c := range found {
			names = append(names, c.path)
		}
		if s.Column.Name != "" {
			return s.Column.NotAmong(names)
		}
		return table.Several(names)
	}
	c := found[0]
	if s.Column.Name == c.path && c.items[0].isObject() {
		s.Column.Name = ""
	}
	rows := c.records()
	if root.member("schema").kind == 0 && !c.keyed { // in pandas's "table" layout, an index is a row's name
		rows = inOrder(rows)
	}
	return readRecords(s, records(nil).after(rows...))
}

// collections returns the outermost collections in v.
func collections(s *table.Scan, v value, path string, beside []value) ([]collection, error) {
	if v.isNumbers() && s.Goal.NeedsVectors() {
		return nil, nil
	}
	if v.isObject() && s.Goal.NeedsVectors() && !isColumn(v, beside) {
		if c, err := asColumns(s, v); c != nil || err != nil {
			return c, err
		}
	}
	items := v.children()
	if len(items) > 0 && areRows(s.Goal, v, items) {
		return []collection{{path, v.isObject(), items, beside}}, nil
	}
	var found []collection
	for i := 0; i < len(items) && v.isObject(); i++ {
		inside, err := collections(s, items[i], table.Dotted(path, items[i].key), items)
		if err != nil {
			return nil, err
		}
		found = append(found, inside...)
	}
	return found, nil
}

// areRows reports whether most of the first items of v are rows of what is sought.
func areRows(goal table.Goal, v value, items []value) bool {
	items = slices.DeleteFunc(slices.Clone(items[:min(len(items), 100)]), func(item value) bool { return item.kind == 'n' })
	if !goal.NeedsVectors() {
		return v.isArray() || !slices.ContainsFunc(items, func(item value) bool { return item.isArray() || item.isObject() })
	}
	rows := 0
	for _, item := range items {
		if v.isObject() && item.isArray() && !item.isNumbers() {
			return false
		}
		encoded := v.isArray() && item.kind == '"' && (table.IsVectorName(v.key) || v.key == "base64") // as Cohere replies
		if item.isNumbers() || encoded || holdsVector(item, v.isArray()) {
			rows++
		}
	}
	return 2*rows > len(items) && (v.isArray() || rows > 1)
}

// holdsVector reports whether item is a record with a vector in it. Unless it is
// in a list, it must have few, or it could itself be a column of vectors.
func holdsVector(item value, inList bool) bool {
	f := newFlattener()
	if !item.isObject() && !inList || f.add("", item) != nil {
		return false
	}
	lists, numbered := 0, 0
	for i, text := range f.cells {
		if k, _ := table.KindOf(text); k > table.Number && strings.HasPrefix(text, "[") || table.IsVectorName(f.names[i]) {
			if lists++; strings.Trim(f.names[i], "0123456789") == "" {
				numbered++
			}
		}
	}
	if inList {
		return lists > 0 || len(f.cells) >= table.ManyColumns && item.isObject()
	}
	return lists <= 3 && numbered < lists
}

// records joins each item with its key, and with its counterparts in the members beside the collection.
func (c collection) records() []record {
	rows := make([]record, len(c.items))
	for i, item := range c.items {
		if c.keyed {
			rows[i].beside = []value{{key: keyColumn, text: item.key}}
		}
		if item.key = c.path; !item.isNumbers() && (item.isObject() || item.isArray() && !table.IsVectorName(c.path)) {
			item.key = ""
		}
		rows[i].value = item
	}
	for _, other := range c.beside {
		if own := c.path == other.key || strings.HasSuffix(c.path, "."+other.key); own {
			continue
		}
		if column := other.children(); sameKeys(column, c.items) {
			for i, v := range column {
				v.key = other.key
				rows[i].beside = append(rows[i].beside, v)
			}
		}
	}
	return rows
}
