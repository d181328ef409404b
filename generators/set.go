package generators

import (
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/dataset/summary"
)

// A Set is a collection of vectors, one a row, with or without class labels.
// The checks never change it.
type Set struct {
	// Name is shown as the subject of results.
	Name string
	// X holds the rows. A matrix that implements [mat.RowNonZeroDoer] is
	// treated as sparse, and is never made dense at its full width.
	X mat.Matrix
	// Labels is nil, or holds each row's class; "" marks a row without one.
	Labels []string
	// IDs is nil, or holds a different name for each row. With ids, a set is
	// matched with its reference or baseline row by row, in any order.
	IDs []string
	// Groups is nil, or joins the rows that were made from one document; "" marks a row on its own.
	Groups []string
	// Texts is nil, or holds the text that each row embeds, or a hash of it. No report holds them.
	Texts []string
	// Whole is set by the file readers, whose X is a sample, if the input can be read again. It yields every row.
	Whole Source
	// Summary is set by the file readers, whose X is a sample of the input: it
	// counts what was seen in all the rows. Leave it nil for a matrix of your own.
	// Its type is internal, and may change from one release to the next.
	Summary *summary.Summary
}

// Row returns the number, in the whole input, of a row of X. It is i unless X is a sample.
func (s *Set) Row(i int) int {
	if s.Summary == nil {
		return i
	}
	return s.Summary.Index[i]
}
