package input

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io/fs"
	"os"
	"slices"

	"example.com/embedverify/internal/read/dtype"
	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/table"
)

// refusal explains a file that is known by its first bytes, and cannot be read.
func refusal(f *stream.File) error {
	head := f.Head()
	start := bytes.ToLower(bytes.TrimLeft(head[:min(len(head), 200)], " \t\r\n\ufeff"))
	for _, known := range []struct {
		is  bool
		why string
	}{
		{len(bytes.TrimSpace(head)) == 0 && len(head) < stream.HeadSize, "the file is empty"},
		{f.Begins("version https://git-lfs"), `this is a Git LFS pointer, not the data; run "git lfs pull"`},
		{bytes.HasPrefix(start, []byte("<!doctype")) || bytes.HasPrefix(start, []byte("<html")), "this is a web page, not the data; download the raw file"},
		{f.Begins("\xba\x16\x4f\x2f") || isOldFastText(head), "this is a whole fastText model, not a table of vectors; use the .vec file that comes with it"},
		{f.Begins("\x89HDF"), "HDF5 is not read; " + dtype.Resave},
		{f.Begins("%%MatrixMarket"), "Matrix Market is not read; save it again with scipy.sparse.save_npz"},
		{f.Begins("FEA1"), "Feather version 1 is not read; save it again with pyarrow.feather.write_feather"},
		{f.Begins("SQLite format"), "this is an SQLite database, which the package stores reads"},
	} {
		if known.is {
			return errors.New(known.why)
		}
	}
	switch {
	case isHNSWLib(head):
		return table.NotRead("an hnswlib index")
	case f.Ext == ".ann", f.Ext == ".annoy", isAnnoy(head):
		return table.NotRead("an Annoy index")
	case f.Ext == ".lance":
		return table.NotRead("a LanceDB file")
	case f.Ext == ".snapshot" && bytes.Contains(head, []byte("ustar")):
		return table.NotRead("a Qdrant snapshot")
	}
	return nil
}

// isHNSWLib knows six sizes: 0, the capacity, the count, the size of a row, and where its label and its vector begin.
func isHNSWLib(head []byte) bool {
	var h struct{ Zero, Capacity, Count, Row, Label, Vector uint64 }
	_, err := binary.Decode(head, binary.LittleEndian, &h)
	return err == nil && h.Zero == 0 && h.Count <= h.Capacity && h.Row == h.Label+8 && h.Vector > 0 && h.Vector < h.Label
}

// isAnnoy knows the node of the first item, which counts itself and has no children.
func isAnnoy(head []byte) bool {
	return len(head) > 12 && string(head[:4]) == "\x01\x00\x00\x00" && string(head[8:12]) == "\x00\x00\x00\x00"
}

// foreignStore explains a folder that another program's store fills. Unless it is bare, it has files
// that could be shards, and only a store that keeps such files itself is looked for.
func foreignStore(dir string, bare bool) error {
	has := func(patterns ...string) bool {
		return slices.ContainsFunc(patterns, func(pattern string) bool {
			found, _ := fs.Glob(os.DirFS(dir), pattern) // the patterns are valid
			return found != nil
		})
	}
	switch {
	case has("raft_state.json", "*/segments/*/segment.json"), bare && has("storage.sqlite", "*/storage.sqlite", "collection/*/storage.sqlite"):
		return table.NotRead("a Qdrant store")
	case bare && has("*.lance", "_versions"):
		return table.NotRead("a LanceDB store")
	case bare && has("rdb_data", "insert_log", "*/insert_log", "*/*/insert_log"):
		return table.NotRead("a Milvus store")
	case bare && has("*.ann", "*.annoy"):
		return table.NotRead("an Annoy index")
	}
	return nil
}

// isOldFastText knows a model from before fastText had a magic number, by its
// twelve integer settings, of which the seventh and eighth are the loss and the model.
func isOldFastText(head []byte) bool {
	var settings [8]uint32
	if _, err := binary.Decode(head, binary.LittleEndian, &settings); err != nil {
		return false
	}
	return slices.Max(settings[:6]) <= 1<<16 && settings[6]-1 < 4 && settings[7]-1 < 3
}
