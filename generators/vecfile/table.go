package vecfile

import (
	"errors"
	"fmt"
	"io"
	"math"
)

// A table is a cursor over rows of columns: CSV, JSON records, Parquet or Arrow.
type table interface {
	// next moves to a row, and returns io.EOF after the last.
	next() error
	// where names the row, as in "line 7".
	where() string
	// list appends the numbers of a cell, of which a null has none.
	list(column int, dst []float64) ([]float64, error)
	number(column int) (v float64, present bool, err error)
	// text gives a cell of any plain kind, and "" for a null.
	text(column int) string
}

type kind int

const (
	otherKind kind = iota
	emptyKind      // no value was seen
	textKind
	numberKind
	listKind
)

// A field describes a column.
type field struct {
	name  string
	kind  kind
	dtype string
	// integer marks numbers that are stored or written as integers.
	integer bool
	// labels marks the column that was named for the labels.
	labels bool

	// The rest is known only of text formats, from their first rows.

	// unnamed marks a column that is named by its position, for want of a header.
	unnamed bool
	// whole marks whole numbers, however written; constant, a single value;
	// counter, the numbers of rows; and ragged, lists of many lengths.
	whole, constant, counter, ragged bool
	// length is the total length of the cells.
	length int
}

// A plan says which columns to read, by position. One that is not read is −1.
type plan struct {
	list, label, text int
	// wide holds a column for each dimension.
	wide []int
	// guessed holds columns that were left out only because their first values are whole numbers.
	guessed []int
	// doubtful holds outer columns that were kept although their first values are whole numbers.
	doubtful []int
}

// columns returns every column that the plan reads.
func (p plan) columns() []int {
	var all []int
	for _, column := range append([]int{p.list, p.label, p.text}, p.wide...) {
		if column >= 0 {
			all = append(all, column)
		}
	}
	return all
}

// readTable hands each row of t to s.
func (s *scan) readTable(t table, fields []field, p plan) error {
	var r record
	watch := wholeWatch{plan: p}
	for {
		err := t.next()
		if errors.Is(err, io.EOF) {
			return watch.verdict(fields)
		} else if err != nil {
			return err
		}
		if p.label >= 0 {
			if r.label = textLabel(t.text(p.label)); fields[p.label].kind == numberKind && isMissing(r.label) {
				r.label = ""
			}
		}
		if p.text >= 0 {
			r.text = t.text(p.text)
		}
		if r.Values, err = p.vector(t, fields, r.Values[:0]); err == nil {
			err = s.put(&r)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", t.where(), err)
		}
		watch.see(t)
	}
}

// vector appends the row's values, or none if they are all missing.
func (p plan) vector(t table, fields []field, dst []float64) ([]float64, error) {
	if p.list >= 0 {
		return t.list(p.list, dst)
	}
	found := false
	for _, column := range p.wide {
		v, present, err := t.number(column)
		if err != nil {
			return nil, fmt.Errorf("column %s: %w", quoted(fields[column].name), err)
		}
		if !present {
			v = math.NaN()
		}
		dst, found = append(dst, v), found || present
	}
	if !found {
		return dst[:0], nil
	}
	return dst, nil
}

// A wholeWatch follows the columns that the plan judged by their first rows,
// so that a wrong guess ends in an error and not in a misreading.
type wholeWatch struct {
	plan
	seen map[int]wholeness
}

type wholeness struct {
	first              float64
	varies, fractional bool
}

func (w *wholeWatch) see(t table) {
	for _, columns := range [][]int{w.guessed, w.doubtful} {
		for _, column := range columns {
			v, present, err := t.number(column)
			if !present || err != nil || math.IsNaN(v) {
				continue
			}
			if w.seen == nil {
				w.seen = map[int]wholeness{}
			}
			state, ok := w.seen[column]
			if !ok {
				state.first = v
			}
			w.seen[column] = wholeness{state.first, state.varies || v != state.first, state.fractional || !isWhole(v)}
		}
	}
}

func (w *wholeWatch) verdict(fields []field) error {
	const remedy = "; name the dimensions with --column FIRST:LAST"
	for _, column := range w.guessed {
		if w.seen[column].fractional {
			return fmt.Errorf("column %s begins with whole numbers, like an id or a label, but has fractions later%s", quoted(fields[column].name), remedy)
		}
	}
	for _, column := range w.doubtful {
		if state := w.seen[column]; state.varies && !state.fractional {
			return fmt.Errorf("column %s holds only whole numbers, so it may be a label and not a dimension%s", quoted(fields[column].name), remedy)
		}
	}
	return nil
}
