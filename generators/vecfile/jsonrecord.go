package vecfile

import (
	"fmt"
	"strconv"
	"strings"
)

// A flattener turns JSON values into cells.
type flattener struct {
	names   []string
	columns map[string]int
	// closed is set once the columns are settled: later keys are passed over.
	closed bool
	cells  []string
}

// nestedCell stands for a list of strings, lists or objects, which is no vector and no label.
const nestedCell = "<nested>"

// maxKeys bounds the columns, since each row of the lookahead has a cell for each.
const maxKeys = 1 << 14

func (f *flattener) add(name string, v jsonValue) (err error) {
	cell := v.text
	switch {
	case v.isObject() || v.isArray() && !v.isNumbers():
		return f.addChildren(name, v)
	case cell == "null":
		return nil
	case cell[0] == '"':
		cell, err = jsonString(cell)
	case !v.isArray() && cell != "true" && cell != "false":
		if _, ok := parseNumber(cell); !ok {
			err = fmt.Errorf("expected a JSON value, but found %s", quoted(cell))
		}
	}
	if err != nil {
		return fmt.Errorf("line %d: %w", v.line, err)
	}
	column, known := f.columns[name]
	switch {
	case known && f.cells[column] != "":
		return fmt.Errorf("line %d: the key %s is there twice", v.line, quoted(name))
	case known:
		f.cells[column] = cell
	case len(f.names) == maxKeys:
		return fmt.Errorf("line %d: the records have more keys than the limit of %d", v.line, maxKeys)
	case !f.closed:
		f.columns[name] = len(f.names)
		f.names, f.cells = append(f.names, name), append(f.cells, cell)
	}
	return nil
}

// addChildren opens an object, a list that wraps one value, or a record that is
// itself a list, such as ["cat", [0.1, 0.2]]. Any other list stays one cell.
func (f *flattener) addChildren(name string, v jsonValue) error {
	children, err := v.children()
	if err != nil {
		return err
	}
	if v.isArray() && len(children) > 1 && name != "" {
		cell := strconv.Quote(nestedCell)
		if items := strings.ReplaceAll(v.text, `"`, ""); mostlyNumbers(children) && !strings.Contains(items, `\`) {
			cell = `"` + items + `"`
		}
		return f.add(name, jsonValue{text: cell, line: v.line})
	}
	for i, child := range children {
		if v.isArray() && len(children) > 1 {
			child.key = strconv.Itoa(i)
		}
		if err := f.add(dotted(name, child.key), child); err != nil {
			return err
		}
	}
	return nil
}

// mostlyNumbers reports whether most items are numbers, in quotes or not.
func mostlyNumbers(items []jsonValue) bool {
	count := 0
	for _, item := range items {
		if _, ok := parseNumber(strings.Trim(item.text, `"`)); ok {
			count++
		}
	}
	return 2*count > len(items)
}

func dotted(path, key string) string {
	if path == "" || key == "" {
		return path + key
	}
	return path + "." + key
}
