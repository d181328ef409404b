package vecfile

import (
	"io"
	"path/filepath"
	"runtime/metrics"
	"slices"
	"strings"
	"testing"

	"example.com/embedverify/generators"
)

func FuzzNPY(f *testing.F)         { fuzzFormat(f, "npy") }
func FuzzNPZ(f *testing.F)         { fuzzFormat(f, "npz") }
func FuzzSafetensors(f *testing.F) { fuzzFormat(f, "safetensors") }
func FuzzParquet(f *testing.F)     { fuzzFormat(f, "parquet") }
func FuzzArrow(f *testing.F)       { fuzzFormat(f, "arrow") }
func FuzzDelimited(f *testing.F)   { fuzzFormat(f, "csv", "tsv") }
func FuzzJSON(f *testing.F)        { fuzzFormat(f, "json", "jsonl") }
func FuzzWords(f *testing.F)       { fuzzFormat(f, "glove", "word2vec", "word2vec-binary") }
func FuzzBinary(f *testing.F)      { fuzzFormat(f, "fvecs", "bvecs", "fbin", "raw") }

// fuzzFormat reads any bytes as one of formats, or as whatever they look like, for each goal.
func fuzzFormat(f *testing.F, formats ...string) {
	x := newFixture(1, 6, 3)
	for _, s := range slices.Concat(x.everyFormat(), x.otherSeeds()) {
		for goal := range 5 {
			if at := slices.Index(formats, s.format); at >= 0 {
				f.Add(s.data, s.labels, uint8(at), uint8(goal))
			}
		}
	}
	vectors := write(f.TempDir(), "x.npy", x.npy())
	f.Fuzz(func(t *testing.T, data, column string, format, goal uint8) {
		o := Options{Stdin: strings.NewReader(data), LabelColumn: column}
		if at := int(format) % (len(formats) + 1); at < len(formats) {
			o.Format = formats[at]
		}
		if o.Format == "raw" {
			o.Dims = 3
		}
		frugally(t, len(data), func() { // an error is a right answer
			switch goal % 5 {
			case 0:
				scanAnything(t, o)
			case 1:
				_, _, _ = LoadWords(t.Context(), o, "-", nil)
			case 2:
				_, _, _ = LoadDocuments(t.Context(), o, "-")
			case 3:
				o.Format, o.IDs = "", []string{"-"}
				_, _ = Open(t.Context(), o, vectors)
			case 4:
				o.Format, o.Texts = "", []string{"-:" + column}
				_, _ = Load(t.Context(), o, vectors)
			}
		})
	})
}

// otherSeeds holds the forms that need a flag, or whose values are not the fixture's.
func (x fixture) otherSeeds() (seeds []saved) {
	for format, data := range map[string][]string{
		"bvecs":   {strings.Repeat(raw[int32](3)+"abc", 3)},
		"fbin":    {x.fbin()},
		"csv":     {x.lines("doc ROW;VALUES\n", ";"), "d10,d2,d1\n" + x.lines("VALUES\n", ",")},
		"raw":     {x.bare()},
		"json":    {`{"f0":[1.5,2],"f1":[NaN,-Infinity],"id":["a","b"]}`},
		"jsonl":   {`{"v":{"size":9,"indices":[1,4],"values":[0.5,2]}}` + "\n{}", `{"t":{"shape":[1,2],"data":[0.5,2]}}` + "\n{}", x.lines("[ROW,VALUES]\n", ",")},
		"parquet": x.parquetEncodings(),
	} {
		for _, text := range data {
			seeds = append(seeds, saved{format: format, data: text})
		}
	}
	slices.SortFunc(seeds, func(a, b saved) int { return strings.Compare(a.data, b.data) })
	return seeds
}

// frugally fails if read allocates far more than its input could hold. Its allowance
// is for the buffers of a row of the greatest width, and of a decompressor.
func frugally(t *testing.T, size int, read func()) {
	allocated := func() uint64 {
		sample := []metrics.Sample{{Name: "/gc/heap/allocs:bytes"}}
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	before := allocated()
	if read(); allocated()-before > uint64(256<<20+size<<14) {
		t.Errorf("%d bytes of input took %d MiB", size, (allocated()-before)>>20)
	}
}

// scanAnything takes the first rows of standard input. An error must name it, which
// those do not that come from the check that every row is well formed and of one width.
func scanAnything(t *testing.T, o Options) {
	const enough = 100
	rows := 0
	_, err := must(Open(t.Context(), o, "-")).Scan(t.Context(), func(*generators.Row) error {
		if rows++; rows == enough {
			return io.EOF
		}
		return nil
	})
	if err != nil && rows < enough && !strings.HasPrefix(err.Error(), "standard input: ") {
		t.Errorf("after %d rows: %v", rows, err)
	}
}

// FuzzSparse changes the members of a sparse matrix, which an archive's checksums hide from FuzzNPZ.
func FuzzSparse(f *testing.F) {
	for _, layout := range []string{"csr", "csc", "coo"} {
		m := newFixture(1, 3, 2).sparse(layout)
		f.Add(m["format"], m["shape"], m["data"], m["indptr"]+m["row"], m["indices"]+m["col"])
	}
	f.Fuzz(func(t *testing.T, layout, shape, data, outer, inner string) {
		archive := npz(map[string]string{"format": layout, "shape": shape, "data": data, "indptr": outer, "row": outer, "indices": inner, "col": inner})
		frugally(t, len(archive), func() { scanAnything(t, Options{Stdin: strings.NewReader(archive)}) })
	})
}

// FuzzManifest changes the files that say which others are a folder's data. None may lead out of the folder.
func FuzzManifest(f *testing.F) {
	names := []string{"state.json", "_delta_log/00000000000000000000.json", "model.safetensors.index.json"}
	f.Add(`{"_data_files":[{"filename":"a"}]}`, uint8(0))
	f.Add(`{"add":{"path":"a"}}`+"\n"+`{"remove":{"path":"b%20c"}}`, uint8(1))
	f.Add(`{"weight_map":{"x":"a"}}`, uint8(2))
	f.Fuzz(func(t *testing.T, text string, which uint8) {
		dir := t.TempDir()
		write(dir, names[int(which)%len(names)], text)
		write(dir, "a", newFixture(1, 3, 3).safetensors())
		files, _ := Files(dir)
		if slices.ContainsFunc(files, func(path string) bool { return !filepath.IsLocal(must(filepath.Rel(dir, path))) }) {
			t.Fatalf("the shards are %q", files)
		}
		frugally(t, len(text), func() { _, _ = Load(t.Context(), Options{}, dir) })
	})
}
