package table

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// HasVectors reports whether a table has a column of vectors, whether or not that can be read, or a long run of dimensions.
func (t Fields) HasVectors() bool {
	return len(t.candidates()) > 0 || slices.ContainsFunc(t.runs(), func(run []int) bool { return len(run) >= ManyColumns })
}

// candidates returns the single columns that may hold the vectors.
func (t Fields) candidates() []int {
	found := slices.DeleteFunc(t.where(Field.isCandidate), func(i int) bool { // null in some rows, and a record in the others
		return t[i].Kind == Empty && slices.ContainsFunc(t, func(f Field) bool { return strings.HasPrefix(f.Name, t[i].Name+".") })
	})
	strongest := 0
	for _, i := range found {
		strongest = max(strongest, t[i].claim())
	}
	return slices.DeleteFunc(found, func(i int) bool {
		flat := t[i].Kind == List && !t[i].ragged && t.sibling(i, "values", "indices") < 0
		return !flat && t[i].claim() < strongest
	})
}

func (f Field) isCandidate() bool {
	aside := f.Name != "" && IsAside(f.Name)
	switch {
	case f.isTag(), f.Key:
		return false
	case f.Kind == List && f.Integer:
		return !aside && (!f.ragged || f.Name == "" || f.claim() > 0)
	case f.Kind == List, f.Kind == Nested && !f.Integer:
		return true
	case f.Kind == Bytes:
		return !aside && !blobName.MatchString(f.Name) && !textName.MatchString(f.Name)
	case f.Kind == Number && f.Why == nil: // one of several dimensions, at most
		return false
	}
	return f.claim() > 0
}

// rivals returns the columns that must not turn out to hold vectors, where nothing vouches
// for those that were chosen: any that is empty so far and, beside a few numbers, any text.
func (t Fields) rivals(p *Plan) []int {
	few := p.List < 0 && len(p.Wide) < ManyColumns
	if !few && (p.List < 0 || t[p.List].claim() > 0) {
		return nil
	}
	return t.where(func(f Field) bool { return f.Kind == Empty || few && f.Kind == Text && f.Detail == "" })
}

// several lists the readings, and says so if one of them cannot be read.
func (t Fields) several(columns []int, runs [][]int) error {
	names := t.titles(columns)
	for _, run := range runs {
		names = append(names, fmt.Sprintf("%q", t.span(run)))
	}
	for _, i := range columns {
		if err := t[i].unreadable(); err != nil {
			return fmt.Errorf("%w; %w", err, Several(names))
		}
	}
	return Several(names)
}

// unreadable says why a column's cells are not vectors, if its kind shows that.
func (f Field) unreadable() error {
	why := f.Why
	switch f.Kind {
	case Nested, Other:
		why = cmp.Or(why, ErrTensor)
	case Number:
		why = cmp.Or(why, errors.New("expected a list of numbers in each cell; for a column a dimension, give --column FIRST:LAST or a pattern with *"))
	}
	if why == nil || f.Name == "" {
		return why
	}
	return fmt.Errorf("%q: %w", f.Name, why)
}

// sibling returns the column that stands beside column i under one of the names, if i is called own. Otherwise it is −1.
func (t Fields) sibling(i int, own string, names ...string) int {
	parent, ok := strings.CutSuffix(t[i].Name, own)
	if !ok || parent != "" && !strings.HasSuffix(parent, ".") {
		return -1
	}
	return slices.IndexFunc(t, func(f Field) bool {
		name, ok := strings.CutPrefix(f.Name, parent)
		return ok && slices.Contains(names, name)
	})
}
