package columnar

import (
	"bufio"
	"io"
	"math"
	"slices"

	"example.com/embedverify/internal/read/dtype"
	"example.com/embedverify/internal/read/stream"
)

// maxOpenCells bounds the cells of a row group whose columns are read side by
// side. Each open column holds a dictionary and a page, which may be all of it.
const maxOpenCells = 1 << 24

// turn copies the dimensions to a temporary file, one column at a time, and takes their cells from there.
func (t *parquetTable) turn(wide []int) error {
	as := dtype.Float32
	if slices.ContainsFunc(wide, func(i int) bool { return t.fields[i].DType != as.Name }) {
		as = dtype.Named("float64")
	}
	n, p := t.file.NumRows(), len(wide)
	columns, err := t.from.Spool(func(w io.Writer) (int64, error) {
		buffered := bufio.NewWriterSize(w, stream.HeadSize)
		for _, i := range wide {
			c := *t.columns[i] // a copy, so that its pages can be freed
			if err := c.copyTo(buffered, n, as); err != nil {
				return 0, err
			}
		}
		return n * int64(p*as.Size), buffered.Flush()
	})
	rows, raw, values := stream.Transposed(columns, int(n), p, as.Size), make([]byte, p*as.Size), make([]float64, p)
	t.steps = append(t.steps, func() error {
		_, err := io.ReadFull(rows, raw)
		as.Decode(values, raw)
		for j, i := range wide {
			if t.columns[i].cell.SetFloat(values[j]); math.IsNaN(values[j]) {
				t.columns[i].cell.SetNull()
			}
		}
		return err
	})
	return err
}

// copyTo writes a column's numbers, with NaN for a null.
func (c *column) copyTo(w *bufio.Writer, rows int64, as dtype.Type) (err error) {
	for ; rows > 0 && err == nil; rows-- {
		if err := c.next(); err != nil {
			return err
		}
		if v := c.cell.Float(); as.Size == 4 {
			_, err = w.Write(little.AppendUint32(w.AvailableBuffer(), math.Float32bits(float32(v))))
		} else {
			_, err = w.Write(little.AppendUint64(w.AvailableBuffer(), math.Float64bits(v)))
		}
	}
	return err
}
