// Package pickle reads arrays, tensors, lists, dicts, pandas's frames and LangChain's stores
// from what pickle.dump, joblib.dump and torch.save write. The file is parsed as data:
// nothing in it is imported or called, and an object of any other class is an opaque value.
package pickle

import (
	"encoding/binary"
	"fmt"
	"regexp"
	"strings"

	"example.com/embedverify/internal/read/format/arrayfile"
	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/table"
)

// Is knows a pickle of protocol 2 or later by its first two instructions. The
// first alone is also the start of an fvecs file of 640 dimensions.
func Is(f *stream.File) bool {
	head := f.Head()
	return f.Begins("\x80\x02", "\x80\x03", "\x80\x04", "\x80\x05") && len(head) > 2 && strings.IndexByte("\x95c]}()X", head[2]) >= 0
}

const zipMagic = "PK\x03\x04"

var torchMember = regexp.MustCompile(`^[^/]+/(data\.pkl|version|byteorder|data/\w+|\.format_version)$`)

// IsTorch knows torch.save's zip by its first member, and its old form by its magic number.
func IsTorch(f *stream.File) bool {
	const nameLength, name = 26, 30 // offsets in a member's header
	head := f.Head()
	if !f.Begins(zipMagic) || len(head) < name {
		return f.Begins("\x80\x02\x8a\x0a\x6c\xfc\x9c\x46\xf9\x20\x6a\xa8\x50\x19")
	}
	return torchMember.Match(head[name:min(len(head), name+int(binary.LittleEndian.Uint16(head[nameLength:])))])
}

// Read hands s the columns that the file's value has.
func Read(s *table.Scan, f *stream.File) error {
	isZip := f.Begins(zipMagic)
	file, err := f.Random()
	if err != nil {
		return err
	}
	var doc *document
	if isZip {
		doc, err = loadArchive(f, file)
	} else {
		doc, err = loadPickle(file)
	}
	if err != nil {
		return err
	}
	if store := doc.langChain(); store.index != nil || store.documents != nil {
		return store.read(s, f)
	}
	l := &layout{document: doc, scan: s}
	if l.add("", doc.root, 0); l.err != nil {
		return l.err
	}
	if len(l.arrays) == 0 {
		return fmt.Errorf("expected an array, a list or a dict of them, but the pickle holds %s with none", describe(doc.root))
	}
	l.allowDimensions()
	return arrayfile.Read(s, f, l.arrays...)
}
