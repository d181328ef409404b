package generators

import "context"

// A Source yields the rows of a set. Files, stores and matrices are all read
// through it, and so can a source of your own.
type Source interface {
	// Scan calls yield with each row, in order and from one goroutine, and stops
	// with the first error that yield returns. Each call starts from the first row.
	Scan(ctx context.Context, yield func(*Row) error) (Origin, error)
}

// A Row is one record of a [Source]. Its memory is the source's, and may be
// used again once yield has returned.
type Row struct {
	// Values is the vector. It is empty, and Dims is 0, in a record that has none.
	Values []float64
	// A sparse row has its width in Dims, and in Index the column of each value,
	// strictly rising. A dense row leaves both zero.
	Index []int
	Dims  int
	// ID names the row from one run to the next, Label is its class, and Group
	// joins it to rows made from the same document. Each is "" if there is none.
	ID, Label, Group string
	// Text is what was embedded, or a hash of it. It is "" if there is none.
	Text string
}

// An Origin says where the rows of a [Source] came from, and how they were read.
// Every field is optional.
type Origin struct {
	// Name is shown as the subject of results.
	Name string
	// Files lists the shards in order.
	Files []File
	// Format is a name for --input-format, and DType the stored type, such as "float16".
	Format, DType string
	// Column names the column, key, member or tensor that was taken, if there
	// was a choice, and Skipped lists those that were not.
	Column  string
	Skipped []string
	// Dimensions holds the columns' names, in a table that has a named column for each dimension.
	Dimensions []string
	// Labels names the column or file that the labels were asked for from.
	Labels string
	// Metric is "cosine", "dot" or "l2", if the rows are from a store that has one, and Index the kind of its index, such as "HNSW32,Flat".
	Metric, Index string
	Warnings      []string
}

// A File is one shard, and how many records it holds.
type File struct {
	Name string
	Rows int
}
