package vecfile

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/embedverify/internal/read/table"
)

// A saved is a fixture in one format. Labels names its label column, if it has one.
type saved struct {
	name, format, labels string
	hasWords             bool
	data                 string
}

func (x fixture) everyFormat() []saved {
	n, p := len(x), len(x[0])
	list := func(layout string) string { return strings.TrimSuffix(x.lines(layout+",", ", "), ",") }
	wide := x.header("v%d", ",") + "\n" + x.lines("VALUES\n", ",")
	return []saved{
		{"npy", "npy", "", false, x.npy()},
		{"column-major", "npy", "", false, x.fortran()},
		{"npz", "npz", "y", false, npz(map[string]string{"x": x.fortran(), "y": npy("|S1", fmt.Sprint(n, ", 1"), x.labelBytes())})},
		{"csr", "npz", "", false, npz(x.sparse("csr"))},
		{"csc", "npz", "", false, npz(x.sparse("csc"))},
		{"coo", "npz", "", false, npz(x.sparse("coo"))},
		{"safetensors", "safetensors", "label", false, x.safetensors()},
		{"parquet", "parquet", "label", true, x.parquet()},
		{"arrow stream", "arrow", "label", true, x.arrow(false)},
		{"feather", "arrow", "label", true, x.arrow(true)},
		{"fvecs", "fvecs", "", false, x.fvecs()},
		{"word2vec binary", "word2vec-binary", "", true, x.wordBinary()},
		{"fastText", "word2vec", "", true, fmt.Sprintf("%d %d\r\n", n, p) + x.lines("wROW VALUES \r\n", " ")},
		{"GloVe", "glove", "", true, x.lines("wROW VALUES\n", " ")},
		{"savetxt", "csv", "", false, "# my vectors\n" + x.lines("  VALUES\n", "   ")},
		{"projector", "tsv", "", false, x.lines("VALUES\n", "\t")},
		{"pandas", "csv", "label", false, "," + x.header("%d", ",") + ",label\n" + x.lines("ROW,VALUES,LABEL.0\n", ",")},
		{"no header", "csv", "0", true, x.lines("LABEL,wROW,VALUES\n", ",")},
		{"R", "csv", "", true, x.header(`"V%d"`, " ") + "\n" + x.lines("\"wROW\" VALUES\n", " ")},
		{"title", "csv", "", false, "Vectors, by model 3\n\n" + wide + strings.Repeat(",", p-1) + "\n\n"},
		{"German", "csv", "", false, "\ufeffsep=;\r\n" + strings.NewReplacer(",", ";", ".", ",", "\n", "\r\n").Replace(wide)},
		{"old Mac", "csv", "", false, strings.ReplaceAll(wide, "\n", "\r")},
		{"header of floats", "csv", "", false, x.header("%dE+00", ",") + "\n" + x.lines("VALUES\n", ",")},
		{"numbers in quotes", "jsonl", "", false, x.lines(`{"e":["VALUES"]}`+"\n", `","`)},
		{"UTF-16", "csv", "", false, must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(wide))},
		{"list cell", "csv", "y", true, "word,note,y,e\n" + x.lines("wROW,\"a, \"\"b\"\"\n;\",LABEL,\"[VALUES]\"\n", ", ")},
		{"NumPy cell", "csv", "", false, "n,e\n" + x.lines("1.5,\"array([VALUES],\n dtype=float32)\"\n", ",\n ")},
		{"NumPy 2 list", "tsv", "", false, "text\te\n" + x.lines("\"open\t[np.float32(VALUES)]\n", "), np.float32(")},
		{"records", "jsonl", "meta.label", true, x.lines(`{"word":"\u0077ROW","tags":["a]","b"],"meta":{"label":LABEL},"e":[VALUES]}`+"\n", ",")},
		{"lines of lists", "jsonl", "", false, x.lines("[VALUES]\n", ",")},
		{"list of lists", "json", "", false, "[" + list("\n [VALUES]") + "\n]\n"},
		{"API response", "json", "", false, `{"data":[` + list(`{"index":ROW,"embedding":[VALUES]}`) + `],"usage":{"tokens":1}}`},
		{"name to vector", "json", "", true, "{" + list(`"wROW": [VALUES]`) + "}"},
		{"columns", "json", "y", true, `{"ids":[` + list(`"wROW"`) + `],"e":[` + list("[VALUES]") + `],"y":[` + list("LABEL") + "]}"},
		{"base64", "jsonl", "", false, x.encoded(`{"embedding":"BYTES"}` + "\n")},
		{"nano-vectordb", "json", "y", true, fmt.Sprintf(`{"embedding_dim":%d,"data":[%s],"matrix":%q}`, p, list(`{"__id__":"wROW","y":LABEL}`), inBase64(x.bare()))},
		{"Batch API", "jsonl", "", false, x.lines(`{"custom_id":"wROW","response":{"body":{"data":[{"index":0,"embedding":[VALUES]}]}}}`+"\n", ",")},
		{"bars in a cell", "csv", "", true, x.lines("wROW;VALUES\n", "|")},
		{"pandas columns", "json", "y", false, `{"y":{` + list(`"ROW":LABEL`) + `},"e":{` + list(`"ROW":[VALUES]`) + "}}"},
	}
}

