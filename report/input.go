package report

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
	"strings"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/display"
)

func describe(inputs []checks.Input, streamed []checks.Streamed) []Input {
	list := []Input{}
	for _, in := range inputs {
		if in.Control {
			continue
		}
		if in.Set != nil {
			list = append(list, describeSet("set", in.Set))
		}
		if in.Reference != nil {
			list = append(list, describeSet("reference", in.Reference))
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

func describeSet(kind string, s *generators.Set) Input {
	in := Input{Name: s.Name, Kind: kind, IDs: s.IDs != nil}
	sizes := map[string]int{}
	for _, label := range s.Labels {
		sizes[label]++
	}
	if c := s.Census; c != nil {
		in.Rows, in.Dims, in.DType, in.Fingerprint, sizes = c.Rows, c.Dims, c.DType, c.Fingerprint, c.Labels
	} else if s.X != nil {
		in.Rows, in.Dims = s.X.Dims()
		in.Fingerprint = fingerprint(s.X)
	}
	return withClasses(in, sizes)
}

func withClasses(in Input, sizes map[string]int) Input {
	classes := bySize(sizes)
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

// bySize returns the classes, the largest first. Rows with no label form none.
func bySize(sizes map[string]int) []Class {
	var classes []Class
	for _, name := range slices.Sorted(maps.Keys(sizes)) {
		if name != "" {
			classes = append(classes, Class{Name: name, Rows: sizes[name]})
		}
	}
	slices.SortStableFunc(classes, func(a, b Class) int { return cmp.Compare(b.Rows, a.Rows) })
	return classes
}

// facts returns the input's name, shape and classes, safe to show.
func facts(in Input) []string {
	name, shape := in.Name, display.Join(" ", fmt.Sprintf("%s × %d", display.Count(in.Rows), in.Dims), in.DType)
	switch {
	case in.Kind == "reference", strings.HasSuffix(in.Kind, "queries"):
		return texts([]string{in.Kind + " " + name, shape})
	case in.Kind == "documents":
		shape = plural(in.Rows, "document", "documents")
	case in.Kind == "words" && in.Rows == 0:
		shape = ""
	case in.Kind == "words":
		shape = fmt.Sprintf("%s × %d", plural(in.Rows, "word", "words"), in.Dims)
	}
	return texts([]string{name, shape, classesText(in.Classes, in.Largest)})
}

func classesText(total int, largest []Class) string {
	if total == 0 {
		return ""
	}
	var parts []string
	for _, c := range largest {
		parts = append(parts, display.Shorten(display.Text(c.Name), 40)+": "+display.Count(c.Rows))
	}
	if total > len(largest) {
		parts = append(parts, "…")
	}
	return plural(total, "class", "classes") + " (" + strings.Join(parts, ", ") + ")"
}
