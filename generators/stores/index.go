package stores

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/read/format/faiss"
	"example.com/embedverify/internal/read/input"
	"example.com/embedverify/internal/read/store/chroma"
	"example.com/embedverify/internal/read/store/postgres"
	"example.com/embedverify/internal/read/store/sqlite"
	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/read/table"
	"example.com/embedverify/internal/retrieval/index"
	"example.com/embedverify/internal/retrieval/index/engine"
)

// OpenIndex opens an index that is kept apart from its vectors: a FAISS file or LangChain's folder,
// a Chroma store or a PostgreSQL table. Of several indexes on a table, it prefers one for the
// metric, which may be "". The caller closes it.
func OpenIndex(ctx context.Context, o Options, path, metric string) (index.Index, error) {
	x, err := o.index(ctx, path, metric, false)
	if err == nil && x == nil {
		err = fmt.Errorf("%s: %w", Name(path), errNoIndex)
	}
	return x, err
}

var errNoIndex = errors.New("this is no index that can be searched, as is a FAISS file, a Chroma store, " +
	"or a PostgreSQL table with an HNSW or IVFFlat index; for another engine, give what it returns as --results")

// indexed is the rows of one file or store, which may have an index of them.
type indexed struct {
	generators.Source
	options Options
	path    string
}

// withIndex lets [index.Of] find the index of a source that is one file or store, and no pipe.
func (o Options) withIndex(source generators.Source, paths []string) generators.Source {
	if parts, ok := source.(generators.Shards); ok && len(parts) == 1 && len(paths) == 1 && input.CanRescan(source) {
		return generators.Shards{indexed{parts[0], o, paths[0]}}
	}
	return source
}

// Index implements [index.Store].
func (s indexed) Index(ctx context.Context, metric string) (index.Index, error) {
	return s.options.index(ctx, s.path, metric, true)
}

// index returns nil for what has none.
func (o Options) index(ctx context.Context, path, metric string, own bool) (_ index.Index, err error) {
	defer func() {
		if err != nil {
			err = fmt.Errorf("%s: %w", Name(path), err)
		}
	}()
	ask := table.Ask{Flag: "--table", Name: o.Table}
	if !exists(path) && postgres.IsAddress(path) {
		address, err := postgres.ParseAddress(path)
		if err != nil {
			return nil, err
		}
		x, err := postgres.OpenIndex(ctx, address, table.Request{Column: table.Ask{Flag: "--column", Name: o.Column}}, ask, metric, own)
		if x == nil {
			return nil, err
		}
		return x, nil
	}
	x, err := stored(ctx, path, ask, own)
	if x == nil || err != nil {
		return nil, err
	}
	x.About.Name, x.About.Own = path, own
	return x, nil
}

// stored opens the index in a file or a folder.
func stored(ctx context.Context, path string, ask table.Ask, own bool) (*engine.Stored, error) {
	switch database := filepath.Join(path, chroma.Database); {
	case path == "-", server(path, ask) != nil:
		return nil, nil
	case exists(database):
		return chroma.Open(ctx, database, ask)
	case sqlite.IsDatabase(path):
		return chroma.Open(ctx, path, ask)
	}
	files, err := input.Files(ctx, path)
	if err != nil && !own { // a folder of rows may hold their labels too, which only its own reader knows
		return nil, err
	} else if len(files) != 1 {
		return nil, nil
	}
	f, err := stream.Open(ctx, files[0], nil, func(int) {})
	if err != nil {
		return nil, err
	}
	var x *engine.Stored
	if faiss.Is(f) {
		x, err = faiss.Open(f)
	}
	if x == nil {
		f.Close()
	}
	return x, err
}
