// Package input turns the paths of an input into rows: it finds the shards, tells
// each one's format, and joins files of labels, ids, groups and texts to them. Both
// vecfile and stores are fronts for it.
package input

import (
	"io"
	"slices"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/table"
)

// Options has the fields of vecfile.Options, which converts to it and says what they mean.
type Options struct {
	Format          string
	Column          string
	ReferenceColumn string
	Labels          []string
	LabelColumn     string
	UnpackBits      bool

	Seed    uint64
	Sample  int
	Classes []string

	Stdin    io.Reader
	Progress func(task string, done, total int)

	IDs, ReferenceIDs, Groups []string
	DType                     string
	Dims                      int

	Texts, ReferenceTexts []string
}

// Sampling returns the options that shape the sample. Classes are spelt as the labels will be.
func (o Options) Sampling() generators.Sampling {
	s := generators.Sampling{Seed: o.Seed, Sample: o.Sample}
	for _, name := range o.Classes {
		s.Classes = append(s.Classes, cell.Label(name))
	}
	return s
}

// tags returns what the flags say of each role: a column, or files.
func (o Options) tags() [table.Roles][]string {
	return [table.Roles][]string{o.Labels, o.IDs, o.Groups, o.Texts}
}

// TagNames returns every name of a column or a file of tags.
func (o Options) TagNames() []string {
	return slices.Concat(o.Labels, o.IDs, o.ReferenceIDs, o.Groups, o.Texts, o.ReferenceTexts)
}

// An Input is the paths of a set's shards.
type Input struct {
	Paths []string
	// Store, if set, is asked about each path first, and returns nil for one that is not its own.
	Store func(path string) *Store
}

// A Store is a shard that is not a file of a known format.
type Store struct {
	// Name is shown in reports and messages, so it holds no password.
	Name string
	// Read makes one pass. It sets the origin's Format, and hands a table to [table.Scan.Read].
	Read func(*table.Scan) error
}
