package faiss_test

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.com/embedverify/generators"
	"example.com/embedverify/generators/vecfile"
	"example.com/embedverify/internal/read/format/faiss"
	"example.com/embedverify/internal/read/readtest"
	"example.com/embedverify/internal/read/table"
)

// firstIDs has the indexes that are read. Those whose ids do not begin at 0 have them in steps of 7.
var firstIDs = map[string]int64{
	"flat": 0, "flat-l1": 0, "fp16": 0, "bf16": 0, "hnsw": 0, "hnsw-fp16": 0, "ivf": 0, "ivf-fp16": 0, "ivf-sparse": 0,
	"refine": 0, "refine-fast": 0, "refine-ivf-fast": 0, "refine-pca": 0, "nsg": 0, "imi": 0,
	"ivf-hash": 1 << 60, "idmap": 1 << 60, "idmap-ivf": 1 << 60,
}

func saved(t testing.TB, name string) []byte {
	data, err := os.ReadFile(filepath.Join("testdata", name+".faiss"))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestKindsThatKeepTheVectors(t *testing.T) {
	for name, first := range firstIDs {
		rows, err := readtest.Rows(vecfile.Open(t.Context(), vecfile.Options{IDs: []string{"id"}, Stdin: bytes.NewReader(saved(t, name))}, "-"))
		if err != nil || len(rows) != 12 {
			t.Fatalf("%s: %d rows, %v", name, len(rows), err)
		}
		// The values are exact in 16 bits, but their differences from a centroid, below 4, are rounded to 2⁻¹⁰.
		tolerance := map[string]float64{"ivf-fp16": 1.0 / 1024}[name]
		for i, r := range rows {
			if want := first + int64(i)*min(7, 1+first); r.ID != strconv.FormatInt(want, 10) || len(r.Values) != 4 {
				t.Errorf("%s: row %d has the id %s and %d values", name, i, r.ID, len(r.Values))
			}
			for j, got := range r.Values {
				if want := float64((7*i+3*j)%16)/4 - 2 + float64(i); !(math.Abs(got-want) <= tolerance) {
					t.Errorf("%s: (%d, %d) is %g, want %g", name, i, j, got, want)
				}
			}
		}
	}
}

func TestAnIndexThatNormalisesHasUnitRowsAndTheCosine(t *testing.T) {
	source, err := vecfile.Open(t.Context(), vecfile.Options{}, filepath.Join("testdata", "unit.faiss"))
	if err != nil {
		t.Fatal(err)
	}
	rows := 0
	origin, err := source.Scan(t.Context(), func(r *generators.Row) error {
		if rows++; math.Abs(floats.Norm(r.Values, 2)-1) > 1e-6 {
			t.Errorf("row %d is %v", rows, r.Values)
		}
		return nil
	})
	if err != nil || rows != 12 || origin.Metric != "cosine" || origin.Index != "L2norm,Flat" {
		t.Errorf("got %d rows of %+v, %v", rows, origin, err)
	}
}

func TestOtherKindsAreNamed(t *testing.T) {
	for name, kind := range map[string]string{"sq8": "IndexScalarQuantizer (SQ8)", "ivf-pq": "IndexIVFPQ", "pca": "IndexPreTransform", "binary": "IndexBinaryFlat"} {
		_, err := vecfile.Load(t.Context(), vecfile.Options{Stdin: bytes.NewReader(saved(t, name))}, "-")
		readtest.Refused(t, err, kind)
	}
	_, err := vecfile.Load(t.Context(), vecfile.Options{Stdin: bytes.NewReader(append([]byte("Inew"), saved(t, "flat")[4:]...))}, "-")
	readtest.Refused(t, err, `FAISS index of the kind "Inew"`)
}

func TestDamage(t *testing.T) {
	refused := func(data []byte, phrase string) {
		t.Helper()
		_, err := readtest.Bytes(faiss.Read, table.Request{}, data)
		readtest.Refused(t, err, phrase)
	}
	for name := range firstIDs {
		data := saved(t, name)
		for cut := range data {
			refused(data[:cut], "truncated")
		}
		refused(append(slices.Clone(data), 0), "more bytes follow")
		data[8]-- // the count of rows
		refused(data, "damaged")
	}
	const header = 37
	refused(bytes.Repeat(saved(t, "idmap")[:header], 100), "nested over 8 deep")
}

func TestLangChainsFolder(t *testing.T) {
	dir := t.TempDir()
	for name, data := range map[string][]byte{"index.faiss": saved(t, "flat"), "index.pkl": []byte("\x80\x02}.")} {
		if err := os.WriteFile(filepath.Join(dir, name), data, 0o644); err != nil {
			t.Fatal(err)
		}
	}
	if rows, err := readtest.Rows(vecfile.Open(t.Context(), vecfile.Options{}, dir)); err != nil || len(rows) != 12 {
		t.Errorf("got %d rows, %v", len(rows), err)
	}
}

func FuzzRead(f *testing.F) {
	for name := range firstIDs {
		f.Add(saved(f, name))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		r := table.Request{Tags: [table.Roles]table.Ask{table.ID: {Name: "id"}}}
		if rows, _ := readtest.Bytes(faiss.Read, r, data); 2*rows > len(data) {
			t.Errorf("%d rows came of %d bytes", rows, len(data))
		}
	})
}
