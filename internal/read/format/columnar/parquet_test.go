package columnar

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"

	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/table"
)

// DuckDB takes the differences of int32 values in 64 bits, so they may need 33.
func TestDeltasWiderThanTheirType(t *testing.T) {
	want := []int64{math.MinInt32, math.MaxInt32, math.MinInt32, 7, -1 << 30, 1 << 30}
	data, err := parquet.DeltaBinaryPacked.EncodeInt64(nil, want)
	p := pages{physical: format.Int32, scratch: new(scratch)}
	if err == nil {
		err = p.decode(&p.values, &parquet.DeltaBinaryPacked, data)
	}
	if err != nil || !slices.Equal(p.integers, want) {
		t.Errorf("got %v, %v", p.integers, err)
	}
}

// A wide table gives the same rows whether its columns are read side by side or one at a time.
func TestWideParquet(t *testing.T) {
	const n, p = 50, 40
	columns := parquet.Group{}
	for j := range p {
		columns[fmt.Sprintf("d%02d", j)] = parquet.Optional(parquet.Leaf(parquet.FloatType))
	}
	var b bytes.Buffer
	var want []float64
	w := parquet.NewWriter(&b, parquet.NewSchema("", columns), parquet.MaxRowsPerRowGroup(20))
	for i := range n + 1 {
		row := make(parquet.Row, p)
		for j := range row {
			if row[j] = parquet.NullValue().Level(0, 0, j); i < n {
				want = append(want, float64(i*p+j)/8)
				row[j] = parquet.FloatValue(float32(i*p+j)/8).Level(0, 1, j)
			}
		}
		if _, err := w.WriteRows([]parquet.Row{row}); err != nil {
			t.Fatal(err)
		}
	}
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	for _, open := range []int64{maxOpenCells, 1} {
		var got []float64
		s := &table.Scan{Context: t.Context(), Yield: func(r *table.Row) error { got = append(got, r.Values...); return nil }}
		f, err := stream.Open(t.Context(), "-", bytes.NewReader(b.Bytes()), nil)
		if err != nil {
			t.Fatal(err)
		}
		if err := readParquet(s, f, open); err != nil || f.Close() != nil || s.Rows != n+1 || !slices.Equal(got, want) {
			t.Errorf("within %d cells: %d rows, and %v", open, s.Rows, err)
		}
	}
}
