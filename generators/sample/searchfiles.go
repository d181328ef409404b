package sample

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/dataset/npy"
)

// searchFiles returns those of [Sample.Files] that are about the queries.
func (s *Sample) searchFiles() map[string][]byte {
	const first, count, smallDims, runDims, depth = 1000, 200, 32, 90, 10
	x := mat.DenseCopyOf(s.GloVe.X)
	rows, dims := x.Dims()
	queries := s.Table.Vectors.Slice(first, first+count, 0, dims)
	var reversed mat.Dense
	reversed.Apply(func(i, j int, _ float64) float64 { return queries.At(i, dims-1-j) }, queries)

	var ids, qrels, run []byte
	for q, word := range s.Table.Words[first:][:count] {
		ids = fmt.Appendln(ids, word)
		query, cosines, order := s.Table.Vectors.RawRowView(first + q)[:runDims], make([]float64, rows), make([]int, rows)
		for i, d := range s.Documents {
			if strings.Contains(" "+d.Text+" ", " "+word+" ") {
				qrels = fmt.Appendf(qrels, "%s 0 doc-%d 1\n", word, i)
			}
			row := x.RawRowView(i)[:runDims]
			cosines[i], order[i] = floats.Dot(query, row)/(floats.Norm(query, 2)*floats.Norm(row, 2)), i
		}
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(cosines[b], cosines[a]) })
		for rank, i := range order[:depth] {
			run = fmt.Appendf(run, "%s Q0 doc-%d %d %.5f sample\n", word, i, rank+1, cosines[i])
		}
	}
	return map[string][]byte{
		"queries.npy": npy.Matrix(queries), "other-queries.npy": npy.Matrix(&reversed), "query-ids.txt": ids, "qrels.txt": qrels, "run.txt": run,
		"small.npy": npy.Matrix(x.Slice(0, rows, 0, smallDims)), "small-queries.npy": npy.Matrix(s.Table.Vectors.Slice(first, first+count, 0, smallDims)),
	}
}
