package table

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"example.com/embedverify/internal/read/cell"
)

// ManyColumns is how many numbered columns it takes to rival a column of lists.
const ManyColumns = 8

var numbered = regexp.MustCompile(`^(.*?)\d+\W*$`)

// Stem returns what stands before the number in a name such as dim_7.
func Stem(name string) (stem string, ok bool) {
	if m := numbered.FindStringSubmatch(name); m != nil {
		return m[1], true
	}
	return "", false
}

func isNumber(f Field) bool { return f.Kind == Number && f.Why == nil }

// runs returns the sets of columns that could be the dimensions: each family of
// numbered names, or, if most of the numbers are in none, all of them together.
func (t Fields) runs() [][]int {
	runs, inFamily := t.families(), 0
	for _, run := range runs {
		inFamily += len(t.among(run, isNumber))
	}
	coordinates := len(t.named("x")) > 0 // beside which y is no label
	numbers := t.where(func(f Field) bool {
		return isNumber(f) && (!IsAside(f.Name) || coordinates && strings.EqualFold(f.Name, "y"))
	})
	if 2*inFamily < len(numbers) && len(numbers) > 1 {
		return [][]int{numbers}
	}
	// Beside a long family, a short one is something else, such as two scores.
	if slices.ContainsFunc(runs, func(run []int) bool { return len(run) >= ManyColumns }) {
		runs = slices.DeleteFunc(runs, func(run []int) bool { return len(run) < 4 })
	}
	return runs
}

// families groups the numbered columns by their stems, less those such as label_0, label_1.
func (t Fields) families() (families [][]int) {
	place := map[string]int{}
	for i, f := range t {
		stem, ok := Stem(f.Name)
		if !ok || f.isTag() {
			continue
		}
		if _, known := place[stem]; !known {
			place[stem], families = len(families), append(families, nil)
		}
		families[place[stem]] = append(families[place[stem]], i)
	}
	return slices.DeleteFunc(families, func(family []int) bool {
		first := t[family[0]].Name
		stem, _ := Stem(first)
		stem = strings.TrimRight(stem, "._- ")
		aside := stem != "" && stem != "y" && (IsAside(stem) || IsAside(first))
		return aside || len(t.among(family, isNumber)) < 2
	})
}

// A run is a set of columns from which the dimensions are taken.
type run struct {
	Fields
	// vouched says that names such as dim_0 mark every column as a dimension.
	vouched bool
	// fractional and whole count the columns of numbers.
	fractional, whole int
}

func (t Fields) run(columns []int) run {
	first, _ := Stem(t[columns[0]].Name)
	last, _ := Stem(t[columns[len(columns)-1]].Name)
	fractional := len(t.among(columns, Field.IsFractional))
	return run{t, first != "" && first == last, fractional, len(t.among(columns, isNumber)) - fractional}
}

// looksLikeTag reports whether a column's first values are those of ids or labels.
func (r run) looksLikeTag(f Field) bool {
	switch {
	case f.counter:
		return true
	case r.vouched, f.Kind != Number, f.IsFractional(), r.fractional <= r.whole:
		return false
	}
	// A constant is a label only if it is written as one, and is not among many dead units.
	return !f.constant || f.Integer && r.whole <= 3
}

// isSpare reports whether an outer column is no dimension.
func (r run) isSpare(f Field) bool {
	blank := f.Kind == Empty && f.Unnamed // as a separator at the end of each line leaves
	return r.looksLikeTag(f) || !r.vouched && (f.Kind == Text || blank)
}

// takeRun takes the dimensions from a run, less the ids, labels and text at either end.
func (s *Scan) takeRun(t Fields, p *Plan, columns []int) error {
	r, wide := t.run(columns), slices.Clone(columns)
	for len(wide) > 0 && r.isSpare(t[wide[0]]) {
		wide = wide[1:]
	}
	for len(wide) > 0 && r.isSpare(t[wide[len(wide)-1]]) {
		wide = wide[:len(wide)-1]
	}
	if len(wide) > 0 && !numbered.MatchString(t[wide[0]].Name) { // names in no order: any may be a count or a year
		wide = t.among(wide, func(f Field) bool { return !f.Integer || f.constant || !r.looksLikeTag(f) })
	}
	if p.Wide = wide; len(t.among(wide, isNumber)) == 0 {
		return fmt.Errorf("expected columns of numbers that are not ids or labels, but found %v", t)
	}
	left := slices.DeleteFunc(slices.Clone(columns), p.isDimension)
	p.guessed = t.among(left, r.looksLikeTag)
	s.warnOfLeft(t, p, left)
	ends := []int{wide[0], wide[len(wide)-1]}
	switch {
	case r.vouched:
	case r.fractional > r.whole:
		p.doubtful = t.among(ends, func(f Field) bool { return f.whole })
		if floats := t.among(ends, Field.isWideFloat); len(wide) > ManyColumns && len(floats) > 0 {
			p.floats = append(floats, wide[len(wide)/2])
		}
	default:
		if still := t.among(wide, func(f Field) bool { return f.constant }); len(still) == 1 && len(wide) >= ManyColumns {
			p.doubtful = t.among(ends, func(f Field) bool { return f.constant }) // as the label is, in rows sorted by class
		}
		return t.labelAmongIntegers(wide, ends)
	}
	return nil
}

func (p *Plan) isDimension(column int) bool {
	_, found := slices.BinarySearch(p.Wide, column)
	return found
}

const nameDimensions = "name the dimensions with --column FIRST:LAST"

// warnOfLeft names the columns that might have been dimensions. Left holds those of the run.
func (s *Scan) warnOfLeft(t Fields, p *Plan, left []int) {
	if others := slices.DeleteFunc(t.where(Field.IsFractional), p.isDimension); len(others) > 0 {
		s.Warn("took columns %q as the dimensions, and left out the numbers in %s", t.span(p.Wide), cell.Listed(t.titles(others)))
	}
	for _, i := range left {
		switch f := t[i]; {
		case f.Kind == Empty:
			s.Warn("left out column %s, which is empty; if it is a dimension that has become NaN, name it with --column FIRST:LAST", f.title())
		case f.Kind == Number:
			s.Warn("left out column %s, whose whole numbers look like ids or labels; --column FIRST:LAST names the dimensions", f.title())
		case !f.Unnamed:
			s.Warn("left out column %s, which is numbered like the dimensions but holds text", f.title())
		}
	}
}

// labelAmongIntegers refuses a table of integers with an outer column that holds
// 0, 1, 2, … as classes do, over a range unlike that of the other columns.
func (t Fields) labelAmongIntegers(wide, ends []int) error {
	var spans []float64
	for _, i := range wide {
		if !slices.Contains(ends, i) && !t[i].constant {
			spans = append(spans, t[i].span)
		}
	}
	if len(spans) == 0 {
		return nil
	}
	slices.Sort(spans)
	const unlike = 1.5
	for _, i := range ends {
		if f := t[i]; f.classes && (unlike*f.span < spans[len(spans)/2] || f.span > unlike*spans[len(spans)-1]) {
			return fmt.Errorf("column %s holds a few small whole numbers, unlike the others, so it may be a label; give --labels %s, or %s",
				f.title(), f.Name, nameDimensions)
		}
	}
	return nil
}
