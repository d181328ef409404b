package table

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/embedverify/internal/display/suggest"
	"example.com/embedverify/internal/read/cell"
)

// Fields describes a table's columns, which are known by their positions.
type Fields []Field

func (t Fields) where(keep func(Field) bool) []int {
	var columns []int
	for i, f := range t {
		if keep(f) {
			columns = append(columns, i)
		}
	}
	return columns
}

func (t Fields) among(columns []int, keep func(Field) bool) []int {
	return slices.DeleteFunc(slices.Clone(columns), func(i int) bool { return !keep(t[i]) })
}

// prefer narrows columns by each test in turn, unless none of them passes it.
func (t Fields) prefer(columns []int, tests ...func(Field) bool) []int {
	for _, keep := range tests {
		if fewer := t.among(columns, keep); len(fewer) > 0 {
			columns = fewer
		}
	}
	return columns
}

func (t Fields) titles(columns []int) []string {
	var titles []string
	for _, i := range columns {
		titles = append(titles, t[i].title())
	}
	return titles
}

// title names a column in a message.
func (f Field) title() string {
	if f.Detail != "" {
		return strings.TrimSpace(f.Name + " (" + f.Detail + ")")
	}
	return cell.Quote(f.Name)
}

// String lists the columns with their kinds.
func (t Fields) String() string {
	names := make([]string, len(t))
	for i, f := range t {
		if names[i] = f.title(); f.Detail == "" {
			names[i] += [...]string{" (of another type)", " (empty)", " (text)", " (numbers)", " (lists)", " (nested lists)", " (bytes)"}[f.Kind]
		}
	}
	if len(t) > 0 && t[0].Unnamed {
		return cell.Listed(names) + ", numbered from 0 for want of a header"
	}
	return cell.Listed(names)
}

// named returns the columns with a name. Letter case counts only between columns that differ in nothing else.
func (t Fields) named(name string) []int {
	found := t.where(func(f Field) bool { return strings.EqualFold(f.Name, name) })
	return t.prefer(found, func(f Field) bool { return f.Name == name })
}

// find returns the column that a flag names.
func (t Fields) find(a Ask) (int, error) {
	found := t.named(a.Name)
	if len(found) == 0 && keyName.MatchString(a.Name) {
		found = t.where(func(f Field) bool { return f.Key })
	}
	switch len(found) {
	case 0:
		var names []string
		for _, f := range t {
			names = append(names, f.Name)
		}
		return -1, a.NotAmong(names)
	case 1:
		return found[0], nil
	}
	return -1, fmt.Errorf("%s names %q, but several columns have that name", a.Flag, a.Name)
}

// A NoColumnError says that a flag names a column that the table lacks.
type NoColumnError struct {
	Ask
	known []string
}

// NotAmong returns the error for a name that is none of the known ones.
func (a Ask) NotAmong(known []string) error { return &NoColumnError{a, known} }

func (e *NoColumnError) Error() string {
	missing := "column"
	if e.OrFile {
		missing = "file or column"
	}
	text := fmt.Sprintf("%s names %q, but there is no such %s; ", e.Flag, e.Name, missing)
	if slices.Equal(e.known, []string{""}) {
		return text + "the input has no columns"
	}
	shown := make([]string, len(e.known))
	for i, name := range e.known {
		shown[i] = cell.Quote(name)
	}
	return text + "the input holds " + cell.Listed(shown) + suggest.Hint(e.Name, e.known)
}

// ErrSeveral is wrapped by the error for a table that has two readings.
var ErrSeveral = errors.New("there are several sets of vectors")

// Several returns the error that lists the readings.
func Several(candidates []string) error {
	return fmt.Errorf("%w: %s; choose one with --column", ErrSeveral, cell.Listed(candidates))
}

// NotRead returns the error for a kind of store that only its own library can read, such as "a Qdrant store".
func NotRead(kind string) error {
	return fmt.Errorf("this is %s, which is not read; fetch the vectors in Python and hand them over from there, as docs/python.md shows", kind)
}
