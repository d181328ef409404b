package vecfile

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/parquet-go/parquet-go"
	"gonum.org/v1/gonum/mat"
)

func parquetOf[T any](rows []T, options ...parquet.WriterOption) string {
	var b bytes.Buffer
	check(parquet.Write(&b, rows, options...))
	return b.String()
}

// parquetBy writes a record for each row.
func parquetBy[T any](x fixture, record func(i int, v []float32) T, options ...parquet.WriterOption) string {
	rows := make([]T, len(x))
	for i, v := range x {
		rows[i] = record(i, v)
	}
	return parquetOf(rows, options...)
}

// parquetEncodings stores the same vectors in each kind of page.
func (x fixture) parquetEncodings() (files []string) {
	type dictionary struct {
		ID     int32     `parquet:"id,delta"`
		Vector []float32 `parquet:"vector,list" parquet-element:",dict"`
	}
	type split struct {
		Word   string    `parquet:"word,dict"`
		Vector []float32 `parquet:"vector,list" parquet-element:",split"`
	}
	type packed struct {
		Lat, Lon float64
		Blob     []byte
	}
	for version, codec := range []parquet.WriterOption{parquet.Compression(&parquet.Snappy), parquet.Compression(&parquet.Zstd)} {
		options := []parquet.WriterOption{codec, parquet.DataPageVersion(version + 1), parquet.PageBufferSize(64)}
		files = append(files,
			parquetBy(x, func(i int, v []float32) dictionary { return dictionary{int32(i), v} }, options...),
			parquetBy(x, func(i int, v []float32) split { return split{fmt.Sprint("w", i), v} }, options...),
			parquetBy(x, func(_ int, v []float32) packed { return packed{0.5, 1.5, []byte(raw(v...))} }, options...))
	}
	return files
}

func TestParquetEncodings(t *testing.T) {
	x := newFixture(1, 40, 8)
	for i, data := range x.parquetEncodings() {
		if err := (saved{}).readsAs(t.Context(), x, Options{Stdin: strings.NewReader(data)}, "-"); err != nil {
			t.Errorf("file %d: %v", i, err)
		}
	}
}

func TestAVersion2PageMayHoldOnlyNulls(t *testing.T) {
	type row struct {
		Vector []float32 `parquet:"vector,list"`
	}
	data := parquetOf([]row{{}, {}, {[]float32{1, 2}}}, parquet.DataPageVersion(2), parquet.MaxRowsPerRowGroup(2), parquet.Compression(&parquet.Snappy))
	if s, err := inspect(t.Context(), Options{Stdin: strings.NewReader(data)}, "-"); err != nil || s.Nulls != 2 || s.Sum != 3 {
		t.Errorf("%+v, %v", s, err)
	}
}

func TestDecimalsAreScaled(t *testing.T) {
	type row struct {
		D0 int32   `parquet:"d0,decimal(2:9)"`
		D1 int64   `parquet:"d1,decimal(3:18)"`
		D2 [2]byte `parquet:"d2,decimal(1:4)"`
	}
	set, err := Load(t.Context(), Options{Stdin: strings.NewReader(parquetOf([]row{{-125, 1500, [2]byte{0xff, 0xfb}}}))}, "-")
	if err != nil || !slices.Equal(mat.Row(nil, 0, set.X), []float64{-1.25, 1.5, -0.5}) {
		t.Errorf("%+v, %v", set, err)
	}
}

func TestSparkVectorsKeepTheirWidth(t *testing.T) {
	type vector struct {
		Type    int32     `parquet:"type"`
		Size    *int32    `parquet:"size"`
		Indices []int32   `parquet:"indices,list"`
		Values  []float64 `parquet:"values,list"`
	}
	type row struct {
		Features vector `parquet:"features"`
	}
	data := parquetOf([]row{{vector{0, new(int32(4)), []int32{1, 3}, []float64{0.5, 2}}}, {vector{1, nil, nil, []float64{1, 2, 3, 4}}}})
	set, err := Load(t.Context(), Options{Stdin: strings.NewReader(data)}, "-")
	if err != nil || !mat.Equal(set.X, fixture{{0, 0.5, 0, 2}, {1, 2, 3, 4}}.matrix()) {
		t.Errorf("%+v, %v", set, err)
	}
}

func TestWhatWritersNoteInMetadata(t *testing.T) {
	type row struct {
		A, B, Time float64
		Label      int64 `parquet:"label"`
	}
	rows := []row{{0.5, 1.5, math.Pi, 0}, {2.5, 0.5, math.E, -1}}
	data := parquetOf(rows, parquet.KeyValueMetadata("pandas", `{"index_columns":[{"kind":"range"},"Time"]}`),
		parquet.KeyValueMetadata("huggingface", `{"info":{"features":{"label":{"_type":"ClassLabel"}}}}`))
	set, err := Load(t.Context(), Options{Stdin: strings.NewReader(data), Labels: []string{"label"}}, "-")
	if err != nil || set.Summary.Dims != 2 || !slices.Equal(set.Labels, []string{"0", ""}) {
		t.Errorf("%+v, %v", set, err)
	}
	set, err = Load(t.Context(), Options{Stdin: strings.NewReader(parquetOf(rows)), Labels: []string{"label"}}, "-")
	if err != nil || set.Summary.Dims != 3 || !slices.Equal(set.Labels, []string{"0", "-1"}) {
		t.Errorf("without the notes: %+v, %v", set, err)
	}
}
