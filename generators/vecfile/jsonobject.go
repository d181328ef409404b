package vecfile

import (
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
)

// A collection is a list or an object, somewhere in a JSON object, with an item for each row.
type collection struct {
	path  string
	keyed bool
	items []jsonValue
	// beside holds the other members of the object that holds it.
	beside []jsonValue
}

// readObject reads a file that is one JSON object: names with their vectors, a
// response from an API, or columns side by side, as pandas and Chroma write them.
func (s *scan) readObject(root jsonValue) error {
	found, err := s.collections(root, "", nil)
	if err != nil {
		return err
	}
	if s.goal > words && len(found) > 1 { // columns side by side: the first brings the others
		found = found[:1]
	}
	if named := slices.DeleteFunc(slices.Clone(found), func(c collection) bool { return c.path != s.Column }); len(named) == 1 {
		found = named
	}
	var records [][]jsonValue
	switch len(found) {
	case 0:
		if members, _ := root.children(); len(members) > 1 && !slices.ContainsFunc(members, func(v jsonValue) bool { return !v.isObject() }) {
			return errors.New(`the JSON is an object of objects, which may be rows or columns; save it with to_json(orient="records")`)
		}
		records = [][]jsonValue{{root}}
	case 1:
		if records, err = found[0].records(); err != nil {
			return err
		}
		if items := found[0].items; items[0].key == "0" && items[0].isNumbers() && strings.Count(items[0].text, ",") >= len(items) {
			s.warn(`took each numbered list for a row; if they are columns, save the table with to_json(orient="records")`)
		}
		if s.Column == found[0].path && found[0].items[0].isObject() {
			s.Column = ""
		}
	default:
		var names []string
		for _, c := range found {
			names = append(names, c.path)
		}
		if s.Column != "" {
			return noSuchColumn("--column", s.Column, names)
		}
		return several(names)
	}
	return s.readRecords(func() (next []jsonValue, err error) {
		if len(records) == 0 {
			return nil, io.EOF
		}
		next, records = records[0], records[1:]
		return next, nil
	})
}

// collections returns the outermost collections in v.
func (s *scan) collections(v jsonValue, path string, beside []jsonValue) ([]collection, error) {
	if !v.isObject() && !v.isArray() || v.isNumbers() && s.goal <= words {
		return nil, nil
	}
	items, err := v.children()
	if err != nil || len(items) == 0 {
		return nil, err
	}
	if s.areRows(v, items) {
		return []collection{{path, v.isObject(), items, beside}}, nil
	}
	var found []collection
	for i := 0; i < len(items) && v.isObject(); i++ {
		inside, err := s.collections(items[i], dotted(path, items[i].key), items)
		if err != nil {
			return nil, err
		}
		found = append(found, inside...)
	}
	return found, nil
}

// areRows reports whether most of the first items of v are rows of what is sought.
func (s *scan) areRows(v jsonValue, items []jsonValue) bool {
	items = slices.DeleteFunc(slices.Clone(items[:min(len(items), 100)]), func(item jsonValue) bool { return item.text == "null" })
	if s.goal > words {
		return v.isArray() || !slices.ContainsFunc(items, func(item jsonValue) bool { return item.isArray() || item.isObject() })
	}
	rows := 0
	for _, item := range items {
		if v.isObject() && item.isArray() && !item.isNumbers() {
			return false
		}
		if item.isNumbers() || vectorsIn(item, v.isArray()) {
			rows++
		}
	}
	return 2*rows > len(items) && (v.isArray() || rows > 1)
}

// vectorsIn reports whether item is a record with a vector in it. Unless it is
// in a list, it must have few, or it could itself be a column of vectors.
func vectorsIn(item jsonValue, inList bool) bool {
	f := flattener{columns: map[string]int{}}
	if !item.isObject() && !inList || f.add("", item) != nil {
		return false
	}
	lists, numberedKeys := 0, true
	for i, cell := range f.cells {
		if k, _ := cellKind(cell); k == listKind && strings.HasPrefix(cell, "[") {
			lists++
			numberedKeys = numberedKeys && digits.FindString(f.names[i]) == f.names[i]
		}
	}
	if inList {
		return lists > 0 || len(f.cells) >= manyColumns && item.isObject()
	}
	return lists > 0 && lists <= 3 && !numberedKeys
}

// records joins each item with its key, and with its counterparts in the members beside the collection.
func (c collection) records() ([][]jsonValue, error) {
	records := make([][]jsonValue, len(c.items))
	for i, item := range c.items {
		key := item.key
		if item.key = c.path; !item.isNumbers() && (item.isObject() || item.isArray()) {
			item.key = ""
		}
		records[i] = []jsonValue{item}
		if c.keyed {
			name, _ := json.Marshal(key) // a string always can be
			records[i] = append(records[i], jsonValue{key: "(key)", text: string(name), line: item.line})
		}
	}
	for _, other := range c.beside {
		if own := c.path == other.key || strings.HasSuffix(c.path, "."+other.key); own || !other.isArray() && !other.isObject() {
			continue
		}
		column, err := other.children()
		if err != nil {
			return nil, err
		}
		if !slices.EqualFunc(column, c.items, func(a, b jsonValue) bool { return a.key == b.key }) {
			continue
		}
		for i, cell := range column {
			cell.key = other.key
			records[i] = append(records[i], cell)
		}
	}
	return records, nil
}
