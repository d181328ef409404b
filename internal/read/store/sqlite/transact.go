package sqlite

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
	_ "modernc.org/sqlite/vec" // the tables of sqlite-vec
)

// transactOnCopy reads a database whose log has no index, which SQLite has to write.
func transactOnCopy(ctx context.Context, path string, read func(*sql.Tx) error) error {
	dir, err := os.MkdirTemp("", "verify-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	duplicate := filepath.Join(dir, "db")
	for _, suffix := range []string{"", "-wal"} {
		if err := copyFile(duplicate+suffix, path+suffix); err != nil {
			return err
		}
	}
	return transact(ctx, duplicate, "", read)
}

func copyFile(to, from string) error {
	r, err := os.Open(from)
	if err != nil {
		return err
	}
	defer r.Close()
	w, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(w, r)
	return errors.Join(err, w.Close())
}

func transact(ctx context.Context, path, parameters string, read func(*sql.Tx) error) error {
	path, err := filepath.Abs(path)
	if err != nil {
		return err
	}
	uri := url.URL{
		Scheme:   "file",
		Path:     "/" + strings.TrimPrefix(filepath.ToSlash(path), "/"),
		RawQuery: "mode=ro&_pragma=busy_timeout(5000)" + parameters,
	}
	db, err := sql.Open("sqlite", uri.String())
	if err != nil {
		return err
	}
	defer db.Close()
	tx, err := db.BeginTx(ctx, &sql.TxOptions{ReadOnly: true})
	if err == nil {
		defer tx.Rollback() //nolint:errcheck // nothing was written
		err = read(tx)
	}
	if err != nil && ctx.Err() != nil {
		return ctx.Err()
	}
	return explain(err)
}

// explain says what to do about those of SQLite's errors whose own words would mislead.
func explain(err error) error {
	e, ok := errors.AsType[*sqlite.Error](err)
	switch {
	case !ok:
	case e.Code() == sqlite3.SQLITE_READONLY_ROLLBACK:
		return errors.New("a write to the database was interrupted, and its -journal file has yet to be applied; open it once with the program that owns it")
	case e.Code()&0xff == sqlite3.SQLITE_BUSY:
		return errors.New("the database is locked; run again when the program that writes to it is done")
	case slices.Contains([]int{sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}, e.Code()&0xff):
		return fmt.Errorf("the SQLite database is damaged or truncated: %w", e)
	}
	return err
}
