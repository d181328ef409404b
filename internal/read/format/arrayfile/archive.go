package arrayfile

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/embedverify/internal/read/dtype"
	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/table"
)

// Read reads arrays as the columns of a table: a matrix holds a vector for each
// row, and an array with one axis a label, an id or a word. F lends a temporary file.
func Read(s *table.Scan, f *stream.File, arrays ...*Array) error {
	t := &archive{Scan: s, file: f, arrays: arrays, cells: make([]table.Cell, len(arrays))}
	for _, a := range arrays {
		tagged := slices.ContainsFunc(s.Tags[:], func(ask table.Ask) bool { return ask.Name != "" && strings.EqualFold(ask.Name, a.Name) })
		sole := len(arrays) == 1 || strings.EqualFold(s.Column.Name, a.Name)
		t.fields = append(t.fields, a.field(tagged || !s.Goal.NeedsVectors(), sole))
	}
	return s.Read(table.Table{Fields: t.fields, Open: t.open, Next: t.next, Cell: func(i int) *table.Cell { return &t.cells[i] }})
}

// field describes the array. One of n × 1 or 1 × n has two readings: it holds tags
// if those are sought, and n × 1 holds vectors only if it is the sole choice.
func (a *Array) field(tags, sole bool) table.Field {
	f := table.Field{Name: a.Name, Key: a.Key, DType: a.Type.Name, Integer: !a.Type.IsFloat(), Detail: a.shapeText() + " " + a.Type.Name, Rows: int(a.count())}
	n, p, isMatrix := a.matrix()
	isList := dtype.IsVector(a.Shape)
	const expected = "expected a matrix with a vector in each row, but the shape is"
	switch {
	case a.Opaque != nil:
		if f.Why, f.Integer = a.Opaque, false; a.Rival {
			f.Kind = table.Nested
		}
	case a.Dimension:
		f.Kind, f.Detail = table.Number, ""
	case a.Type.Name == "object":
		f.Why = errors.New("the array holds Python objects, as a pickle inside NumPy's format, which is not read; save vectors again " +
			`with numpy.stack(vectors).astype("float32"), and labels or words with numpy.array(labels, dtype=str)`)
	case a.Type.IsText() && isList && a.Rows != nil && table.IsVectorName(a.Name): // lists as CSV left them
		f.Kind, f.DType = table.Text, "text"
	case a.Type.IsText():
		if f.Why = errors.New("expected numbers, but the array holds strings; if they are labels, give it to --labels"); isList {
			f.Kind = table.Text
		}
	case a.Type.Size == 0:
		f.Why = fmt.Errorf("expected integers or floats, but the type is %s; %s", a.Type.Name, dtype.Resave)
	case isMatrix && (!isList || !tags && (p > 1 || sole)):
		f.Kind, f.Rows = table.List, n
	case isList:
		f.Kind, f.Why = table.Number, fmt.Errorf("%s (%s): a single vector, or a flattened array", expected, a.shapeText())
	default:
		f.Kind, f.Why = table.Nested, fmt.Errorf("%s %s; pool over tokens, or reshape it, first", expected, a.shapeText())
	}
	return f
}

type archive struct {
	*table.Scan
	file   *stream.File
	arrays []*Array
	fields table.Fields
	cells  []table.Cell
	// cursors holds one for each of the columns, and rows counts those that are left.
	columns []int
	cursors []Cursor
	rows    int
}

func (t *archive) open(p table.Plan) error {
	if slices.ContainsFunc(p.Wide, func(i int) bool { return !t.arrays[i].Dimension }) {
		return errors.New("--column must name one matrix here, and no range or pattern")
	}
	main := p.List
	if main < 0 {
		main = p.Columns()[0]
	}
	if t.rows, t.columns = t.fields[main].Rows, p.Columns(); t.arrays[main].Type.Name == "float128" {
		t.Warn("float128 differs between machines, and was read as x86's long double")
	}
	for _, i := range t.columns {
		if n := t.fields[i].Rows; n != t.rows {
			role := table.Role(max(0, slices.Index(p.Tags[:], i)))
			return fmt.Errorf("%q has %d %ss for %d rows", t.arrays[i].Name, n, role.Noun(), t.rows)
		}
		cursor, err := t.cursor(i)
		if err != nil {
			return t.arrays[i].named(err)
		}
		t.cursors = append(t.cursors, cursor)
	}
	return nil
}

func (t *archive) cursor(i int) (Cursor, error) {
	switch a := t.arrays[i]; {
	case a.Opaque != nil:
		return nil, a.Opaque
	case a.Rows != nil:
		return a.Rows()
	case t.fields[i].Kind == table.List:
		return a.vectors(t.file)
	case t.fields[i].Kind == table.Other:
		return nil, t.fields[i].Why
	default:
		return a.texts()
	}
}

func (t *archive) next() error {
	if t.rows--; t.rows < 0 {
		return io.EOF
	}
	for k, i := range t.columns {
		if err := t.cursors[k](&t.cells[i]); err != nil {
			return t.arrays[i].named(err)
		}
	}
	return nil
}

func (a *Array) named(err error) error {
	if a.Name == "" {
		return err
	}
	return fmt.Errorf("%q: %w", a.Name, err)
}
