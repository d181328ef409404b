package vecfile

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
)

type format struct {
	name string
	read func(*scan) error
	// text marks a format that may begin with a byte-order mark.
	text       bool
	extensions []string
}

func formats() []format {
	return []format{
		{"npy", readNPY, false, []string{".npy"}},
		{"npz", readNPZ, false, []string{".npz"}},
		{"safetensors", readSafetensors, false, []string{".safetensors"}},
		{"parquet", readParquet, false, []string{".parquet", ".pq"}},
		{"arrow", readArrow, false, []string{".arrow", ".arrows", ".feather", ".ipc"}},
		{"csv", readDelimited, true, []string{".csv"}},
		{"tsv", readDelimited, true, []string{".tsv"}},
		{"json", readJSON, true, []string{".json"}},
		{"jsonl", readJSON, true, []string{".jsonl", ".ndjson"}},
		{"word2vec", readWordText, true, []string{".vec"}},
		{"word2vec-binary", readWordBinary, false, []string{".bin"}},
		{"glove", readWordText, true, []string{".txt"}},
		{"fvecs", readFvecs, false, []string{".fvecs"}},
	}
}

// Formats returns the names that [Options].Format takes.
func Formats() []string {
	var names []string
	for _, f := range formats() {
		names = append(names, f.name)
	}
	return names
}

// formatNamed finds a format by its name or by an extension.
func formatNamed(name string) (format, bool) {
	for _, f := range formats() {
		if f.name == name || slices.Contains(f.extensions, "."+name) {
			return f, true
		}
	}
	return format{}, false
}

const resave = "save it again with numpy.save(path, numpy.asarray(vectors, dtype=\"float32\"))"

// identify tells the input's format, and leaves it ready for that format's reader.
func (s *scan) identify() (format, error) {
	head, err := s.in.head()
	if err != nil {
		return format{}, err
	}
	name := strings.ToLower(s.Format)
	if name == "" {
		if err := refusal(head); err != nil {
			return format{}, err
		}
		name = binaryFormat(head, s.in.ext)
	}
	if name != "" {
		f, ok := formatNamed(name)
		if !ok {
			return f, fmt.Errorf("unknown input format %q; the formats are %s", s.Format, strings.Join(Formats(), ", "))
		}
		if f.text {
			s.in.decodeText()
		}
		return f, nil
	}

	s.in.decodeText()
	if head, err = s.in.head(); err != nil {
		return format{}, err
	}
	byName, _ := formatNamed(strings.TrimPrefix(s.in.ext, "."))
	switch start := bytes.ToLower(bytes.TrimSpace(head[:min(len(head), 200)])); {
	case bytes.HasPrefix(start, []byte("<!doctype")), bytes.HasPrefix(start, []byte("<html")):
		return format{}, errors.New("this is a web page, not the data; download the raw file")
	case byName.name != "" && !byName.text && s.in.ext != ".bin":
		return byName, nil // its reader says what it expected
	case bytes.IndexByte(head[:min(len(head), 4096)], 0) >= 0:
		return format{}, fmt.Errorf("this holds NUL bytes, so it is not text, and it is of no known format; the formats are %s", strings.Join(Formats(), ", "))
	}
	f, _ := formatNamed(s.textFormat(head))
	return f, nil
}

// refusal explains a file that is known by its first bytes, and cannot be read.
func refusal(head []byte) error {
	if len(bytes.TrimSpace(head)) == 0 && len(head) < headSize {
		return errors.New("the file is empty")
	}
	if isSafetensors(head) { // it begins with a length, which could look like any magic number
		return nil
	}
	const fastText = "this is a whole fastText model, not a table of vectors; use the .vec file that comes with it"
	const pickle = "this is a Python pickle, which is never loaded because it can run code; "
	for _, known := range []struct{ pattern, why string }{
		{"version https://git-lfs", "this is a Git LFS pointer, not the data; run \"git lfs pull\""},
		{"\xba\x16\x4f\x2f", fastText},
		{"\x80\x02", pickle + resave}, {"\x80\x03", pickle + resave}, {"\x80\x04", pickle + resave}, {"\x80\x05", pickle + resave},
		{"\x89HDF", "HDF5 is not read; " + resave},
		{"%%MatrixMarket", "Matrix Market is not read; save it again with scipy.sparse.save_npz"},
		{"FEA1", "Feather version 1 is not read; save it again with pyarrow.feather.write_feather"},
		{"SQLite format", "this is an SQLite database; export the vectors as Parquet or CSV"},
		{"\xfd7zXZ", "xz is not read; pipe it through \"xz -dc\", and give - as the file"},
		{"BZh91AY", "bzip2 is not read; pipe it through \"bzip2 -dc\", and give - as the file"},
	} {
		if bytes.HasPrefix(head, []byte(known.pattern)) && !isFvecs(head) {
			return errors.New(known.why)
		}
	}
	if isOldFastText(head) {
		return errors.New(fastText)
	}
	return nil
}

// isOldFastText knows a model from before fastText had a magic number, by its
// twelve integer settings, of which the seventh and eighth are the loss and the model.
func isOldFastText(head []byte) bool {
	if len(head) < 56 {
		return false
	}
	setting := func(i int) uint32 { return little.Uint32(head[4*i:]) }
	for i := range 6 {
		if setting(i) > 1<<16 {
			return false
		}
	}
	return setting(6)-1 < 4 && setting(7)-1 < 3
}

// binaryFormat returns the name of the binary format that head begins, or "".
func binaryFormat(head []byte, ext string) string {
	for _, known := range []struct{ magic, name string }{
		{npyMagic, "npy"}, {"PK\x03\x04", "npz"}, {"PK\x05\x06", "npz"}, {"PAR1\x15", "parquet"},
		{arrowMagic, "arrow"}, {"\xff\xff\xff\xff", "arrow"},
	} {
		if bytes.HasPrefix(head, []byte(known.magic)) {
			return known.name
		}
	}
	switch {
	case ext == ".fvecs":
		return "fvecs"
	case isSafetensors(head):
		return "safetensors"
	case isWordBinary(head):
		return "word2vec-binary"
	case isFvecs(head) && ext != ".ivecs": // which is laid out alike, but holds neighbours' numbers
		return "fvecs"
	}
	return ""
}

var jsonStart = regexp.MustCompile(`^\s*(\{\s*["}]|\[\s*([\[\]{"]|-?\d|null|NaN|true|false))`)

func (s *scan) textFormat(head []byte) string {
	ext := s.in.ext
	prose := s.goal == documents && ext == ".txt"
	switch {
	case ext == ".jsonl" || ext == ".ndjson":
		return "jsonl"
	case ext == ".json":
		return "json"
	case s.goal <= words && isWordText(head):
		return "glove"
	case ext != ".csv" && ext != ".tsv" && !prose && jsonStart.Match(head):
		return "json"
	}
	return "csv"
}
