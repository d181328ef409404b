package pickle_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"example.com/embedverify/generators"
	"example.com/embedverify/generators/vecfile"
	"example.com/embedverify/internal/read/format/pickle"
	"example.com/embedverify/internal/read/readtest"
	"example.com/embedverify/internal/read/table"
)

// readable has the files that hold the same matrix, with the columns of their ids and labels.
var readable = map[string]struct{ ids, labels string }{
	"array-0.pkl": {}, "array-2.pkl": {}, "array-4.pkl": {}, "array-5.pkl": {}, "fortran.pkl": {},
	"lists.pkl": {}, "arrays.pkl": {}, "scalars.pkl": {}, "objects.pkl": {}, "tensor.pkl": {}, "missing.pkl": {},
	"columns.pkl": {"ids", "metadatas.topic"}, "keyed.pkl": {"id", ""}, "keyed-records.pkl": {"id", "label"},
	"records.pkl": {"id", "meta.y"}, "pairs.pkl": {"0", ""}, "side-by-side.pkl": {"", "1"},
	"tensor.pt": {}, "state.pt": {}, "transposed.pt": {}, "strided.pt": {}, "legacy.pt": {"", "y"}, "pairs.pt": {"", "1"},
}

func file(t testing.TB, name string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestEachLayoutGivesTheSameRows(t *testing.T) {
	for name, columns := range readable {
		want := make([]generators.Row, 12)
		for i := range want {
			if x := float64(i); name != "missing.pkl" || i >= 2 {
				want[i].Values = []float64{x - 2, x - 1.75, x - 1.5, x - 1.25}
			}
			if columns.ids != "" {
				want[i].ID = fmt.Sprint("é", i)
			}
			if columns.labels != "" {
				want[i].Label = strconv.Itoa(i % 3)
			}
		}
		o := vecfile.Options{IDs: strings.Fields(columns.ids), Labels: strings.Fields(columns.labels)}
		got, err := readtest.Rows(vecfile.Open(t.Context(), o, filepath.Join("testdata", name)))
		if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestRefusals(t *testing.T) {
	for name, phrase := range map[string]string{
		"date.pkl":         `"datetime.date"`,
		"module.pt":        `"torch.nn.modules.linear.Linear"`,
		"two.pkl":          "choose one with --column",
		"tokens.pkl":       "pool over tokens",
		"by-dimension.pkl": "may be columns; give --dims 12",
		"ragged.pkl":       "row 12: expected 4 values",
		"complex.pkl":      `"<c8"`,
		"expanded.pt":      "contiguous()",
	} {
		_, err := vecfile.Load(t.Context(), vecfile.Options{}, filepath.Join("testdata", name))
		readtest.Refused(t, err, phrase)
	}
	if rows, err := readtest.Bytes(pickle.Read, table.Request{Dims: 12}, file(t, "by-dimension.pkl")); rows != 4 || err != nil {
		t.Errorf("with --dims: %d rows, %v", rows, err)
	}
}

func TestLimits(t *testing.T) {
	// Each dict holds the one before it twice.
	doubling := "}q\x00" + strings.Repeat("}(K\x00h\x00K\x01h\x00uq\x00", 40) + "."
	for data, phrase := range map[string]string{"]q\x00h\x00a.": "nested over 64 deep", doubling: "too many parts", "].].": "more data follows"} {
		_, err := readtest.Bytes(pickle.Read, table.Request{}, []byte(data))
		readtest.Refused(t, err, phrase)
	}
}

func TestACutFileIsRefused(t *testing.T) {
	for name := range readable {
		data := file(t, name)
		for cut := len(data) - 1; cut > 0; cut -= 1 + len(data)/300 {
			_, err := readtest.Bytes(pickle.Read, table.Request{}, data[:cut])
			if cut >= len("PK\x03\x04") {
				readtest.Refused(t, err, "truncated")
			}
		}
	}
}

func TestAChangedTensorFailsItsChecksum(t *testing.T) {
	data := file(t, "tensor.pt")
	data[bytes.Index(data, []byte("\x00\x00\x00\xc0\x00\x00\xe0\xbf"))]++ // −2, −1.75
	_, err := readtest.Bytes(pickle.Read, table.Request{}, data)
	readtest.Refused(t, err, "damaged", "checksum")
}

func TestOtherFilesThatBeginLikeAPickle(t *testing.T) {
	const dims = 0x280
	row := append(binary.LittleEndian.AppendUint32(nil, dims), bytes.Repeat([]byte("\x01\x02\x80\x3f"), dims)...)
	rows, err := readtest.Rows(vecfile.Open(t.Context(), vecfile.Options{Stdin: bytes.NewReader(bytes.Repeat(row, 3))}, "-"))
	if err != nil || len(rows) != 3 {
		t.Errorf("fvecs gave %d rows, %v", len(rows), err)
	}
}

func FuzzRead(f *testing.F) {
	for name, columns := range readable {
		f.Add(file(f, name), columns.labels)
	}
	f.Fuzz(func(t *testing.T, data []byte, labels string) {
		r := table.Request{Tags: [table.Roles]table.Ask{table.Label: {Name: labels}}}
		// Deflate makes at most 1,032 bytes of one.
		if rows, _ := readtest.Bytes(pickle.Read, r, data); rows > 1032*len(data) {
			t.Errorf("%d rows came of %d bytes", rows, len(data))
		}
	})
}
