package vecfile

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/apache/arrow-go/v18/arrow"
	arrays "github.com/apache/arrow-go/v18/arrow/array"
	"github.com/apache/arrow-go/v18/arrow/ipc"
	"github.com/apache/arrow-go/v18/arrow/memory"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/dataset/summary"
	"example.com/embedverify/internal/stats/seed"
	"example.com/embedverify/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

var little = binary.LittleEndian

const npyMagic = "\x93NUMPY"

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

// A fixture is rows of distinct vectors that float32 holds exactly, each with a word and a label.
type fixture [][]float32

func newFixture(s uint64, n, p int) fixture {
	rng, x := seed.Rand(s, "fixture"), make(fixture, n)
	for i := range x {
		x[i] = []float32{float32(i) + 0.25}
		for range p - 1 {
			x[i] = append(x[i], float32(2*rng.IntN(1024)-1023)/512)
		}
	}
	return x
}

func (x fixture) matrix() *mat.Dense {
	m := mat.NewDense(len(x), len(x[0]), nil)
	m.Apply(func(i, j int, _ float64) float64 { return float64(x[i][j]) }, m)
	return m
}

func (x fixture) labels() []string {
	var all []string
	for i := range x {
		all = append(all, strconv.Itoa(i%2))
	}
	return all
}

// lines writes a line for each row, in which VALUES, ROW and LABEL are filled in.
func (x fixture) lines(layout, separator string) string {
	var b strings.Builder
	for i, row := range x {
		var values []string
		for _, v := range row {
			values = append(values, strconv.FormatFloat(float64(v), 'f', -1, 64))
		}
		b.WriteString(strings.NewReplacer("VALUES", strings.Join(values, separator), "ROW", strconv.Itoa(i), "LABEL", strconv.Itoa(i%2)).Replace(layout))
	}
	return b.String()
}

// header names the dimensions by a format that takes their number.
func (x fixture) header(name, separator string) string {
	var names []string
	for j := range x[0] {
		names = append(names, fmt.Sprintf(name, j))
	}
	return strings.Join(names, separator)
}

func raw[T any](values ...T) string { return string(must(binary.Append(nil, little, values))) }

func npy(descr, shape, data string) string {
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': False, 'shape': (%s), } \n", descr, shape)
	return npyMagic + "\x01\x00" + raw(uint16(len(header))) + header + data
}

func npyList[T any](descr string, values ...T) string {
	return npy(descr, fmt.Sprintf("%d,", len(values)), raw(values...))
}

func (x fixture) npy() string {
	return npy("<f4", fmt.Sprintf("%d, %d", len(x), len(x[0])), raw(slices.Concat(x...)...))
}

func (x fixture) fortran() string {
	columns := mat.DenseCopyOf(x.matrix().T()).RawMatrix().Data
	data := string(must(binary.Append(nil, binary.BigEndian, columns)))
	return strings.Replace(npy(">f8", fmt.Sprintf("%d, %d", len(x), len(x[0])), data), "False", "True ", 1)
}

func (x fixture) labelBytes() string { return strings.Join(x.labels(), "") }

func npz(members map[string]string) string {
	var b bytes.Buffer
	z := zip.NewWriter(&b)
	for _, name := range slices.Sorted(maps.Keys(members)) {
		must(must(z.Create(name + ".npy")).Write([]byte(members[name])))
	}
	check(z.Close())
	return b.String()
}

// sparse returns the members of a SciPy matrix in which every entry is stored.
func (x fixture) sparse(layout string) map[string]string {
	n, p := int32(len(x)), int32(len(x[0]))
	major, minor := n, p
	if layout == "csc" {
		major, minor = p, n
	}
	var outer, inner []int32
	var data []float32
	starts := []int32{0}
	for a := range major {
		for b := minor - 1; b >= 0; b-- { // SciPy need not keep them sorted
			i, j := a, b
			if layout == "csc" {
				i, j = b, a
			}
			outer, inner, data = append(outer, a), append(inner, b), append(data, x[i][j])
		}
		starts = append(starts, int32(len(data)))
	}
	m := map[string]string{"format": npy("|S3", "", layout), "shape": npyList("<i4", n, p), "data": npyList("<f4", data...)}
	if layout == "coo" {
		m["row"], m["col"] = npyList("<i4", outer...), npyList("<i4", inner...)
	} else {
		m["indptr"], m["indices"] = npyList("<i4", starts...), npyList("<i4", inner...)
	}
	return m
}

