package table

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Plan says which columns are read, by position. One that is not read is −1.
type Plan struct {
	// The vector is in List, or else Wide has a column for each dimension.
	List int
	Wide []int
	Tags [Roles]int

	// order lists Wide as the dimensions are numbered.
	order []int
	// size, indices and shape are the columns that say how to read the values in List.
	size, indices, shape int
	// guessed holds columns that were left out only because their first values are whole
	// numbers, and doubtful outer ones that were kept although they are.
	guessed, doubtful []int
	// floats holds outer ones that are kept because their type has fractions, and is followed by one from the middle.
	floats []int
	// rivals holds columns whose type does not show whether they are the vectors after all.
	rivals []int
}

func newPlan() Plan {
	return Plan{List: -1, Tags: [Roles]int{-1, -1, -1, -1}, size: -1, indices: -1, shape: -1}
}

// Columns returns every column that is read, once each and in order.
func (p Plan) Columns() []int { return distinct(slices.Concat(p.used(), p.guessed, p.rivals)) }

func (p Plan) used() []int {
	return distinct(slices.Concat([]int{p.List, p.size, p.indices, p.shape}, p.Tags[:], p.Wide))
}

func distinct(columns []int) []int {
	slices.Sort(columns)
	return slices.DeleteFunc(slices.Compact(columns), func(i int) bool { return i < 0 })
}

// plan chooses the columns that the goal needs, and notes those that it leaves.
func (s *Scan) plan(t Fields) (Plan, error) {
	p := newPlan()
	err := s.findTags(t, &p)
	if err != nil {
		return p, err
	}
	switch s.Goal {
	case Tags:
		p.Tags[s.Role], err = s.chooseTags(t)
	case Documents:
		err = s.chooseDocuments(t, &p)
	default:
		err = s.chooseVectors(t, &p)
	}
	if err == nil && s.Goal == Words {
		p.Tags[Content], err = chooseWords(t, p)
	}
	used := p.used()
	for i, f := range t {
		name := cmp.Or(f.Name, "(unnamed)")
		if f.Detail != "" {
			name = f.title()
		}
		if _, taken := slices.BinarySearch(used, i); !taken {
			s.Origin.Skipped = append(s.Origin.Skipped, name)
		}
	}
	return p, err
}

// findTags finds the columns that were named for the roles. One in the names of the folders stays −1.
func (s *Scan) findTags(t Fields, p *Plan) (err error) {
	for role, ask := range s.Tags {
		_, inPath := s.Partition[strings.ToLower(ask.Name)]
		if ask.Name == "" || (inPath || ask.Optional) && len(t.named(ask.Name)) == 0 {
			continue
		}
		if p.Tags[role], err = t.findPlain(ask, Role(role)); err != nil {
			return err
		}
	}
	return nil
}

func (t Fields) findPlain(ask Ask, role Role) (int, error) {
	i, err := t.find(ask)
	if err == nil && !t[i].mayHold(role) {
		err = notPlain(t[i], role)
	}
	return i, err
}

func notPlain(f Field, role Role) error {
	if f.Kind == Other && f.Why != nil {
		return f.Why
	}
	err := fmt.Errorf("expected one string or number a row as the %ss, but %s holds lists or is of another type", role.Noun(), f.title())
	if role == Label {
		err = fmt.Errorf("%w; if they are one-hot, save labels.argmax(axis=1)", err)
	}
	return err
}

func isPlain(f Field) bool { return f.Kind == Text || f.Kind == Number || f.Kind == Bytes }

// mayHold reports whether a column can be read as tags. Text may only look like a list, as the id "1|2|3|4" does.
func (f Field) mayHold(role Role) bool {
	spelt := f.Kind != Other && f.length > 0 && (role == Content || f.Quoted && role != Label || f.Kind == List && f.Integer && indexName.MatchString(f.Name))
	return isPlain(f) || f.Kind == Empty || spelt
}

