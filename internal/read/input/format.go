package input

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/embedverify/internal/read/format/arrayfile"
	"example.com/embedverify/internal/read/format/columnar"
	"example.com/embedverify/internal/read/format/delimited"
	"example.com/embedverify/internal/read/format/faiss"
	"example.com/embedverify/internal/read/format/jsonfile"
	"example.com/embedverify/internal/read/format/pickle"
	"example.com/embedverify/internal/read/format/wordfile"
	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/table"
)

type format struct {
	name string
	// is knows a binary format by its content. It is nil for text.
	is         func(*stream.File) bool
	read       func(*table.Scan, *stream.File) error
	extensions []string
}

// formats lists the formats in the order in which they are tried.
func formats() []format {
	fvecs, bvecs := arrayfile.Vecs{Ext: ".fvecs", DType: "float32"}, arrayfile.Vecs{Ext: ".bvecs", DType: "uint8"}
	return []format{
		{"npy", arrayfile.IsNPY, arrayfile.ReadNPY, []string{".npy"}},
		{"torch", pickle.IsTorch, pickle.Read, []string{".pt", ".pth"}},
		{"faiss", faiss.Is, pickle.ReadFAISS, []string{".faiss"}},
		{"npz", arrayfile.IsNPZ, arrayfile.ReadNPZ, []string{".npz"}},
		{"safetensors", arrayfile.IsSafetensors, arrayfile.ReadSafetensors, []string{".safetensors"}},
		{"parquet", columnar.IsParquet, columnar.ReadParquet, []string{".parquet", ".pq"}},
		{"arrow", columnar.IsArrow, columnar.ReadArrow, []string{".arrow", ".arrows", ".feather", ".ipc"}},
		{"csv", nil, delimited.Read, []string{".csv"}},
		{"tsv", nil, delimited.Read, []string{".tsv"}},
		{"json", nil, jsonfile.Read, []string{".json"}},
		{"jsonl", nil, jsonfile.Read, []string{".jsonl", ".ndjson"}},
		{"word2vec", nil, wordfile.ReadText, []string{".vec"}},
		{"word2vec-binary", wordfile.IsBinary, wordfile.ReadBinary, []string{".bin"}},
		{"glove", nil, wordfile.ReadText, []string{".txt"}},
		{"fbin", arrayfile.IsBin, arrayfile.ReadBin, []string{".fbin", ".f16bin", ".u8bin", ".i8bin"}},
		{"fvecs", fvecs.Is, fvecs.Read, []string{fvecs.Ext}},
		{"bvecs", bvecs.Is, bvecs.Read, []string{bvecs.Ext}},
		{"pickle", pickle.Is, pickle.Read, []string{".pkl", ".pickle", ".joblib"}},
		{"raw", func(*stream.File) bool { return false }, arrayfile.ReadRaw, []string{".raw", ".f32"}},
	}
}

// Formats returns the names of the formats.
func Formats() (names []string) {
	for _, f := range formats() {
		names = append(names, f.name)
	}
	return names
}

// formatNamed finds a format by its name or by an extension. Its name is "" if there is none.
func formatNamed(name string) format {
	for _, f := range formats() {
		if f.name == name || slices.Contains(f.extensions, "."+strings.TrimPrefix(name, ".")) {
			return f
		}
	}
	return format{}
}

// identify tells a file's format, unless it is named, and leaves the file ready for that format's reader.
func identify(f *stream.File, name string, r table.Request) (format, error) {
	if _, err := f.Peek(f.Size()); err != nil && !errors.Is(err, io.EOF) {
		return format{}, err
	}
	if r.SeeksTexts() && f.Ext == ".txt" && r.Column.Name == "" { // a text may begin as any format does
		name = "csv"
	}
	if name != "" {
		named := formatNamed(strings.ToLower(name))
		if named.name == "" {
			return named, fmt.Errorf("unknown input format %q; the formats are %s", name, strings.Join(Formats(), ", "))
		} else if named.is == nil {
			f.DecodeText()
		}
		return named, nil
	}
	for _, known := range formats() {
		if known.is != nil && known.is(f) {
			return known, nil
		}
	}
	if err := refusal(f); err != nil {
		return format{}, err
	}
	switch byName := formatNamed(f.Ext); {
	case byName.name == "raw", byName.is != nil && f.Ext != ".bin" && r.Dims == 0:
		return byName, nil // its reader says what it expected
	case isText(f, byName, r):
		f.DecodeText()
		return formatNamed(textFormat(f, r)), nil
	case r.Dims > 0:
		return formatNamed("raw"), nil
	}
	return format{}, fmt.Errorf("this is of no known format, and has bytes that text does not, such as NUL; if it is bare values, give --dims; the formats are %s", strings.Join(Formats(), ", "))
}

// isText tells text by its lack of NUL bytes. A few bare values may lack them too, but are seldom UTF-8.
func isText(f *stream.File, byName format, r table.Request) bool {
	head := f.Head()
	head = head[:min(len(head), 4096)]
	namedText := byName.name != "" && byName.is == nil
	if f.Begins("\xff\xfe", "\xfe\xff") && (namedText || r.Dims == 0) { // UTF-16
		return true
	}
	mayBeBare := !namedText && (r.Dims > 0 || f.Ext == ".bin")
	strange := len(head) - len(bytes.ToValidUTF8(head, nil))
	return bytes.IndexByte(head, 0) < 0 && (!mayBeBare || 10*strange <= len(head))
}

func textFormat(f *stream.File, r table.Request) string {
	tabular := f.Ext == ".csv" || f.Ext == ".tsv" || r.Goal == table.Documents && f.Ext == ".txt"
	switch byName := formatNamed(f.Ext).name; {
	case byName == "json" || byName == "jsonl":
		return byName
	case r.Goal.NeedsVectors() && wordfile.IsText(f):
		return "glove"
	case !tabular && jsonfile.Is(f):
		return "json"
	}
	return "csv"
}