func safetensors(header, data string) string { return raw(uint64(len(header))) + header + data }

func (x fixture) safetensors() string {
	data, classes := raw(slices.Concat(x...)...), strings.NewReplacer("0", "\x00", "1", "\x01").Replace(x.labelBytes())
	return safetensors(fmt.Sprintf(`{"__metadata__":{"a":"b"},"label":{"dtype":"U8","shape":[%[1]d],"data_offsets":[0,%[1]d]},`+
		`"x":{"dtype":"F32","shape":[%[1]d,%d],"data_offsets":[%[1]d,%[3]d]}}`, len(x), len(x[0]), len(x)+len(data)), classes+data)
}

func (x fixture) binary(before func(row int) string) string {
	var b strings.Builder
	for i, row := range x {
		b.WriteString(before(i) + raw(row...))
	}
	return b.String()
}

func (x fixture) wordBinary() string {
	return fmt.Sprintf("%d %d", len(x), len(x[0])) + x.binary(func(i int) string { return fmt.Sprintf("\nw%d ", i) })
}

func (x fixture) bare() string { return raw(slices.Concat(x...)...) }

func (x fixture) fbin() string { return raw(int32(len(x)), int32(len(x[0]))) + x.bare() }

func inBase64(data string) string { return base64.StdEncoding.EncodeToString([]byte(data)) }

// encoded writes a line for each row, in which BYTES is its float32 values in base64.
func (x fixture) encoded(layout string) (text string) {
	for _, row := range x {
		text += strings.Replace(layout, "BYTES", inBase64(raw(row...)), 1)
	}
	return text
}

func (x fixture) fvecs() string { return x.binary(func(int) string { return raw(int32(len(x[0]))) }) }

func (x fixture) parquet() string {
	type row struct {
		Word     string    `parquet:"word"`
		InputIDs []int32   `parquet:"input_ids,list"`
		Vector   []float32 `parquet:"vector,list"`
		Label    int64     `parquet:"label"`
	}
	var b bytes.Buffer
	w := parquet.NewGenericWriter[row](&b, parquet.MaxRowsPerRowGroup(7), parquet.PageBufferSize(256))
	for i, vector := range x {
		must(w.Write([]row{{fmt.Sprint("w", i), []int32{1, 2}, vector, int64(i % 2)}}))
	}
	check(w.Close())
	return b.String()
}

func (x fixture) arrow(file bool) string {
	fields := arrow.NewSchema([]arrow.Field{
		{Name: "word", Type: arrow.BinaryTypes.String},
		{Name: "label", Type: arrow.PrimitiveTypes.Int8},
		{Name: "model", Type: arrow.StructOf(arrow.Field{Name: "vector", Type: arrow.ListOf(arrow.PrimitiveTypes.Float32)})},
	}, nil)
	text := x.lines(`{"word":"wROW","label":LABEL,"model":{"vector":[VALUES]}},`, ",")
	batch, _, err := arrays.RecordFromJSON(memory.DefaultAllocator, fields, strings.NewReader("["+strings.TrimSuffix(text, ",")+"]"))
	check(err)
	var b bytes.Buffer
	var w interface {
		Write(arrow.RecordBatch) error
		Close() error
	} = ipc.NewWriter(&b, ipc.WithSchema(fields))
	if file {
		w = must(ipc.NewFileWriter(&b, ipc.WithSchema(fields), ipc.WithLZ4()))
	}
	for from := int64(0); from < batch.NumRows(); from += 7 {
		check(w.Write(batch.NewSlice(from, min(from+7, batch.NumRows()))))
	}
	check(w.Close())
	return b.String()
}

func gzipped(data string) string {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	must(w.Write([]byte(data)))
	check(w.Close())
	return b.String()
}

func zstandard(data string) string { return string(zstd.EncodeTo(nil, []byte(data))) }

// write saves data under name in dir, and returns its path.
func write(dir, name, data string) string {
	path := filepath.Join(dir, name)
	check(os.MkdirAll(filepath.Dir(path), 0o700))
	check(os.WriteFile(path, []byte(data), 0o600))
	return path
}

func inspect(ctx context.Context, o Options, path string) (*summary.Summary, error) {
	set, err := Load(ctx, o, path)
	if err != nil {
		return nil, err
	}
	return set.Summary, nil
}
