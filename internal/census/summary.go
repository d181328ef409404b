// Package census takes stock of a set's rows in one pass, and samples them.
package census

// A Summary is what one pass learned about all the rows of an input.
type Summary struct {
	Rows, Dims int
}
