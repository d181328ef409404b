package pickle

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"example.com/embedverify/internal/read/format/faiss"
	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/table"
	"example.com/embedverify/internal/read/unpickle"
)

// A store holds the parts of LangChain's FAISS store that are in a pickle. Any may be nil.
// save_local writes the last two to NAME.pkl, and the index to NAME.faiss.
type store struct {
	*document
	index *io.SectionReader
	// documents has a Document under each id, and ids has an id under each of FAISS's.
	documents, ids *unpickle.Dict
}

// langChain finds those parts: in a tuple, or among the attributes of the store itself. A bare FAISS index counts too.
func (d *document) langChain() store {
	s := store{document: d}
	parts, isTuple := d.root.(unpickle.Tuple)
	if o, ok := d.root.(*unpickle.Object); ok {
		a := o.Attributes()
		parts = unpickle.Tuple{o, a.Get("index"), a.Get("docstore"), a.Get("index_to_docstore_id")}
		if library(o.Class) != "langchain" {
			parts = parts[:1]
		}
	}
	for _, part := range sample(parts) {
		switch part := part.(type) {
		case *unpickle.Dict:
			s.ids = part
		case *unpickle.Object:
			if library(part.Class) == "langchain" && part.Class.Name() == "InMemoryDocstore" {
				s.documents, _ = part.Attributes().Get("_dict").(*unpickle.Dict)
			} else if index, err := bytesOf(part.Attributes().Get("this")); err == nil && library(part.Class) == "faiss" {
				s.index = index.SectionReader
			}
		}
	}
	if s.ids == nil || s.documents == nil {
		if s.documents = nil; isTuple { // so it is some other tuple
			s.index = nil
		}
	}
	return s
}

// recordOf makes a record of a Document.
func recordOf(o *unpickle.Object) *unpickle.Dict {
	a := o.Attributes()
	return &unpickle.Dict{
		Keys:   []unpickle.Value{unpickle.String("id"), unpickle.String("document"), unpickle.String("metadata")},
		Values: []unpickle.Value{a.Get("id"), a.Get("page_content"), a.Get("metadata")},
	}
}

// beside opens the file whose name differs from that of f in its extension.
func beside(f *stream.File, ext string) (*stream.File, error) {
	if f.Path == "-" || f.Path == "" {
		return nil, fs.ErrNotExist
	}
	name := filepath.Base(f.Path)
	return f.Beside(strings.TrimSuffix(name, filepath.Ext(name)) + ext)
}

func (st store) read(s *table.Scan, f *stream.File) (err error) {
	if st.documents != nil {
		s.Extend = func(t table.Table) table.Table { return st.join(s, t) }
	}
	if st.index != nil {
		f = &stream.File{Reader: bufio.NewReader(io.NewSectionReader(st.index, 0, st.index.Size())), Whole: st.index}
	} else if f, err = beside(f, ".faiss"); err != nil {
		return fmt.Errorf("this holds LangChain's documents, whose vectors are in the .faiss file of the same name: %w", err)
	}
	return faiss.Read(s, f)
}

// ReadFAISS reads an index, with the ids, texts and metadata that LangChain saved beside it, if it did.
func ReadFAISS(s *table.Scan, f *stream.File) error {
	const small = 16 << 20 // a pickle that is worth parsing only to list its columns
	other, err := beside(f, ".pkl")
	if errors.Is(err, fs.ErrNotExist) || err == nil && !wantsColumns(s) && (other.Whole == nil || other.Whole.Size() > small) {
		return faiss.Read(s, f)
	}
	var file *io.SectionReader
	var doc *document
	if err == nil {
		file, err = other.Random()
	}
	if err == nil {
		doc, err = loadPickle(file)
	}
	switch {
	case err != nil && wantsColumns(s):
		return fmt.Errorf("the .pkl file beside it, which may hold its ids and texts: %w", err)
	case err == nil && doc.langChain().documents != nil:
		s.Extend = func(t table.Table) table.Table { return doc.langChain().join(s, t) }
	}
	return faiss.Read(s, f)
}

func wantsColumns(s *table.Scan) bool {
	return s.Goal != table.Vectors || slices.ContainsFunc(s.Tags[:], func(a table.Ask) bool { return a.Name != "" })
}