// Every format gives back the same rows: from a file with no extension, or compressed from a pipe.
func TestEveryFormat(t *testing.T) {
	dir := t.TempDir()
	rapid.Check(t, func(t *rapid.T) {
		x := newFixture(rapid.Uint64().Draw(t, "seed"), rapid.IntRange(3, 30).Draw(t, "n"), rapid.IntRange(3, 12).Draw(t, "p"))
		all := x.everyFormat()
		for _, f := range all[rapid.IntRange(0, len(all)-1).Draw(t, "first"):] {
			if rapid.IntRange(0, 3).Draw(t, "try") > 0 {
				continue
			}
			o, path := Options{}, "-"
			switch rapid.IntRange(0, 3).Draw(t, "route") {
			case 0:
				path = write(dir, "data", f.data)
			case 1:
				o.Stdin = strings.NewReader(gzipped(f.data))
			case 2:
				path = write(dir, "data", zstandard(f.data))
			case 3:
				o.Stdin, o.Format = strings.NewReader(f.data), f.format
			}
			if err := f.readsAs(t.Context(), x, o, path); err != nil {
				t.Fatalf("%s: %v", f.name, err)
			}
		}
	})
}

func (f saved) readsAs(ctx context.Context, x fixture, o Options, path string) error {
	var want []string
	if f.labels != "" {
		o.Labels, want = []string{f.labels}, x.labels()
	}
	got, err := Load(ctx, o, path)
	if err == nil && (!mat.Equal(got.X, x.matrix()) || !slices.Equal(got.Labels, want)) {
		err = fmt.Errorf("read %v with labels %q", mat.Formatted(got.X, mat.Excerpt(3)), got.Labels)
	}
	return err
}

// Rows past the lookahead, and bytes past the head, take other paths than the first.
func TestLongFiles(t *testing.T) {
	dir := t.TempDir()
	for _, x := range []fixture{newFixture(1, table.SampleRows+50, 4), newFixture(1, 100, 1100)} {
		for _, f := range x.everyFormat() {
			if err := f.readsAs(t.Context(), x, Options{}, write(dir, "data", f.data)); err != nil {
				t.Errorf("%s, %d rows: %v", f.name, len(x), err)
			}
		}
	}
}

func TestWordsFromEveryFormat(t *testing.T) {
	x, dir := newFixture(1, 12, 4), t.TempDir()
	for _, f := range x.everyFormat() {
		got, _, err := LoadWords(t.Context(), Options{}, write(dir, "data", f.data), func(row int, word string) bool { return row == 2 || word == "w9" })
		switch {
		case !f.hasWords:
			// These have one column of text, or keys, which can pass for words.
			if err == nil && !slices.Contains([]string{"npz", "NumPy 2 list", "pandas columns"}, f.name) {
				t.Errorf("%s has no words, but gave %q", f.name, got.Words)
			}
		case err != nil:
			t.Errorf("%s: %v", f.name, err)
		case !slices.Equal(got.Words, []string{"w2", "w9"}) || !mat.Equal(got.Vectors, fixture{x[2], x[9]}.matrix()):
			t.Errorf("%s: read %q", f.name, got.Words)
		}
	}
}

