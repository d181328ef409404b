package vecfile

import (
	"context"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/read/input"
)

// Open returns the rows of an embedding set. Several paths are shards of one set.
// The source can be scanned again, unless it is a pipe.
func Open(ctx context.Context, o Options, paths ...string) (generators.Source, error) {
	return input.Open(ctx, input.Options(o), input.Input{Paths: paths})
}

// Load reads an embedding set in one pass: it is [Open] and [generators.Collect].
func Load(ctx context.Context, o Options, paths ...string) (*generators.Set, error) {
	source, err := Open(ctx, o, paths...)
	if err != nil {
		return nil, err
	}
	return generators.Collect(ctx, input.Options(o).Sampling(), source)
}

// OpenPair returns the rows of a set, and those of an earlier embedding. Without
// IDs the set may be read twice, so it cannot be a pipe.
//
// Format, Labels, Groups and UnpackBits are for the set. The reference is read with
// ReferenceColumn, or else with Column if it has such a column, and with
// ReferenceIDs or else IDs. Its texts are ReferenceTexts, or else the column Texts if it has that.
// It is unpacked only if it holds bytes of the same width.
func OpenPair(ctx context.Context, o Options, paths, reference []string) (set, ref generators.Source, err error) {
	return input.OpenPair(ctx, input.Options(o), input.Input{Paths: paths}, input.Input{Paths: reference})
}

// LoadPair reads a set and an earlier embedding: it is [OpenPair] and [generators.CollectPair].
func LoadPair(ctx context.Context, o Options, paths, reference []string) (set, ref *generators.Set, err error) {
	now, before, err := OpenPair(ctx, o, paths, reference)
	if err != nil {
		return nil, nil, err
	}
	return generators.CollectPair(ctx, input.Options(o).Sampling(), now, before)
}

// LoadWords reads a word table: a word2vec, GloVe or fastText file, or any other
// format that has a word beside each vector. It keeps the words that want
// accepts, or all if want is nil; rows count from 0, and want may be asked about
// one more than once. A word keeps its first vector that is finite and not zero.
func LoadWords(ctx context.Context, o Options, path string, want func(row int, word string) bool) (table *generators.WordTable, warnings []string, err error) {
	return input.Words(ctx, input.Options(o), input.Input{Paths: []string{path}}, want)
}

// LoadDocuments reads a corpus: plain text with a document a line, perhaps after
// a label and a tab, or any table. [Options].Column names the column of the text
// and Labels the labels; both are found unaided if their names are the usual
// ones. Empty documents are left out.
func LoadDocuments(ctx context.Context, o Options, path string) (docs []generators.Document, warnings []string, err error) {
	return input.Documents(ctx, input.Options(o), input.Input{Paths: []string{path}})
}

// Files returns the shards that paths stand for. A folder stands for the files
// in it that are of one format, in the order of their names, with numbers
// compared as numbers. Hidden files, the notes and settings that are saved beside
// data, and the files that a table's own log does not list are passed over.
func Files(paths ...string) ([]string, error) { return input.Files(context.Background(), paths...) }

// Formats returns the names that [Options].Format takes.
func Formats() []string { return input.Formats() }
