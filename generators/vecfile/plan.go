package vecfile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
)

// A schema is a table's fields, with the means to pick among them by position.
type schema []field

func (t schema) where(keep func(field) bool) []int {
	var columns []int
	for i, f := range t {
		if keep(f) {
			columns = append(columns, i)
		}
	}
	return columns
}

func (t schema) among(columns []int, keep func(field) bool) []int {
	return slices.DeleteFunc(slices.Clone(columns), func(i int) bool { return !keep(t[i]) })
}

// prefer narrows columns to those that keep accepts, if there are any.
func (t schema) prefer(columns []int, keep func(field) bool) []int {
	if fewer := t.among(columns, keep); len(fewer) > 0 {
		return fewer
	}
	return columns
}

func (t schema) names() []string {
	names := make([]string, len(t))
	for i, f := range t {
		names[i] = f.name
	}
	return names
}

func (t schema) String() string {
	names := t.names()
	for i, f := range t {
		names[i] = quoted(f.name) + [...]string{" (nested, or of another type)", " (empty)", " (text)", " (numbers)", " (lists)"}[f.kind]
		if f.labels {
			names[i] = quoted(f.name) + " (the labels)"
		}
	}
	if len(t) > 0 && t[0].unnamed {
		return listed(names) + ", numbered from 0 for want of a header"
	}
	return listed(names)
}

// find returns the column that a flag names. Letter case counts only between columns that differ in nothing else.
func (t schema) find(flag, name string) (int, error) {
	found := t.where(func(f field) bool { return strings.EqualFold(f.name, name) })
	switch found = t.prefer(found, func(f field) bool { return f.name == name }); len(found) {
	case 0:
		return -1, noSuchColumn(flag, name, t.names())
	case 1:
		return found[0], nil
	}
	return -1, fmt.Errorf("%s names %q, but several columns have that name", flag, name)
}

// plan chooses the columns that the scan's goal needs, and notes what it leaves.
func (s *scan) plan(t schema) (p plan, err error) {
	p = plan{list: -1, label: -1, text: -1}
	if name := s.ownLabels(); name != "" {
		flag := "--labels"
		if len(s.Labels) == 0 {
			flag = "--label-column"
		}
		if p.label, err = t.find(flag, name); err != nil {
			return p, err
		}
		if k := t[p.label].kind; k == listKind || k == otherKind {
			return p, fmt.Errorf("expected one string or number a row in the labels %q, but they are lists or of another type", name)
		}
	}
	switch s.goal {
	case labels:
		err = p.chooseLabels(t)
	case documents:
		err = p.chooseDocuments(t, s.Column)
	default:
		err = s.chooseVectors(t, &p)
	}
	if err == nil && s.goal == words {
		err = p.chooseWords(t)
	}
	used := map[int]bool{}
	for _, column := range p.columns() {
		used[column] = true
	}
	for i, f := range t {
		if !used[i] {
			s.source.Skipped = append(s.source.Skipped, cmp.Or(f.name, "(unnamed)"))
		}
	}
	return p, err
}

func isPlain(f field) bool { return f.kind == textKind || f.kind == numberKind }

func (p *plan) chooseLabels(t schema) error {
	if p.label >= 0 {
		return nil
	}
	found := t.prefer(t.where(isPlain), func(f field) bool { return labelName.MatchString(f.name) })
	found = t.prefer(found, func(f field) bool { return !f.counter && !indexName.MatchString(f.name) })
	if len(found) != 1 {
		return fmt.Errorf("choose the labels with --label-column from %v", t)
	}
	p.label = found[0]
	return nil
}

func (p *plan) chooseWords(t schema) error {
	found := t.where(func(f field) bool { return f.kind == textKind || wordName.MatchString(f.name) && isPlain(f) })
	found = t.prefer(found, func(f field) bool { return wordName.MatchString(f.name) })
	found = t.prefer(found, func(f field) bool { return indexName.MatchString(f.name) })
	switch len(found) {
	case 0:
		return errNoWords
	case 1:
		p.text = found[0]
		return nil
	}
	return fmt.Errorf("expected one column of words, but found several in %v; name it \"word\"", t)
}

func (p *plan) chooseDocuments(t schema, column string) (err error) {
	if column != "" {
		if p.text, err = t.find("--text-column", column); err != nil {
			return err
		}
	} else {
		found := slices.DeleteFunc(t.where(func(f field) bool { return f.kind == textKind }), func(i int) bool { return i == p.label })
		found = t.prefer(found, func(f field) bool { return !isNotDimension(f.name) })
		found = t.prefer(found, func(f field) bool { return textName.MatchString(f.name) })
		slices.SortStableFunc(found, func(a, b int) int { return cmp.Compare(t[b].length, t[a].length) })
		if len(found) == 0 || len(found) > 1 && t[found[0]].length <= 2*t[found[1]].length {
			return fmt.Errorf("expected one column of text; choose it with --text-column from %v", t)
		}
		p.text = found[0]
	}
	if p.label < 0 {
		found := t.where(func(f field) bool {
			return isPlain(f) && (labelName.MatchString(f.name) || len(t) == 2 && f.unnamed && !f.counter)
		})
		found = slices.DeleteFunc(found, func(i int) bool { return i == p.text })
		if len(found) > 0 {
			p.label = found[0]
		}
	}
	return nil
}

// markIndex keeps the columns that pandas's metadata calls an index from counting as numbers.
func (t schema) markIndex(metadata string) {
	var pandas struct {
		Index []json.RawMessage `json:"index_columns"` // each a name, or a range that has no column
	}
	if json.Unmarshal([]byte(metadata), &pandas) != nil {
		return // not saved by pandas
	}
	for _, raw := range pandas.Index {
		var name string
		if json.Unmarshal(raw, &name) != nil {
			continue
		}
		for _, i := range t.where(func(f field) bool { return f.name == name && f.kind == numberKind }) {
			t[i].kind = textKind
		}
	}
}
