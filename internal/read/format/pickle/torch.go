package pickle

import (
	"archive/zip"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"strings"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/unpickle"
)

// A document is the value that a file holds, with the storages that its tensors refer to by key.
type document struct {
	root      unpickle.Value
	storage   func(key string) (*io.SectionReader, error)
	bigEndian bool
	// depth counts the calls of resolve that are under way.
	depth int
}

// legacyMagic is the first of the pickles that torch.save wrote before version 1.6.
const legacyMagic = unpickle.BigInt("119547037146038801333356")

// loadPickle reads a plain pickle, or torch.save's old form.
func loadPickle(file *io.SectionReader) (*document, error) {
	d := unpickle.NewDecoder(file)
	root, err := d.Decode()
	switch magic, _ := root.(unpickle.BigInt); {
	case err != nil:
		return nil, err
	case magic == legacyMagic:
		return loadLegacy(d, file)
	case d.Offset() < file.Size():
		return nil, errors.New("more data follows the first pickle; if several objects were dumped to one file, save them as one list or dict")
	}
	return &document{root: root, storage: storages(nil)}, nil
}

func storages(byKey map[string]*io.SectionReader) func(string) (*io.SectionReader, error) {
	return func(key string) (*io.SectionReader, error) {
		if data, ok := byKey[key]; ok {
			return data, nil
		}
		return nil, errNoStorage(key)
	}
}

func errNoStorage(key string) error {
	return fmt.Errorf("the file is damaged: it lacks the storage %s of a tensor", cell.Quote(key))
}

// loadLegacy reads four more pickles: a version, facts about the machine, the value
// and the keys of its storages. Each storage follows, little-endian, after its count of elements.
func loadLegacy(d *unpickle.Decoder, file *io.SectionReader) (*document, error) {
	var pickles [4]unpickle.Value
	for i := range pickles {
		var err error
		if pickles[i], err = d.Decode(); err != nil {
			return nil, err
		}
	}
	sizes := map[string]int64{}
	for _, id := range d.Persistent {
		key, element := storageOf(id)
		sizes[key] = int64(element.Size)
	}
	keys, err := head(pickles[3], length(pickles[3]))
	byKey, at := map[string]*io.SectionReader{}, d.Offset()
	for _, key := range keys {
		size, rest := sizes[textOf(key)], io.NewSectionReader(file, at, file.Size()-at)
		if size == 0 {
			return nil, errors.New("a tensor is not of integers or floats; save it again with tensor.float()")
		}
		var count uint64
		if binary.Read(rest, binary.LittleEndian, &count) != nil || count > uint64((rest.Size()-8)/size) {
			return nil, errors.New("truncated: the file ends inside a tensor")
		}
		byKey[textOf(key)] = io.NewSectionReader(file, at+8, int64(count)*size)
		at += 8 + int64(count)*size
	}
	return &document{root: pickles[2], storage: storages(byKey)}, err
}

// loadArchive reads torch.save's zip: in one folder, data.pkl and a member data/KEY for each storage.
func loadArchive(f *stream.File, file *io.SectionReader) (*document, error) {
	archive, err := zip.NewReader(file, file.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) {
		return nil, fmt.Errorf("the PyTorch file is truncated or damaged: %w", err)
	}
	members, opened := map[string]*zip.File{}, map[string]*io.SectionReader{}
	for _, m := range archive.File {
		_, name, _ := strings.Cut(m.Name, "/")
		members[name] = m
	}
	open := func(name string) (data *io.SectionReader, err error) {
		if members[name] == nil {
			return nil, fmt.Errorf("the PyTorch file is damaged: it lacks %s", cell.Quote(name))
		}
		if opened[name] == nil {
			if opened[name], err = member(f, file, members[name]); err != nil {
				err = fmt.Errorf("the PyTorch file is damaged: %s: %w", cell.Quote(name), err)
			}
		}
		return opened[name], err
	}
	if members["constants.pkl"] != nil {
		return nil, errors.New("this is a TorchScript model, not a set of vectors; save a tensor with torch.save")
	}
	doc := &document{storage: func(key string) (*io.SectionReader, error) { return open("data/" + key) }}
	if members["byteorder"] != nil {
		order, err := open("byteorder")
		if err != nil {
			return nil, err
		}
		doc.bigEndian = textOf(unpickle.Bytes{SectionReader: order}) == "big"
	}
	pickle, err := open("data.pkl")
	if err == nil {
		doc.root, err = unpickle.NewDecoder(pickle).Decode()
	}
	return doc, err
}

// member returns a member for random access, once its checksum agrees. PyTorch
// compresses none, and leaves the checksums zero if it is told to save time.
func member(f *stream.File, file *io.SectionReader, m *zip.File) (*io.SectionReader, error) {
	r, err := m.Open()
	if err != nil {
		return nil, err
	}
	defer r.Close()
	if m.Method != zip.Store {
		return f.Spool(func(w io.Writer) (int64, error) { return io.Copy(w, r) })
	}
	at, err := m.DataOffset()
	if err != nil || at > file.Size() || m.UncompressedSize64 > uint64(file.Size()-at) {
		return nil, cmp.Or(err, io.ErrUnexpectedEOF)
	}
	if m.CRC32 != 0 {
		_, err = io.CopyBuffer(struct{ io.Writer }{io.Discard}, r, make([]byte, min(1<<20, m.UncompressedSize64+1)))
	}
	return io.NewSectionReader(file, at, int64(m.UncompressedSize64)), err
}
