package pickle_test

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"maps"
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
	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/table"
)

// readable has the files that hold the same matrix, with the columns of their ids and labels.
var readable = map[string]struct{ ids, labels string }{
	"array-0.pkl": {}, "array-2.pkl": {}, "array-4.pkl": {}, "array-5.pkl": {}, "fortran.pkl": {},
	"lists.pkl": {}, "arrays.pkl": {}, "scalars.pkl": {}, "objects.pkl": {}, "tensor.pkl": {}, "missing.pkl": {},
	"columns.pkl": {"ids", "metadatas.topic"}, "keyed.pkl": {"id", ""}, "keyed-records.pkl": {"id", "label"},
	"records.pkl": {"id", "meta.y"}, "pairs.pkl": {"0", ""}, "side-by-side.pkl": {"", "1"},
	"tensor.pt": {}, "state.pt": {}, "transposed.pt": {}, "strided.pt": {}, "legacy.pt": {"", "y"}, "pairs.pt": {"", "1"},
	"date.pkl": {}, "strays.pkl": {}, "long-tuples.pkl": {"0", "1"}, "flat-tuples.pkl": {"0", ""},
	"frame-1.0.pkl": {"id", "y"}, "frame-1.3.pkl": {"id", "n"}, "frame-2.3.pkl": {"id", "y"}, "frame-3.0.pkl": {"id", "y"},
	"frame-wide-1.0.pkl": {"id", "label"}, "frame-wide-1.3.pkl": {"id", ""}, "frame-wide-2.3.pkl": {"id", ""}, "frame-wide-3.0.pkl": {"id", "label"},
	"plain.joblib": {"ids", "y"}, "langchain-store.pkl": {"id", "y"}, "langchain-bytes.pkl": {"id", "y"}, "langchain-pairs.pkl": {"", "0.metadata.y"},
}

// opened has more of them, which are not read from their bytes alone.
var opened = map[string]struct{ ids, labels string }{
	"zlib.joblib": {"ids", "y"}, "gzip.joblib": {}, "bz2.joblib": {}, "xz.joblib": {}, "lzma.joblib": {}, "lz4.joblib": {},
	"langchain": {"id", "y"}, "langchain/index.faiss": {"id", "y"}, "langchain/index.pkl": {"id", "y"},
}

func file(t testing.TB, name string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestEachLayoutGivesTheSameRows(t *testing.T) {
	all := maps.Clone(readable)
	maps.Copy(all, opened)
	for name, columns := range all {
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
		"hidden.pkl":       `"types.SimpleNamespace"`,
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

func TestLangChainsColumns(t *testing.T) {
	o := vecfile.Options{IDs: []string{"faiss_id"}, Texts: []string{"document"}, Groups: []string{"metadata.id"}}
	rows, err := readtest.Rows(vecfile.Open(t.Context(), o, "testdata/langchain"))
	if err != nil || rows[4].ID != "4" || rows[4].Text != "text 4" || rows[4].Group != "00000000-0000-0000-0000-000000000001" {
		t.Errorf("got %v, %v", rows, err)
	}
	_, err = vecfile.Load(t.Context(), vecfile.Options{Labels: []string{"day"}}, "testdata/langchain")
	readtest.Refused(t, err, "datetime.datetime")
}

func TestAnIndexBesideTheWrongPickle(t *testing.T) {
	documents := file(t, "langchain/index.pkl")
	for phrase, data := range map[string][]byte{
		"truncated":          documents[:100],
		"not saved together": bytes.Replace(documents, []byte("K\x0b"), []byte("K\x0c"), 1),
	} {
		dir := t.TempDir()
		for name, data := range map[string][]byte{"index.pkl": data, "index.faiss": file(t, "langchain/index.faiss")} {
			if err := os.WriteFile(filepath.Join(dir, name), data, 0o644); err != nil {
				t.Fatal(err)
			}
		}
		_, err := vecfile.Load(t.Context(), vecfile.Options{IDs: []string{"id"}}, dir)
		readtest.Refused(t, err, phrase)
		if _, err := vecfile.Load(t.Context(), vecfile.Options{}, dir); err != nil {
			t.Errorf("the vectors alone: %v", err)
		}
	}
}

func TestACutCompressedFileIsRefused(t *testing.T) {
	for name := range opened {
		if filepath.Ext(name) != ".joblib" {
			continue
		}
		data := file(t, name)
		_, err := vecfile.Load(t.Context(), vecfile.Options{Stdin: bytes.NewReader(data[:len(data)-20])}, "-")
		readtest.Refused(t, err, "truncated")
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

// FuzzCompressed reads through each decompressor.
func FuzzCompressed(f *testing.F) {
	for name := range opened {
		if filepath.Ext(name) == ".joblib" {
			f.Add(file(f, name))
		}
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := stream.Open(t.Context(), "-", bytes.NewReader(data), nil)
		if err == nil && len(file.Head()) > stream.HeadSize {
			t.Errorf("the head has %d bytes", len(file.Head()))
		}
		if err == nil {
			file.Close()
		}
	})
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
