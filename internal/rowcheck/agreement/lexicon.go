package agreement

import (
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/linalg/f32"
)

// A lexicon is the fitted map: a vector for each term, whose sum over a text is its prediction.
type lexicon struct {
	index map[uint64]int32
	// vectors holds them negated, for the kernel that subtracts.
	vectors f32.Matrix
	// mass holds each term's squared idf, and unknownMass is that of a term which is not listed.
	mass        []float64
	unknownMass float64
}

// newLexicon returns BᵀHZ, for the terms that have holders.
func newLexicon(b *bags, dual *mat.Dense, holders []int) lexicon {
	n, k := dual.Dims()
	l := lexicon{index: map[uint64]int32{}, vectors: f32.New(len(b.hashes), k), unknownMass: idfOf(1, n) * idfOf(1, n)}
	sum := make([]float64, k)
	for t, hash := range b.hashes {
		if holders[t] == 0 {
			continue
		}
		clear(sum)
		for _, i := range b.texts[t] {
			linalg.Axpy(b.scale[i], dual.RawRowView(i), sum)
		}
		mass := b.idf[t] * b.idf[t]
		f32.Narrow(l.vectors.Row(len(l.mass)), sum, -mass)
		l.index[hash], l.mass = int32(len(l.mass)), append(l.mass, mass)
	}
	return l
}

// A reader looks up one text after another. It serves one goroutine.
type reader struct {
	*lexicon
	splitter
	// known lists the text's terms that the lexicon has, once each, and seen marks them.
	known []int32
	seen  []bool
	sum   []float32
}

func (l *lexicon) reader() *reader {
	return &reader{lexicon: l, seen: make([]bool, len(l.mass)), sum: make([]float32, l.vectors.Stride)}
}

// read looks up a text, and returns its coverage: the share of its squared norm that lies in known terms.
func (r *reader) read(text string) float64 {
	for _, t := range r.known {
		r.seen[t] = false
	}
	r.known = r.known[:0]
	var known, unknown float64
	for _, hash := range r.split(text) {
		switch t, ok := r.index[hash]; {
		case !ok:
			unknown += r.unknownMass
		case !r.seen[t]:
			r.seen[t], r.known = true, append(r.known, t)
			known += r.mass[t]
		}
	}
	if known == 0 {
		return 0
	}
	return known / (known + unknown)
}

// predict returns the first k coordinates of the prediction from some known terms. They are valid until the next call.
func (r *reader) predict(known []int32, k int) []float32 {
	sum := r.sum[:(k+f32.Lanes-1)/f32.Lanes*f32.Lanes] // the kernel is fastest on whole panels
	clear(sum)
	for _, t := range known {
		f32.Subtract(sum, sum, r.vectors.Data[int(t)*r.vectors.Stride:])
	}
	return sum[:k]
}
