package chroma

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"

	"example.com/embedverify/internal/read/store/sqlite"
)

var little = binary.LittleEndian

// The files of an index, which is Chroma's own fork of hnswlib.
const (
	namesFile    = "index_metadata.pickle"
	headerFile   = "header.bin"
	elementsFile = "data_level0.bin"
	lengthsFile  = "length.bin"
	layersFile   = "link_lists.bin"
)

// An index holds the vectors of a collection as of some entry of its log.
type index struct {
	layout
	elements, lengths io.ReaderAt
	// header is what follows the layout in its file.
	header io.Reader
	// slots says which element has an id's vector.
	slots map[string]int64
	// applied is the last entry of the log, in the versions that record it here.
	applied int64
	element []byte
}

// A layout is the start of header.bin. An element is its links, its vector and its label.
type layout struct {
	Version                 int32
	_, _                    uint64 // offsetLevel0 and the capacity
	Elements, Stride        int64
	LabelOffset, DataOffset int64
}

// maxElement is ample for 65,535 links and the widest vector that is read.
const maxElement = 1 << 20

// withIndex calls read with the index in a folder, which is empty until Chroma
// first saves one, by default after 1,000 changes.
func withIndex(dir string, read func(*index) error) error {
	files, before := map[string]*io.SectionReader{}, map[string]os.FileInfo{}
	for _, name := range []string{namesFile, headerFile, elementsFile, lengthsFile} {
		path := filepath.Join(dir, name)
		f, err := os.Open(path)
		if name == namesFile && errors.Is(err, fs.ErrNotExist) {
			return read(&index{})
		} else if err != nil {
			return fmt.Errorf("the collection's index cannot be read: %w", err)
		}
		defer f.Close()
		if before[path], err = f.Stat(); err != nil {
			return err
		}
		files[name] = io.NewSectionReader(f, 0, before[path].Size())
	}
	x, err := parseIndex(files)
	if err != nil {
		err = fmt.Errorf("the collection's index, in %s, is damaged: %w", filepath.Base(dir), err)
	} else {
		err = read(x)
	}
	for path, info := range before {
		if !sqlite.Unchanged(path, info) {
			return sqlite.ErrChanged
		}
	}
	return err
}

func parseIndex(files map[string]*io.SectionReader) (*index, error) {
	x := &index{header: files[headerFile], elements: files[elementsFile], lengths: files[lengthsFile], slots: map[string]int64{}}
	if err := binary.Read(files[headerFile], little, &x.layout); err != nil {
		return nil, fmt.Errorf("%s is truncated", headerFile)
	}
	switch {
	case x.Version != 1:
		return nil, fmt.Errorf("%s is of version %d, not 1", headerFile, x.Version)
	case !x.isSound():
		return nil, fmt.Errorf("the offsets in %s do not agree", headerFile)
	case x.Elements < 0:
		return nil, fmt.Errorf("%s counts %d vectors", headerFile, x.Elements)
	case x.Elements > files[elementsFile].Size()/x.Stride:
		return nil, fmt.Errorf("%s is truncated: it lacks some of its %d vectors", elementsFile, x.Elements)
	}
	ids, err := x.parseNames(files[namesFile])
	if err != nil {
		return nil, fmt.Errorf("%s: %w", namesFile, err)
	}
	x.element = make([]byte, x.Stride)
	label := make([]byte, 8)
	for slot := range x.Elements {
		if _, err := x.elements.ReadAt(label, slot*x.Stride+x.LabelOffset); err != nil {
			return nil, err
		}
		if id, ok := ids[int64(little.Uint64(label))]; ok {
			x.slots[id] = slot
		}
	}
	return x, nil
}

func (l layout) isSound() bool {
	ordered := 4 <= l.DataOffset && l.DataOffset < l.LabelOffset && l.LabelOffset < maxElement
	return ordered && l.Stride == l.LabelOffset+8 && (l.LabelOffset-l.DataOffset)%4 == 0
}

// vector returns the float32 values in a slot, or nil if it is marked deleted.
// For the cosine, hnswlib keeps the unit vector and its length apart, and like
// Chroma we return their product. With another distance the lengths are noise.
func (x *index) vector(slot int64, cosine bool) ([]byte, error) {
	if _, err := x.elements.ReadAt(x.element, slot*x.Stride); err != nil {
		return nil, err
	}
	if isDeleted(x.element) {
		return nil, nil
	}
	values := x.element[x.DataOffset:x.LabelOffset]
	if !cosine {
		return values, nil
	}
	length := make([]byte, 4)
	if _, err := x.lengths.ReadAt(length, 4*slot); err != nil {
		return nil, fmt.Errorf("the collection's index is damaged: %s is truncated", lengthsFile)
	}
	for j := 0; j < len(values); j += 4 {
		little.PutUint32(values[j:], math.Float32bits(float32At(values[j:])*float32At(length)))
	}
	return values, nil
}

// isDeleted reads the flag that follows the two bytes of an element's count of links.
func isDeleted(element []byte) bool { return element[2]&1 != 0 }

func float32At(b []byte) float32 { return math.Float32frombits(little.Uint32(b)) }
