// Package sqlite reads the tables of an SQLite database, and leaves its folder as it was.
package sqlite

import (
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"
)

const magic = "SQLite format 3\x00"

// header returns the start of a regular file, up to the byte that says whether it is in WAL mode.
func header(path string) []byte {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil // a pipe would lose what was read
	}
	f, err := os.Open(path)
	if err != nil {
		return nil
	}
	defer f.Close()
	head := make([]byte, 20)
	if _, err := io.ReadFull(f, head); err != nil || string(head[:len(magic)]) != magic {
		return nil
	}
	return head
}

// IsDatabase reports whether a file begins as a database does.
func IsDatabase(path string) bool { return header(path) != nil }

// Snapshot calls read with one read-only transaction.
func Snapshot(ctx context.Context, path string, read func(*sql.Tx) error) error {
	// SQLite looks for the log beside the target of a link.
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return err
	}
	before, err := os.Stat(path)
	if err != nil {
		return err
	}
	head := header(path)
	if head == nil {
		return errors.New("this is not an SQLite database")
	}
	// SQLite would fill a cut page with zeros. A page size of 1 stands for 65,536.
	if page := int64(binary.BigEndian.Uint16(head[16:])); page > 0 && before.Size()%(page&^1|page&1<<16) != 0 {
		return errors.New("truncated: the SQLite database ends within a page")
	}

	// Even with mode=ro, SQLite makes and writes the -wal and -shm files of a database in WAL mode.
	const walMode = 2
	log, noLog := os.Stat(path + "-wal")
	_, noIndex := os.Stat(path + "-shm")
	switch {
	case noLog == nil && noIndex == nil:
		return transact(ctx, path, "&readonly_shm=1", read)
	case noLog == nil && log.Size() > 0:
		err = transactOnCopy(ctx, path, read)
	case noLog == nil || head[19] == walMode:
		err = transact(ctx, path, "&immutable=1", read)
	default:
		return transact(ctx, path, "", read)
	}
	// No lock kept a writer away.
	if !Unchanged(path, before) {
		return ErrChanged
	}
	return err
}

// ErrChanged says that the rows that were read may not belong together.
var ErrChanged = errors.New("the store changed while it was being read; run again when nothing writes to it")

// Unchanged reports whether a file has the size and time that it had before.
func Unchanged(path string, before os.FileInfo) bool {
	after, err := os.Stat(path)
	return err == nil && after.Size() == before.Size() && after.ModTime().Equal(before.ModTime())
}
