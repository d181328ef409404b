package sample

import (
	_ "embed"
	"fmt"
	"maps"
	"math"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/dataset/npy"
)

//go:embed CREDITS.md
var credits []byte

// Files returns the sample as the files that the manual's commands name:
//
//   - vectors.npy, ids.txt, labels.txt and texts.txt are the documents' vectors, ids, classes and words;
//   - broken.npy is vectors.npy as a job writes it that skips five texts at row 1,000, but not their ids;
//   - int8.npy is vectors.npy rounded to 8 bits;
//   - queries.npy and query-ids.txt have 200 single words, and in qrels.txt a document is relevant to each word in it;
//   - other-queries.npy has their dimensions in reverse, and small.npy and small-queries.npy only the first 32;
//   - run.txt is what an engine returns that searches the first 90 dimensions;
//   - glove.txt and corpus.txt are the word vectors and the documents;
//   - CREDITS.md has the licences that go with them.
func (s *Sample) Files() map[string][]byte {
	var ids, labels, texts, table []byte
	for i, label := range s.GloVe.Labels {
		ids, labels = fmt.Appendf(ids, "doc-%d\n", i), fmt.Appendln(labels, label)
		texts = fmt.Appendln(texts, s.Documents[i].Text)
	}
	for i, word := range s.Table.Words {
		table = append(table, word...)
		for _, v := range s.Table.Vectors.RawRowView(i) {
			table = fmt.Appendf(table, " %g", float32(v))
		}
		table = append(table, '\n')
	}
	x := s.GloVe.X
	rows, _ := x.Dims()
	var broken, rounded mat.Dense
	broken.Apply(func(i, j int, v float64) float64 {
		const from, skipped = 1000, 5
		if i < from {
			return v
		}
		return x.At(from+(i-from+skipped)%(rows-from), j)
	}, x)
	step := max(mat.Max(x), -mat.Min(x)) / math.MaxInt8
	rounded.Apply(func(_, _ int, v float64) float64 { return step * math.Round(v/step) }, x)
	files := map[string][]byte{
		"vectors.npy": npy.Matrix(x), "ids.txt": ids, "labels.txt": labels, "texts.txt": texts,
		"broken.npy": npy.Matrix(&broken), "int8.npy": npy.Matrix(&rounded),
		"glove.txt": table, "corpus.txt": []byte(documents), "CREDITS.md": credits,
	}
	maps.Copy(files, s.searchFiles())
	return files
}
