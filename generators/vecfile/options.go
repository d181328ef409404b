package vecfile

import "io"

// Options say how to read. The zero value suits most files.
type Options struct {
	// Format is one of [Formats]. By default it is told from the content.
	Format string
	// Column names the column, key, member or tensor that holds the vectors, or
	// the text of documents. The columns of a wide table are given as a pattern,
	// "emb_*", or as a range, "first:last".
	Column string
	// ReferenceColumn is Column for the reference of [OpenPair].
	ReferenceColumn string
	// Labels holds the name of a column or member, or the path of one labels file
	// for the whole input, or of one for each shard. A path may end in ":COLUMN".
	Labels []string
	// LabelColumn names the column or member of a labels file.
	LabelColumn string
	// UnpackBits turns each byte into eight dimensions of ±1, highest bit first.
	UnpackBits bool

	// Seed and Sample (default 2,000 rows) fix the sample. Classes are sure of a
	// tenth of it each.
	Seed    uint64
	Sample  int
	Classes []string

	// Stdin is read for the path "-".
	Stdin io.Reader
	// Progress, if set, is told how many megabytes have been read. It may be
	// called from several goroutines.
	Progress func(task string, done, total int)

	// IDs and Groups are given as Labels is, and fill the ID and Group of each row.
	// The column "id" also stands for the words of a word table and the keys of a
	// JSON object. ReferenceIDs is IDs for the reference of [OpenPair].
	IDs, ReferenceIDs, Groups []string
	// DType is the type of raw bytes, such as "float16". Without it they are read
	// only if they are plainly float32.
	DType string
	// Dims is the width of vectors whose file does not state it, as bare binary does not.
	Dims int

	// Texts is given as Labels is, and fills the Text of each row. A file has a text on each line,
	// which may be empty, unless its extension or a ":COLUMN" shows it to be a table. Texts are
	// streamed, and no message shows one. ReferenceTexts is Texts for the reference of [OpenPair].
	Texts, ReferenceTexts []string
}