// A file that is cut anywhere is refused, or gives whole rows from its start. Only
// text with nothing to close a row can lose the last digits of a number unseen.
func TestCutFiles(t *testing.T) {
	x, dir := newFixture(1, 10, 4), t.TempDir()
	for _, f := range x.everyFormat() {
		for _, data := range []string{f.data, gzipped(f.data)} {
			for end := len(data) - 3; end > len(data)/2; end -= len(data) / 13 {
				got, err := Load(t.Context(), Options{}, write(dir, "data", data[:end]))
				if err != nil {
					continue
				}
				n, _ := got.X.Dims()
				if slices.Contains([]string{"csv", "tsv", "glove", "word2vec"}, f.format) {
					n--
				}
				if data != f.data || !mat.Equal(mat.DenseCopyOf(got.X).Slice(0, n, 0, got.Summary.Dims), x[:n].matrix()) {
					t.Errorf("%s, cut at %d of %d bytes, was misread", f.name, end, len(data))
				}
			}
		}
	}
}

func TestElementTypes(t *testing.T) {
	tensor := func(dtype, data string) string {
		return safetensors(fmt.Sprintf(`{"x":{"dtype":%q,"shape":[1,2],"data_offsets":[0,%d]}}`, dtype, len(data)), data)
	}
	for _, c := range []struct {
		data string
		want []float64
	}{
		{npy("<f2", "1, 2", raw[uint16](0x0001, 0xc100)), []float64{0x1p-24, -2.5}},
		{npy("<f16", "1, 2", raw[uint64](0xa<<60, 0xc000, 1<<63, 0x3ffe)), []float64{-2.5, 0.5}},
		{npy("|i1", "1, 2", "\x80\x7f"), []float64{-128, 127}},
		{npy("|u1", "1, 1, 2", "\x80\xff"), []float64{128, 255}},
		{npy(">i2", "1L, 2L", "\xff\xfe\x01\x00"), []float64{-2, 256}},
		{npy("<u4", "1, 2", raw[uint32](math.MaxUint32, 1)), []float64{math.MaxUint32, 1}},
		{npy("<i8", "1, 2", raw[int64](-1<<40, 1)), []float64{-1 << 40, 1}},
		{npy("<u8", "1, 2", raw[uint64](1<<63, 1)), []float64{1 << 63, 1}},
		{npy("|b1", "1, 2", "\x00\x01"), []float64{0, 1}},
		{tensor("BF16", raw[uint16](0x3f80, 0xc020)), []float64{1, -2.5}},
		{tensor("F8_E4M3", "\x7e\x81"), []float64{448, -0x1p-9}},
		{tensor("F8_E5M2", "\x7b\x81"), []float64{57344, -0x1p-16}},
	} {
		got, err := inspect(t.Context(), Options{Stdin: strings.NewReader(c.data)}, "-")
		if err != nil || !slices.Equal(got.Head, c.want) {
			t.Errorf("%q: got %v and %v, want %v", c.data, got, err, c.want)
		}
	}
}

func TestUnpackBits(t *testing.T) {
	want := []float64{1, -1, 1, -1, -1, -1, -1, 1, -1, -1, -1, -1, -1, -1, 1, 1}
	for _, data := range []string{npy("|u1", "1, 2", "\xa1\x03"), npy("|i1", "1, 2", raw[int8](0xa1-128, 3-128)), "[[33, -125]]", "[[161, 3]]"} {
		got, err := Load(t.Context(), Options{Stdin: strings.NewReader(data), UnpackBits: true}, "-")
		if err != nil || !slices.Equal(mat.Row(nil, 0, got.X), want) {
			t.Errorf("%q: got %v and %v", data, got, err)
		}
	}
}
