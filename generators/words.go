package generators

import "gonum.org/v1/gonum/mat"

// A WordTable gives words their vectors.
type WordTable struct {
	// Name is shown as the subject of results.
	Name string
	// Words are in the table's own order, which is usually by falling frequency.
	Words []string
	// Vectors has a row for each word.
	Vectors *mat.Dense
}

// A Document is a text and, if the corpus has classes, its label.
type Document struct {
	Label, Text string
}
