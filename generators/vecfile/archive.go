package vecfile

import (
	"errors"
	"fmt"
	"slices"
)

// An archive is a file of named arrays: .npz or safetensors.
type archive []*array

func (m archive) named(name string) *array {
	if i := slices.IndexFunc(m, func(a *array) bool { return a.name == name }); i >= 0 {
		return m[i]
	}
	return nil
}

func (m archive) where(keep func(*array) bool) archive {
	return slices.DeleteFunc(slices.Clone(m), func(a *array) bool { return !keep(a) })
}

func (m archive) descriptions() []string {
	var all []string
	for _, a := range m {
		all = append(all, a.String())
	}
	return all
}

// find returns the array that a flag names.
func (m archive) find(flag, name string) (*array, error) {
	if a := m.named(name); a != nil {
		return a, nil
	}
	var names []string
	for _, a := range m {
		names = append(names, a.name)
	}
	return nil, noSuchColumn(flag, name, names)
}

func (m archive) read(s *scan) error {
	switch s.goal {
	case labels:
		return m.readLabels(s)
	case documents:
		return s.noColumns()
	}
	a, err := m.vectors(s)
	if err != nil {
		return err
	}
	n, _, ok := a.matrix()
	var classes, texts []string
	if ok {
		if classes, err = m.ownLabels(s, n); err != nil {
			return err
		}
	}
	if ok && s.goal == words {
		lists := m.where(func(a *array) bool { return a.dtype.isText() && a.isList() && a.bytes() == int64(n*a.dtype.size) })
		if len(lists) > 1 {
			lists = lists.where(func(a *array) bool { return wordName.MatchString(a.name) })
		}
		if len(lists) != 1 {
			return errNoWords
		}
		if texts, err = lists[0].texts(); err != nil {
			return err
		}
	}
	s.source.Column = a.name
	s.source.Skipped = m.where(func(other *array) bool { return other != a && other.name != s.ownLabels() }).descriptions()
	if err := a.readVectors(s, classes, texts); err != nil {
		return fmt.Errorf("%s: %w", quoted(a.name), err)
	}
	return nil
}

// vectors returns the array that was asked for, or the only plausible one.
func (m archive) vectors(s *scan) (*array, error) {
	if s.Column != "" {
		return m.find("--column", s.Column)
	}
	plausible := m.where(func(a *array) bool {
		_, p, ok := a.matrix()
		return ok && p > 1 && a.name != s.ownLabels() && (a.dtype.isFloat() || !isNotDimension(a.name))
	})
	switch {
	case len(plausible) == 1:
		return plausible[0], nil
	case len(plausible) > 1:
		return nil, several(plausible.descriptions())
	case len(m) == 1:
		return m[0], nil // reading it says what is wrong
	}
	err := fmt.Errorf("expected a matrix of numbers, but found only %s", listed(m.descriptions()))
	if pickled := m.where(func(a *array) bool { return a.dtype.name == "object" }); len(pickled) > 0 {
		err = fmt.Errorf("%w; %w", err, pickled[0].unreadable())
	}
	return nil, err
}

// ownLabels returns the labels of n rows, or nil if no member was named for them.
func (m archive) ownLabels(s *scan, n int) ([]string, error) {
	if s.ownLabels() == "" {
		return nil, nil
	}
	a, err := m.find("--labels", s.ownLabels())
	if err != nil {
		return nil, err
	}
	classes, err := a.texts()
	if err != nil {
		return nil, fmt.Errorf("%s: %w", quoted(a.name), err)
	}
	if len(classes) != n {
		return nil, fmt.Errorf("%s has %d labels for %d rows", quoted(a.name), len(classes), n)
	}
	return classes, nil
}

func (m archive) readLabels(s *scan) error {
	if s.LabelColumn != "" {
		a, err := m.find("--label-column", s.LabelColumn)
		if err != nil {
			return err
		}
		return a.readLabels(s)
	}
	lists := m.where((*array).isList)
	if len(lists) > 1 {
		lists = lists.where(func(a *array) bool { return labelName.MatchString(a.name) })
	}
	if len(lists) != 1 {
		return errors.New("choose the labels with --label-column from " + listed(m.descriptions()))
	}
	return lists[0].readLabels(s)
}
