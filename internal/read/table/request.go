package table

import (
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/dtype"
)

// A Goal is what a table is read for.
type Goal int

// The goals. The last two need no vectors.
const (
	Vectors   Goal = iota
	Words          // vectors, each with its word as its text
	Tags           // one tag a row, of the request's Role
	Documents      // a text, and perhaps a label
)

// NeedsVectors reports whether the goal is Vectors or Words.
func (g Goal) NeedsVectors() bool { return g <= Words }

// A Role is one of the tags that a row may have.
type Role int

// The roles, and their count.
const (
	Label Role = iota
	ID
	Group
	Content // the text that was embedded
	Roles
)

// Noun is "label", "id", "group" or "text".
func (r Role) Noun() string { return [Roles]string{"label", "id", "group", "text"}[r] }

// In returns the place of the tag in a row.
func (r Role) In(row *generators.Row) *string {
	return [Roles]*string{&row.Label, &row.ID, &row.Group, &row.Text}[r]
}

// A Company is what the tags of a column are.
type Company int

// The companies, from the widest.
const (
	Names Company = iota
	Numbers
	WholeNumbers
)

// CompanyOf returns the narrowest company of a cell. A gap fits any.
func CompanyOf(text string) Company {
	switch v, ok := cell.Number(text); {
	case cell.IsMissing(text), ok && cell.IsWhole(v):
		return WholeNumbers
	case ok:
		return Numbers
	}
	return Names
}

// Spell makes a tag of a cell's text. Among numbers NA is a gap, and among whole numbers the id 7.0 is 7;
// elsewhere they are names, such as a language's code and a version. An id is never a gap, and a text stays as it is.
func (r Role) Spell(text string, among Company) string {
	switch {
	case r == ID && among == WholeNumbers:
		return cell.ID(text)
	case r == ID, r == Content:
		return text
	}
	if text = cell.Label(text); among != Names && (cell.IsMissing(text) || text == "nan") {
		return ""
	}
	return text
}

// An Ask is a column that a flag names. OrFile marks a flag that could have named a file,
// and Optional a column that the table need not have.
type Ask struct {
	Flag, Name       string
	OrFile, Optional bool
}

// A Request says what to take from a table.
type Request struct {
	Goal Goal
	// Column holds the vectors, the documents or, for the goal Tags, the tags of Role.
	Column Ask
	Role   Role
	// Tags names the table's own column for each role, and NoDimension one more that is not a dimension.
	Tags        [Roles]Ask
	NoDimension string
	// Positional says that files of tags are matched to the rows by position.
	Positional bool
	// Partition holds the columns that are in the names of the file's folders.
	Partition map[string]string

	// DType, Dims and UnpackBits are the flags of those names. Paired says that
	// DType and Dims are shared with a reference, and so may not be meant for this table.
	DType              string
	Dims               int
	UnpackBits, Paired bool

	// Want, if set, says whether the vector of a word is worth decoding.
	Want func(row int, word string) bool
}

// SeeksTexts reports whether the table is a file of texts.
func (r Request) SeeksTexts() bool { return r.Goal == Tags && r.Role == Content }

// Quote quotes a row for a message, unless it may hold a text, which no message shows.
func (r Request) Quote(row string) string {
	if r.SeeksTexts() || r.Tags[Content].Name != "" {
		return "(not shown)"
	}
	return cell.Quote(row)
}

// RawType returns the type of raw bytes, which is zero if the flags do not give it.
func (r Request) RawType() (dtype.Type, error) {
	switch {
	case r.DType != "":
		return dtype.Parse(r.DType)
	case r.UnpackBits:
		return dtype.Named("uint8"), nil
	}
	return dtype.Type{}, nil
}
