package table

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// chooseVectors finds the vectors by the rule that docs/files.md gives:
//
//  1. --column decides.
//  2. Otherwise the candidates are each column of lists or bytes, each column with
//     a name like "embedding" whatever it holds, and each run of eight or more numbered columns.
//  3. A candidate that is not a flat list gives way to one whose name is more like "embedding".
//  4. If one is left, it is taken, or refused if it cannot be read. If several are, the error lists them.
//  5. If there is none, the columns of numbers are the dimensions.
func (s *Scan) chooseVectors(t Fields, p *Plan) error {
	t = slices.Clone(t)
	for i, f := range t {
		tagged := slices.Contains(p.Tags[:], i) || s.NoDimension != "" && strings.EqualFold(f.Name, s.NoDimension)
		if tagged || f.Key && f.Kind == Number {
			t[i] = Field{Name: f.Name, Kind: Other, Detail: "ids or labels", Why: errTag}
		}
	}
	choose := s.likelyVectors
	if s.Column.Name != "" {
		choose = s.namedVectors
	}
	if err := choose(t, p); err != nil {
		return err
	}
	if s.Column.Name == "" {
		p.rivals = t.rivals(p)
	}
	if p.List >= 0 {
		s.Origin.Column, s.Origin.DType = t[p.List].Name, t[p.List].DType
		return s.takeList(t, p)
	}
	if p.order = t.byNumber(p.Wide); !slices.Equal(p.order, p.Wide) {
		s.Warn("the columns %q are not in the order of their numbers, and were read in that order", t.span(p.Wide))
	}
	s.Origin.Column, s.Origin.DType = t.span(p.Wide), t[p.Wide[0]].DType
	for _, i := range t.among(p.order, func(f Field) bool { return !f.Unnamed }) {
		s.Origin.Dimensions = append(s.Origin.Dimensions, t[i].Name)
	}
	return nil
}

var errTag = errors.New("it holds ids or labels")

func (f Field) isTag() bool { return errors.Is(f.Why, errTag) }

// span names a run of columns as --column takes it.
func (t Fields) span(columns []int) string {
	columns = t.byNumber(columns)
	return t[columns[0]].Name + ":" + t[columns[len(columns)-1]].Name
}

// namedVectors follows --column: a name, a range FIRST:LAST, or a pattern with *.
func (s *Scan) namedVectors(t Fields, p *Plan) (err error) {
	name := s.Column.Name
	if inside := t.named(name + ".values"); len(inside) == 1 && len(t.named(name)) == 0 {
		p.List = inside[0]
		return nil
	}
	if p.List, err = t.find(s.Column); err == nil {
		return nil
	}
	first, last, _ := strings.Cut(name, ":")
	if from, to := t.named(first), t.named(last); len(from) == 1 && len(to) == 1 {
		p.Wide = t.between(from[0], to[0])
	} else if pattern, err := regexp.Compile("(?i)^" + strings.ReplaceAll(regexp.QuoteMeta(name), `\*`, ".*") + "$"); err == nil && strings.Contains(name, "*") {
		p.Wide = t.where(nameIn(pattern))
	}
	if p.Wide = t.among(p.Wide, func(f Field) bool { return !f.isTag() }); len(p.Wide) == 0 {
		return err
	}
	if len(p.Wide) == 1 && t[p.Wide[0]].Kind > Number {
		p.List, p.Wide = p.Wide[0], nil
	}
	return nil
}

func (s *Scan) likelyVectors(t Fields, p *Plan) error {
	columns, runs := t.candidates(), t.runs()
	if len(columns) > 0 {
		runs = slices.DeleteFunc(runs, func(run []int) bool { return len(run) < ManyColumns })
	}
	switch {
	case len(columns)+len(runs) > 1:
		return t.several(columns, runs)
	case len(columns) == 1:
		p.List = columns[0]
		return nil
	case len(runs) == 1:
		return s.takeRun(t, p, runs[0])
	case len(t) == 1 && (t[0].Kind > Number || t[0].Why != nil): // reading it says what is wrong, if anything
		p.List = 0
		return nil
	}
	err := fmt.Errorf("expected a column of flat lists of numbers, or several columns of numbers, but found %v", t)
	if slices.ContainsFunc(t, func(f Field) bool { return f.Kind == Text }) {
		err = fmt.Errorf("%w; if the text in one spells the vectors, name it with --column", err)
	}
	if odd := t.where(func(f Field) bool { return f.Kind == Other && f.Why != nil && !f.isTag() }); len(odd) > 0 {
		err = fmt.Errorf("%w; %w", err, t[odd[0]].Why)
	}
	return err
}

// takeList finds the columns that say how a list is to be read. The values of a
// sparse vector stand beside its indices, and those of a tensor beside its shape.
func (s *Scan) takeList(t Fields, p *Plan) error {
	p.shape = max(t.sibling(p.List, "data", "shape"), t.sibling(p.List, "values", "shape"))
	if p.indices = t.sibling(p.List, "values", "indices"); p.indices >= 0 {
		p.size, p.shape = t.sibling(p.List, "values", "size", "dim", "dims", "dimension"), -1
		if p.size < 0 && s.Dims == 0 {
			return fmt.Errorf("%s holds the values of sparse vectors, whose width is not stated; give it with --dims", t[p.List].title())
		}
	}
	return t[p.List].unreadable()
}
