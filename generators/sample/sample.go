// Package sample holds the bundled real sample: 1,200 WordNet definitions, half
// of artefacts and half of people, and the GloVe vectors of their words.
//
// CREDITS.md, beside this file, gives the sources and their licences, and says
// how to rebuild the data.
package sample

import (
	_ "embed"
	"encoding/binary"
	"strings"

	"github.com/x448/float16"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/generators"
)

var (
	//go:embed data/documents.tsv
	documents string
	//go:embed data/words.txt
	words string
	//go:embed data/vectors.f16
	vectors []byte
)

// A Sample is one corpus in the forms that the checks take.
type Sample struct {
	// Documents are bags of words: sorted, and without stop words or punctuation.
	// Their labels are "artifact" and "person", as WordNet spells them.
	Documents []generators.Document
	// Table holds the 100-dimensional vector of each word that GloVe has, in
	// GloVe's order, rounded to float16.
	Table *generators.WordTable
	// GloVe holds the documents' tf-idf-weighted word vectors, and TFIDF their
	// sparse tf-idf vectors. Both have a row for each document.
	GloVe, TFIDF *generators.Set
}

// Load returns a new copy of the sample.
func Load() (*Sample, error) {
	s := &Sample{Table: &generators.WordTable{Name: "sample GloVe", Words: strings.Fields(words)}}
	values := make([]float64, len(vectors)/2)
	for i := range values {
		values[i] = float64(float16.Frombits(binary.LittleEndian.Uint16(vectors[2*i:])).Float32())
	}
	s.Table.Vectors = mat.NewDense(len(s.Table.Words), len(values)/len(s.Table.Words), values)
	for line := range strings.Lines(documents) {
		label, bag, _ := strings.Cut(strings.TrimSpace(line), "\t")
		s.Documents = append(s.Documents, generators.Document{Label: label, Text: bag})
	}

	var err error
	if s.GloVe, err = generators.DocumentVectors(s.Table, s.Documents); err != nil {
		return nil, err
	}
	if s.TFIDF, err = generators.TFIDF(s.Documents); err != nil {
		return nil, err
	}
	s.TFIDF.Name = "sample tf-idf"
	return s, nil
}
