package pickle

import (
	"bufio"
	"io"
	"strings"

	"example.com/embedverify/internal/read/format/arrayfile"
	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/table"
	"example.com/embedverify/internal/read/unpickle"
)

// columnsOf returns a function for each of a block's k columns, which adds it.
func (l *layout) columnsOf(values unpickle.Value, k, depth int) (adds []func(name string)) {
	t, isTensor := values.(*tensor)
	if isTensor && len(t.shape) == 1 {
		t = &tensor{t.element, []int{1, t.shape[0]}, []int{0, t.strides[0]}, t.offset, t.data}
	}
	if isTensor && (len(t.shape) != 2 || t.shape[0] != k) {
		return nil
	}
	shared := &blockRows{tensor: t}
	for j := range k {
		adds = append(adds, func(name string) {
			switch n := length(values); {
			case isTensor:
				a := &arrayfile.Array{Name: name, Rows: shared.column(j)}
				if a.Type, a.Shape = t.element, t.shape[1:]; t.element.Size == 0 {
					a.Rows = nil // a date, for one
				}
				l.arrays = append(l.arrays, a)
			case n < 0:
				l.add(name, values, depth+1)
			case k == 1:
				l.addRows(name, l.head(values, n), depth+1)
			default: // a row of objects for each column, unless the frame has one row
				cells, _ := item(values, j)
				rows, isRow := cells.(unpickle.Tuple)
				if _, isMatrix := values.(unpickle.Tuple); !isMatrix || !isRow {
					rows = unpickle.Tuple{cells}
				}
				l.addRows(name, rows, depth+1)
			}
		})
	}
	return adds
}

// blockRows reads a block of numbers once for all its columns, whose cursors move in step.
type blockRows struct {
	*tensor
	rows io.Reader
	read int
	row  []byte
}

func (b *blockRows) column(j int) func() (arrayfile.Cursor, error) {
	return func() (arrayfile.Cursor, error) {
		i, size := 0, b.element.Size
		return func(c *table.Cell) error {
			if b.rows == nil {
				turned := tensor{b.element, []int{b.shape[1], b.shape[0]}, []int{b.strides[1], b.strides[0]}, b.offset, b.data}
				b.rows, b.row = bufio.NewReader(turned.open()), make([]byte, b.shape[0]*size)
			}
			if i++; i > b.read {
				if _, err := io.ReadFull(b.rows, b.row); err != nil {
					return stream.CutShort(err, "the file ends inside an array")
				}
				b.read++
			}
			setElement(c, b.element, b.row[j*size:][:size])
			return nil
		}, nil
	}
}

// allowDimensions lets columns of numbers be the dimensions, where no column holds vectors and they are not a few stray ones.
func (l *layout) allowDimensions() {
	var numbers []*arrayfile.Array
	floats, named := 0, strings.ContainsAny(l.scan.Column.Name, ":*")
	for _, a := range l.arrays {
		switch {
		case !named && (a.Rival || len(a.Shape) > 1 && a.Type.IsNumber() && !table.IsAside(a.Name)):
			return
		case a.Rows != nil && len(a.Shape) == 1 && a.Type.IsNumber():
			if numbers = append(numbers, a); a.Type.IsFloat() {
				floats++
			}
		}
	}
	for _, a := range numbers {
		a.Dimension = named || len(numbers) >= table.ManyColumns || floats > 1 && 2*floats > len(l.arrays)
	}
}
