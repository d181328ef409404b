package jsonfile

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/table"
)

// isColumn reports whether an object is itself one column, with a row under each key, as pandas's to_json writes it.
func isColumn(v value, beside []value) bool {
	return table.IsVectorName(v.key) || slices.ContainsFunc(beside, func(other value) bool { return other.key != v.key && sameKeys(other.items, v.items) })
}

func sameKeys(a, b []value) bool {
	return slices.EqualFunc(a, b, func(x, y value) bool { return x.key == y.key })
}

// asColumns returns the rows of an object that has a list for each column, or nil if v is no such.
func asColumns(s *table.Scan, v value) ([]collection, error) {
	arrays := slices.DeleteFunc(slices.Clone(v.items), func(item value) bool { return !item.isArray() })
	flat := slices.DeleteFunc(slices.Clone(arrays), func(item value) bool { return !item.isFlat() })
	nests := slices.ContainsFunc(arrays, func(item value) bool { return !item.isFlat() && item.firstList() != "" })
	if len(flat) < 2 || nests {
		return nil, nil
	}
	first := flat[0].children()
	columns, err := areColumns(s, arrays, len(first), v.key != "")
	if err != nil || !columns || len(first) == 0 {
		return nil, err
	}
	for _, column := range arrays {
		if n := len(column.children()); n != len(first) {
			return nil, fmt.Errorf("the column %s has %d values, but %s has %d", cell.Quote(column.key), n, cell.Quote(flat[0].key), len(first))
		}
	}
	return []collection{{path: flat[0].key, items: first, beside: arrays}}, nil
}

// areColumns judges lists of the given length by the flags, and then by their keys.
// Those inside a named member are likely to be the rows of the column with that name.
func areColumns(s *table.Scan, lists []value, length int, inside bool) (bool, error) {
	tags := slices.DeleteFunc(slices.Clone(lists), func(v value) bool { return !isTags(v, length) })
	others := slices.DeleteFunc(slices.Clone(lists), func(v value) bool { return isTags(v, length) })
	keys := make([]string, len(others))
	for i, v := range others {
		keys[i] = v.key
	}
	switch {
	case len(others) < 2, s.Dims == length:
		return false, nil
	case s.Dims == len(others), strings.ContainsAny(s.Column.Name, ":*"):
		return true, nil
	case table.AreDimensions(keys):
		return true, nil
	case len(tags) > 0 && (!tags[0].isFlat() || strings.Contains(others[0].text, ".")):
		return true, nil
	case !table.AreCounted(keys):
		if length > 4*len(others) && !isUsualWidth(length) {
			s.Warn("took each of the %d named lists for a row; if they are columns, give --column '*'", len(others))
		}
		return false, nil
	case len(tags) > 0:
		return true, nil
	case areUnit(others):
		return false, nil
	case !inside && !likelyRows(len(others), length):
		return false, fmt.Errorf("the object's %d numbered lists of %d values may be rows or columns; give --dims %[2]d if each is a vector, or --column '*' if each is a dimension",
			len(others), length)
	}
	s.Warn("took each numbered list for a row; if they are columns, give --column '*'")
	return false, nil
}

// likelyRows reports whether n lists of the given length are far likelier to be n vectors than n dimensions.
func likelyRows(n, length int) bool {
	if n <= length {
		return length%128 == 0 && !isUsualWidth(n)
	}
	return n > maxUsualWidth || isUsualWidth(length) && !isUsualWidth(n)
}

const maxUsualWidth = 4096

// isUsualWidth reports whether models give vectors of n dimensions.
func isUsualWidth(n int) bool {
	return n <= maxUsualWidth && n%8 == 0 || slices.Contains([]int{50, 100, 200, 300}, n)
}

// areUnit reports whether the first lists have length 1, to float16's precision, as vectors may and columns do not.
func areUnit(lists []value) bool {
	return !slices.ContainsFunc(lists[:min(len(lists), 20)], func(v value) bool {
		values, _ := cell.List(nil, v.text) // a list that cannot be read is refused as a row
		return !(math.Abs(floats.Norm(values, 2)-1) < 1e-3)
	})
}

// isTags reports whether v is a column of strings, or one of integers under a name such as "id" or "label".
func isTags(v value, length int) bool {
	if !v.isFlat() {
		return len(v.items) == length
	}
	return table.IsAside(v.key) && !strings.ContainsAny(v.text, ".eE")
}
