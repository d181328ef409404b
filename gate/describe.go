package gate

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"fmt"
	"io"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
)

// An Input describes one thing that a run read.
type Input struct {
	Name string `json:"name"`
	// Kind is "set", "reference", "words", "documents", "corpus", "queries" or "reference queries".
	Kind string `json:"kind"`
	// Rows counts the vectors, words or documents, and Sampled those that were drawn, if not all were.
	Rows    int    `json:"rows"`
	Sampled int    `json:"sampled,omitempty"`
	Dims    int    `json:"dims,omitempty"`
	DType   string `json:"dtype,omitempty"`
	// IDs and Texts say that the rows have them.
	IDs   bool `json:"ids,omitempty"`
	Texts bool `json:"texts,omitempty"`
	// Classes is the number of classes, and Largest the sizes of the largest few.
	Classes int     `json:"classes,omitempty"`
	Largest []Class `json:"largest,omitempty"`
	// GroupSize is the mean number of rows in the groups that were given, or 0 if none was. Older records lack it.
	GroupSize *float64 `json:"group_size,omitempty"`
	// Fingerprint is a hash of the values. It tells inputs apart, and is no signature.
	Fingerprint string `json:"fingerprint,omitempty"`
}

// A Class is a label and the number of rows that carry it.
type Class struct {
	Name string `json:"name"`
	Rows int    `json:"rows"`
}

func describe(s checks.Settings, inputs []checks.Input, streamed []checks.Streamed) []Input {
	list := []Input{}
	for _, in := range inputs {
		if in.Control {
			continue
		}
		if in.Set != nil {
			list = append(list, describeSet("set", in.Set, s.Sample))
		}
		if in.Reference != nil {
			list = append(list, describeSet("reference", in.Reference, s.Sample))
		}
		if in.Words != nil {
			list = append(list, describeWords(in.Words)...)
		}
	}
	for _, s := range streamed {
		list = append(list, Input{Name: s.Name, Kind: s.Kind, Rows: s.Rows, Dims: s.Dims, DType: s.DType, Fingerprint: s.Fingerprint})
	}
	return list
}

func describeSet(kind string, s *generators.Set, sample int) Input {
	in := Input{Name: s.Name, Kind: kind, IDs: s.IDs != nil, Texts: s.Texts != nil}
	sizes := map[string]int{}
	for _, label := range s.Labels {
		sizes[label]++
	}
	if c := s.Summary; c != nil {
		in.Rows, in.Dims, in.DType, in.Fingerprint, sizes = c.Rows, c.Dims, c.DType, c.Fingerprint, c.Labels
		in.GroupSize = new(groupSizeIn(c.Sketches))
	} else if s.X != nil {
		in.Rows, in.Dims = s.X.Dims()
		in.Fingerprint = fingerprint(s.X)
		in.GroupSize = new(sampleGroups(slices.Values(s.Groups)).meanSize())
	}
	if sample = cmp.Or(sample, checks.DefaultRows); kind == "set" && in.Rows > sample {
		in.Sampled = sample
	}
	return withClasses(in, sizes)
}

func withClasses(in Input, sizes map[string]int) Input {
	classes := BySize(sizes)
	in.Classes, in.Largest = len(classes), classes[:min(len(classes), 4)]
	return in
}

func describeWords(w *checks.Words) []Input {
	list := []Input{{Name: fmt.Sprintf("rademacher:%d", w.Rademacher), Kind: "words", Dims: w.Rademacher}}
	if t := w.Table; t != nil && t.Vectors != nil {
		list[0].Name, list[0].Fingerprint = t.Name, fingerprint(t.Vectors)
		list[0].Rows, list[0].Dims = t.Vectors.Dims()
	}
	if len(w.Documents) == 0 {
		return list
	}
	h, sizes := sha256.New(), map[string]int{}
	for _, d := range w.Documents {
		sizes[d.Label]++
		_, _ = io.WriteString(h, d.Label+"\t"+d.Text+"\n") // A hash never fails.
	}
	return append(list, withClasses(Input{
		Name: w.Corpus, Kind: "documents", Rows: len(w.Documents), Fingerprint: hex.EncodeToString(h.Sum(nil)[:8]),
	}, sizes))
}

// fingerprint hashes the entries that are not zero, so that a sparse matrix
// costs no more than it holds.
func fingerprint(x mat.Matrix) string {
	h := sha256.New()
	var buf []byte
	add := func(_, j int, v float64) {
		if v != 0 {
			buf = binary.LittleEndian.AppendUint64(binary.AppendUvarint(buf, uint64(j+1)), math.Float64bits(v))
		}
	}
	n, p := x.Dims()
	for i := range n {
		buf = append(buf[:0], 0)
		if sparse, ok := x.(mat.RowNonZeroDoer); ok {
			sparse.DoRowNonZero(i, add)
		} else {
			for j := range p {
				add(i, j, x.At(i, j))
			}
		}
		h.Write(buf)
	}
	return hex.EncodeToString(h.Sum(nil)[:8])
}

// BySize returns the classes, the largest first. Rows with no label form none.
func BySize(sizes map[string]int) []Class {
	var classes []Class
	for _, name := range slices.Sorted(maps.Keys(sizes)) {
		if name != "" {
			classes = append(classes, Class{Name: name, Rows: sizes[name]})
		}
	}
	slices.SortStableFunc(classes, func(a, b Class) int { return cmp.Compare(b.Rows, a.Rows) })
	return classes
}