// chooseTags finds the column in a file of labels, ids, groups or texts.
func (s *Scan) chooseTags(t Fields) (int, error) {
	if s.Column.Name != "" {
		return t.findPlain(s.Column, s.Role)
	}
	uncounted := func(f Field) bool { return !f.counter && !indexName.MatchString(f.Name) }
	hasName := func(f Field) bool { return f.Name != "" && (!f.Unnamed || !f.counter) }
	found := t.prefer(t.where(isPlain), [Roles][]func(Field) bool{
		Label: {nameIn(labelName), uncounted},
		ID:    {hasName, nameIn(keyName), nameIn(indexName), nameIn(wordName), nameIn(fileName)},
		Group: {hasName, nameIn(groupName), uncounted},
	}[s.Role]...)
	if s.Role == Content {
		found = t.likelyTexts(t.where(func(f Field) bool { return f.mayHold(Content) && f.claim() == 0 && !f.isName() }))
	}
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(t) == 1 && t[0].mayHold(s.Role):
		return 0, nil
	case len(t) == 1:
		return -1, notPlain(t[0], s.Role)
	}
	return -1, fmt.Errorf("choose the %ss with %s from %v", s.Role.Noun(), s.Column.Flag, t)
}

// ErrNoWords is the error for a word table that has only vectors.
var ErrNoWords = errors.New("expected a word beside each vector, but the file has no words; use a word2vec or GloVe file, or a table with a column of words")

func chooseWords(t Fields, p Plan) (int, error) {
	vectors := t[max(0, p.List)]
	found := t.where(func(f Field) bool {
		named := wordName.MatchString(f.Name) && isPlain(f)
		return (f.Kind == Text || named) && f.Rows == vectors.Rows
	})
	found = slices.DeleteFunc(found, func(i int) bool { return i == p.List })
	found = t.prefer(found, nameIn(wordName), nameIn(indexName), func(f Field) bool { return !IsLabelName(f.Name) })
	switch {
	case len(found) > 1:
		return -1, fmt.Errorf("expected one column of words, but found several in %v; name it \"word\"", t)
	case len(found) == 0:
		return -1, ErrNoWords
	case IsLabelName(t[found[0]].Name):
		return -1, fmt.Errorf("%w; %s is taken for labels, so name it \"word\" if it holds the words", ErrNoWords, t[found[0]].title())
	}
	return found[0], nil
}

// isName reports whether a column holds the rows' ids, numbers or labels.
func (f Field) isName() bool { return f.Key || f.counter || f.Name != "" && IsAside(f.Name) }

// likelyTexts narrows columns to one with the usual name, or else to one that is far longer than any other.
func (t Fields) likelyTexts(columns []int) []int {
	columns = t.prefer(columns, func(f Field) bool { return !f.isName() }, nameIn(textName), isPlain)
	slices.SortStableFunc(columns, func(a, b int) int { return cmp.Compare(t[b].length, t[a].length) })
	if len(columns) > 1 && t[columns[0]].length > 2*t[columns[1]].length {
		return columns[:1]
	}
	return columns
}

func (s *Scan) chooseDocuments(t Fields, p *Plan) (err error) {
	if s.Column.Name != "" {
		if p.Tags[Content], err = t.find(s.Column); err != nil {
			return err
		}
	} else {
		found := t.where(func(f Field) bool { return f.Kind == Text || f.Kind == Bytes && textName.MatchString(f.Name) })
		if found = t.likelyTexts(slices.DeleteFunc(found, func(i int) bool { return i == p.Tags[Label] })); len(found) != 1 {
			return fmt.Errorf("expected one column of text; choose it with --text-column from %v", t)
		}
		p.Tags[Content] = found[0]
	}
	for i, f := range t {
		otherOfTwo := len(t) == 2 && f.Unnamed && !f.counter
		if s.Tags[Label].Name == "" && i != p.Tags[Content] && isPlain(f) && (IsLabelName(f.Name) || otherOfTwo) {
			p.Tags[Label] = i
			break
		}
	}
	return nil
}
