// Package stores reads embedding sets from SQLite, Chroma and PostgreSQL, and from
// every file that [vecfile] reads. Its functions are those of vecfile, which links
// no database driver.
//
// A path may also be an SQLite database, Chroma's folder or its chroma.sqlite3, or
// a PostgreSQL connection string. Each pass reads one snapshot, a row at a time.
// Nothing is written, and no file appears beside a store.
package stores

import (
	"cmp"
	"context"

	"example.com/embedverify/generators"
	"example.com/embedverify/generators/vecfile"
	"example.com/embedverify/internal/read/input"
	"example.com/embedverify/internal/read/table"
)

// Options say how to read. The zero value suits a store with one set of vectors.
// A store's own ids are its column "id".
type Options struct {
	vecfile.Options
	// Table names a table, a view or a collection. ReferenceTable does so for the
	// reference of [OpenPair], and is Table by default.
	Table, ReferenceTable string
}

// Open returns the rows of an embedding set, as [vecfile.Open] does.
func Open(ctx context.Context, o Options, paths ...string) (generators.Source, error) {
	if err := o.check(paths); err != nil {
		return nil, err
	}
	source, err := input.Open(ctx, o.files(), o.input(paths...))
	return o.withIndex(source, paths), err
}

// Load reads an embedding set in one pass: it is [Open] and [generators.Collect].
func Load(ctx context.Context, o Options, paths ...string) (*generators.Set, error) {
	source, err := Open(ctx, o, paths...)
	if err != nil {
		return nil, err
	}
	return generators.Collect(ctx, o.Sampling(), source)
}

// OpenPair returns the rows of a set and those of an earlier embedding, as [vecfile.OpenPair] does.
func OpenPair(ctx context.Context, o Options, paths, reference []string) (set, ref generators.Source, err error) {
	if err := o.check(paths, reference...); err != nil {
		return nil, nil, err
	}
	earlier := finder(table.Ask{Flag: "--reference-table", Name: cmp.Or(o.ReferenceTable, o.Table)})
	return input.OpenPair(ctx, o.files(), o.input(paths...), input.Input{Paths: reference, Store: earlier})
}

// LoadPair reads a set and an earlier embedding: it is [OpenPair] and [generators.CollectPair].
func LoadPair(ctx context.Context, o Options, paths, reference []string) (set, ref *generators.Set, err error) {
	now, before, err := OpenPair(ctx, o, paths, reference)
	if err != nil {
		return nil, nil, err
	}
	return generators.CollectPair(ctx, o.Sampling(), now, before)
}

// LoadWords reads a word table, as [vecfile.LoadWords] does.
func LoadWords(ctx context.Context, o Options, path string, want func(row int, word string) bool) (words *generators.WordTable, warnings []string, err error) {
	if err := o.check([]string{path}); err != nil {
		return nil, nil, err
	}
	return input.Words(ctx, o.files(), o.input(path), want)
}

// LoadDocuments reads a corpus, as [vecfile.LoadDocuments] does.
func LoadDocuments(ctx context.Context, o Options, path string) (docs []generators.Document, warnings []string, err error) {
	if err := o.check([]string{path}); err != nil {
		return nil, nil, err
	}
	return input.Documents(ctx, o.files(), input.Input{Paths: []string{path}, Store: finder(table.Ask{Flag: "--docs-table", Name: o.Table})})
}

// Sampling returns what [Load] gives to [generators.Collect]. It spells the classes as the readers spell labels.
func (o Options) Sampling() generators.Sampling { return o.files().Sampling() }

func (o Options) files() input.Options { return input.Options(o.Options) }

func (o Options) input(paths ...string) input.Input {
	return input.Input{Paths: paths, Store: finder(table.Ask{Flag: "--table", Name: o.Table})}
}
