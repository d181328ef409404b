package generators

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/sensing/text"
)

// TFIDF returns the sparse tf-idf vectors of the documents, a column for each
// word. A word's weight is its count times 1 + log((1 + N)/(1 + df)), where df
// of the N documents hold it, and each row is then given length 1.
//
// Documents with no word are left out. The set has labels if any document has one.
func TFIDF(documents []Document) (*Set, error) {
	columns := map[string]int{}
	weights, labels := weighTerms(documents, func(word string) (int, bool) {
		if _, ok := columns[word]; !ok {
			columns[word] = len(columns)
		}
		return columns[word], true
	})
	if len(weights) == 0 {
		return nil, errors.New("no document has a word")
	}
	return &Set{Name: "tf-idf", X: termMatrix{weights, len(columns)}, Labels: labels}, nil
}

// DocumentVectors returns the document vectors of Couillet et al.: the sum of
// a document's word vectors, with the weights of [TFIDF]. Words that the table
// lacks are dropped first, and so are the documents that then have none.
func DocumentVectors(table *WordTable, documents []Document) (*Set, error) {
	if table == nil || table.Vectors == nil {
		return nil, errors.New("document vectors need a table of word vectors")
	}
	rows, dims := table.Vectors.Dims()
	if rows != len(table.Words) {
		return nil, fmt.Errorf("%s: %d words, but %d vectors", table.Name, len(table.Words), rows)
	}
	index := make(map[string]int, rows)
	for i, word := range slices.Backward(table.Words) {
		index[word] = i
	}
	weights, labels := weighTerms(documents, func(word string) (int, bool) {
		i, ok := index[word]
		return i, ok
	})
	if len(weights) == 0 {
		return nil, fmt.Errorf("%s: the table has none of the documents' words", table.Name)
	}
	x := mat.NewDense(len(weights), dims, nil)
	for i, terms := range weights {
		for _, t := range terms {
			linalg.Axpy(t.weight, table.Vectors.RawRowView(t.column), x.RawRowView(i))
		}
	}
	return &Set{Name: table.Name + " documents", X: x, Labels: labels}, nil
}

type weightedTerm struct {
	column int
	weight float64
}

// weighTerms returns the tf-idf weights, in column order, of each document that
// has a word with a column.
func weighTerms(documents []Document, column func(word string) (int, bool)) (rows [][]weightedTerm, labels []string) {
	holders := map[int]int{}
	for _, d := range documents {
		var columns []int
		for _, word := range text.Tokens(d.Text) {
			if j, ok := column(word); ok {
				columns = append(columns, j)
			}
		}
		slices.Sort(columns)
		var terms []weightedTerm
		for k, j := range columns {
			if k == 0 || j != columns[k-1] {
				terms = append(terms, weightedTerm{column: j})
				holders[j]++
			}
			terms[len(terms)-1].weight++
		}
		if terms != nil {
			rows, labels = append(rows, terms), append(labels, d.Label)
		}
	}
	for _, terms := range rows {
		var squares float64
		for k, t := range terms {
			terms[k].weight *= 1 + math.Log(float64(1+len(rows))/float64(1+holders[t.column]))
			squares += terms[k].weight * terms[k].weight
		}
		for k := range terms {
			terms[k].weight /= math.Sqrt(squares)
		}
	}
	if !slices.ContainsFunc(labels, func(label string) bool { return label != "" }) {
		labels = nil
	}
	return rows, labels
}

// A termMatrix is a sparse matrix of documents by words.
type termMatrix struct {
	rows    [][]weightedTerm
	columns int
}

func (m termMatrix) Dims() (rows, columns int) { return len(m.rows), m.columns }
func (m termMatrix) T() mat.Matrix             { return mat.Transpose{Matrix: m} }

func (m termMatrix) At(i, j int) float64 {
	k, ok := slices.BinarySearchFunc(m.rows[i], j, func(t weightedTerm, j int) int { return cmp.Compare(t.column, j) })
	if !ok {
		return 0
	}
	return m.rows[i][k].weight
}

func (m termMatrix) DoRowNonZero(i int, do func(i, j int, v float64)) {
	for _, t := range m.rows[i] {
		do(i, t.column, t.weight)
	}
}
