package vecfile

import (
	"bufio"
	"io"
	"math"
	"slices"

	"github.com/parquet-go/parquet-go"
)

// maxOpenCells bounds the cells of a row group whose columns are read side by
// side. Each open column holds a dictionary and a page, which may be all of it.
const maxOpenCells = 1 << 24

// isTooWide reports whether the plan's dimensions are better read one at a time.
func (t *parquetTable) isTooWide(file *parquet.File, p plan, limit int64) bool {
	large := func(g parquet.RowGroup) bool { return len(p.wide) > 32 && g.NumRows() > limit/int64(len(p.wide)) }
	return slices.ContainsFunc(file.RowGroups(), large) && !slices.ContainsFunc(p.wide, func(i int) bool { return t.columns[i].kind != numberKind })
}

// A turnedTable takes its dimensions from a temporary file, to which they were
// copied a column at a time, and its other columns from the Parquet file.
type turnedTable struct {
	*parquetTable
	// place gives each column's place in values, or −1.
	place  []int
	turned io.Reader
	dtype  dtype
	raw    []byte
	values []float64
}

func (t *parquetTable) turn(in *input, wide []int) (*turnedTable, error) {
	out := &turnedTable{parquetTable: t, place: slices.Repeat([]int{-1}, len(t.columns)), dtype: float32Type, values: make([]float64, len(wide))}
	for j, i := range wide {
		if out.place[i] = j; t.columns[i].dtype != "float32" {
			out.dtype = dtype{name: "float64", size: 8}
		}
	}
	out.raw = make([]byte, len(wide)*out.dtype.size)
	columns, err := in.spoolFrom(func(w io.Writer) error {
		buffered := bufio.NewWriterSize(w, headSize)
		for _, i := range wide {
			if err := t.copyColumn(buffered, i, out.dtype); err != nil {
				return err
			}
		}
		return buffered.Flush()
	})
	out.turned = &transposer{columns: columns, n: int(t.rows), p: len(wide), size: out.dtype.size}
	return out, err
}

// copyColumn writes a column's numbers, with NaN for a null.
func (t *parquetTable) copyColumn(w *bufio.Writer, column int, as dtype) error {
	c := *t.columns[column] // a copy, so that its pages can be freed
	c.pages = c.source.Pages()
	defer c.close()
	for alone := (parquetTable{open: []*parquetColumn{&c}, at: -1, rows: t.rows}); alone.at+1 < t.rows; {
		if err := alone.next(); err != nil {
			return err
		}
		v := math.NaN()
		if !c.cell.IsNull() {
			v = c.decode(c.cell)
		}
		b := w.AvailableBuffer()
		if as.size == 4 {
			b = little.AppendUint32(b, math.Float32bits(float32(v)))
		} else {
			b = little.AppendUint64(b, math.Float64bits(v))
		}
		if _, err := w.Write(b); err != nil {
			return err
		}
	}
	return nil
}

func (t *turnedTable) next() error {
	if err := t.parquetTable.next(); err != nil {
		return err
	}
	_, err := io.ReadFull(t.turned, t.raw)
	t.dtype.decode(t.values, t.raw)
	return err
}

func (t *turnedTable) number(column int) (v float64, present bool, err error) {
	if j := t.place[column]; j >= 0 {
		return t.values[j], !math.IsNaN(t.values[j]), nil
	}
	return t.parquetTable.number(column)
}
