package jsonfile

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"example.com/embedverify/internal/read/cell"
)

// A value is a JSON value, with its key if it has one.
type value struct {
	key  string
	kind jsontext.Kind
	// text is that of a scalar, "" for a null. A flat list of numbers is not
	// split into items, but kept as text too.
	text  string
	items []value
}

func (v value) isObject() bool { return v.kind == '{' }
func (v value) isArray() bool  { return v.kind == '[' }
func (v value) isFlat() bool   { return v.isArray() && v.text != "" }

// isNumbers reports whether v is a flat list of numbers, or one such list inside another.
func (v value) isNumbers() bool {
	return v.isFlat() || v.isArray() && len(v.items) == 1 && v.items[0].isNumbers()
}

// children returns the members of an object, or the items of any array.
func (v value) children() (items []value) {
	if !v.isFlat() || cell.Trim(v.text[1:len(v.text)-1]) == "" {
		return v.items
	}
	for text := range strings.SplitSeq(v.text[1:len(v.text)-1], ",") {
		items = append(items, value{kind: '0', text: strings.TrimPrefix(cell.Trim(text), "null")})
	}
	return items
}

// member returns the member of an object that has a key, or the zero value.
func (v value) member(key string) value {
	for _, item := range v.items {
		if item.key == key {
			return item
		}
	}
	return value{}
}
