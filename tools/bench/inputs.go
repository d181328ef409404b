package main

import (
	"fmt"
	"io"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go"
	"gonum.org/v1/gonum/floats"

	"example.com/embedverify/internal/dataset/npy"
	"example.com/embedverify/internal/stats/seed"
)

// A shape is the two numbers in an input's name, such as 2000x768.npy. A list or a line has only the first.
type shape struct {
	rows, dims int
	// written rows are the embeddings of [wordsOf].
	unit, written bool
}

// writerOf returns the way to write the input of that name, or nil if it names none.
func writerOf(name string) func(io.Writer) error {
	size, kind, _ := strings.Cut(name, ".")
	rows, dims, _ := strings.Cut(size, "x")
	var s shape
	s.rows, _ = strconv.Atoi(rows)
	s.dims, _ = strconv.Atoi(dims)
	kind, s.unit = strings.CutPrefix(kind, "unit.")
	kind, s.written = strings.CutPrefix(kind, "written.")
	return map[string]func(io.Writer) error{
		"npy": s.writeNPY, "parquet": s.writeParquet, "vec": s.writeWordTable, "docs": s.writeDocuments,
		"csv": s.line("1", ",0.1234", ""), "jsonl": s.line(`{"embedding":[1`, ",0.1234", "]}"), "txt": s.line("word", " 0.1234", ""),
		"labels": s.list(func(i int) string { return strconv.Itoa(i % 2) }),
		"texts":  s.list(textOf),
		"ids":    s.list(func(i int) string { return "item-" + strconv.Itoa(i) }),
	}[kind]
}

// vectors yields Gaussian rows of two classes in turn, rounded to float32, in one
// reused slice. Their variances fall off as those of embeddings do.
func (s shape) vectors() iter.Seq2[int, []float64] {
	if s.written {
		return s.embeddings
	}
	return func(yield func(int, []float64) bool) {
		rng, deviations := seed.Rand(1, "bench", s.rows), make([]float64, s.dims)
		for j := range deviations {
			deviations[j] = math.Pow(float64(j+1), -0.3)
		}
		row := make([]float64, s.dims)
		for i := range s.rows {
			for j, deviation := range deviations {
				row[j] = deviation * (rng.NormFloat64() + 3*float64(i%2)/math.Sqrt(float64(s.dims)))
			}
			if s.unit {
				floats.Scale(1/floats.Norm(row, 2), row)
			}
			for j, v := range row {
				row[j] = float64(float32(v))
			}
			if !yield(i, row) {
				return
			}
		}
	}
}

const vocabulary, textWords = 1000, 16

// wordsOf returns the words of a row's text.
func wordsOf(row int) (words [textWords]int) {
	rng := rand.New(rand.NewPCG(1, uint64(row)))
	for k := range words {
		words[k] = rng.IntN(vocabulary)
	}
	return words
}

func textOf(row int) (text string) {
	for _, w := range wordsOf(row) {
		text += fmt.Sprintf("w%c%c%c ", 'a'+w%26, 'a'+w/26%26, 'a'+w/26/26)
	}
	return text
}

// embeddings yields the sum of the vectors of each row's words.
func (s shape) embeddings(yield func(int, []float64) bool) {
	var table [][]float64
	for _, word := range (shape{rows: vocabulary, dims: s.dims}).vectors() {
		table = append(table, slices.Clone(word))
	}
	row := make([]float64, s.dims)
	for i := range s.rows {
		clear(row)
		for _, w := range wordsOf(i) {
			floats.Add(row, table[w])
		}
		if !yield(i, row) {
			return
		}
	}
}

func (s shape) list(entry func(int) string) func(io.Writer) error {
	return func(w io.Writer) error {
		for i := range s.rows {
			if _, err := fmt.Fprintln(w, entry(i)); err != nil {
				return err
			}
		}
		return nil
	}
}

// line writes a file of one line, with an entry many times over.
func (s shape) line(start, entry, end string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, start)
		for i := 0; i < s.rows && err == nil; i++ {
			_, err = io.WriteString(w, entry)
		}
		if err == nil {
			_, err = fmt.Fprintln(w, end)
		}
		return err
	}
}

// writeDocuments writes labelled sentences of 5 to 34 words, drawn by Zipf's law from a table of dims words.
func (s shape) writeDocuments(w io.Writer) error {
	rng := seed.Rand(1, "bench/documents")
	zipf := rand.NewZipf(rng, 1.1, 3, uint64(s.dims-1))
	return s.list(func(i int) string {
		line := fmt.Appendf(nil, "%d\t", i%2)
		for range 5 + rng.IntN(30) {
			line = fmt.Appendf(line, "word%d ", zipf.Uint64())
		}
		return string(line)
	})(w)
}

// writeWordTable writes word2vec's text format, with five decimals as in GloVe's tables.
func (s shape) writeWordTable(w io.Writer) error {
	line := fmt.Appendln(nil, s.rows, s.dims)
	for i, row := range s.vectors() {
		line = fmt.Appendf(line, "word%d", i)
		for _, v := range row {
			line = strconv.AppendFloat(append(line, ' '), v, 'f', 5, 32)
		}
		if _, err := w.Write(append(line, '\n')); err != nil {
			return err
		}
		line = line[:0]
	}
	return nil
}

func (s shape) writeNPY(w io.Writer) error {
	pending := npy.Header(s.rows, s.dims)
	for _, row := range s.vectors() {
		pending = npy.Append(pending, row)
		if _, err := w.Write(pending); err != nil {
			return err
		}
		pending = pending[:0]
	}
	return nil
}

func (s shape) writeParquet(w io.Writer) error {
	type record struct {
		Embedding []float32 `parquet:"embedding,list"`
	}
	out := parquet.NewGenericWriter[record](w, parquet.Compression(&parquet.Snappy), parquet.MaxRowsPerRowGroup(10_000))
	narrow := make([]float32, s.dims)
	for _, row := range s.vectors() {
		for j, v := range row {
			narrow[j] = float32(v)
		}
		if _, err := out.Write([]record{{narrow}}); err != nil {
			return err
		}
	}
	return out.Close()
}
