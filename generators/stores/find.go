package stores

import (
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"

	"example.com/embedverify/internal/read/input"
	"example.com/embedverify/internal/read/store/chroma"
	"example.com/embedverify/internal/read/store/oldchroma"
	"example.com/embedverify/internal/read/store/postgres"
	"example.com/embedverify/internal/read/store/sqlite"
	"example.com/embedverify/internal/read/table"
)

// Name returns a path as it may be shown. That of a file is the path itself. That
// of a connection string holds its server and its database, and never a password.
func Name(path string) string {
	if s := server(path, table.Ask{}); s != nil {
		return s.Name
	}
	return path
}

// finder returns the function that knows a store by its path.
func finder(ask table.Ask) func(path string) *input.Store {
	return func(path string) *input.Store {
		if s := server(path, ask); s != nil {
			return s
		}
		if exists(filepath.Join(path, oldchroma.Rows)) && !exists(filepath.Join(path, chroma.Database)) {
			return &input.Store{Name: path, Read: func(s *table.Scan) error {
				name, err := oldchroma.Read(s, path, ask)
				return within(s, "chroma", "collection", name, err)
			}}
		}
		database := path
		if inside := filepath.Join(path, chroma.Database); exists(inside) {
			database = inside
		} else if !sqlite.IsDatabase(path) {
			return nil
		}
		return &input.Store{Name: path, Read: func(s *table.Scan) error {
			return sqlite.Snapshot(s.Context, database, func(tx *sql.Tx) error { return readDatabase(s, tx, database, ask) })
		}}
	}
}

func readDatabase(s *table.Scan, tx *sql.Tx, path string, ask table.Ask) error {
	isChroma, err := chroma.IsStore(s.Context, tx)
	if err != nil {
		return err
	}
	if isChroma {
		name, err := chroma.Read(s, tx, filepath.Dir(path), ask)
		return within(s, "chroma", "collection", name, err)
	}
	name, err := sqlite.Read(s, tx, ask)
	return within(s, "sqlite", "table", name, err)
}

// within notes which table was read, if one was chosen, in the origin and in any error.
func within(s *table.Scan, format, noun, name string, err error) error {
	s.Origin.Format = fmt.Sprintf("%s (%s %s)", format, noun, name)
	if err != nil && name != "" {
		return fmt.Errorf("%s %q: %w", noun, name, err)
	}
	return err
}

// withLogin matches the address of any server that has a user in it.
var withLogin = regexp.MustCompile(`(?s)([\w+]{2,}:/+).*@`)

// server returns nil for a path that is no connection string.
func server(path string, ask table.Ask) *input.Store {
	refused := func(name string, err error) *input.Store {
		return &input.Store{Name: name, Read: func(*table.Scan) error { return err }}
	}
	switch other := withLogin.FindStringSubmatch(path); {
	case exists(path), other == nil && !postgres.IsAddress(path):
		return nil
	case !postgres.IsAddress(path):
		return refused(other[1]+"…", errors.New("the only server that is read is PostgreSQL, at an address that begins with postgres://"))
	}
	address, err := postgres.ParseAddress(path)
	if err != nil {
		return refused("postgres://…", err)
	}
	return &input.Store{Name: address.String(), Read: func(s *table.Scan) error {
		name, err := postgres.Read(s, address, ask)
		return within(s, "postgres", "table", name, err)
	}}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// check refuses a table that would be passed over, and a connection string where a message would quote it.
func (o Options) check(paths []string, reference ...string) error {
	names := slices.Concat(o.files().TagNames(),
		[]string{o.Column, o.ReferenceColumn, o.LabelColumn, o.Table, o.ReferenceTable, o.Format, o.DType})
	if slices.ContainsFunc(names, func(name string) bool { return server(name, table.Ask{}) != nil }) {
		return errors.New("a connection string stands where a column, a table or a file of labels or ids should; name a column of the input")
	}
	// Of a path that is not there, the reader says so.
	isStore := func(path string) bool { return !exists(path) && path != "-" || finder(table.Ask{})(path) != nil }
	switch {
	case o.Table != "" && !slices.ContainsFunc(slices.Concat(paths, reference), isStore):
		return errors.New("a table was named, but --table is for SQLite, Chroma and PostgreSQL; within a file, choose the vectors with --column")
	case o.ReferenceTable != "" && reference != nil && !slices.ContainsFunc(reference, isStore):
		return errors.New("--reference-table is for SQLite, Chroma and PostgreSQL; within a file, choose the vectors with --reference-column")
	}
	return nil
}
