package kernel

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

// Squared distances are binned by their leading bits, which gives a logarithmic
// grid at the cost of a shift. With a mean near 2, the grid spans 2⁻¹⁰ to 2⁶
// in steps under 0.05%; the end bins take what lies outside.
const (
	binShift = 52 - 11
	firstBin = (1023 - 10) << 11
	// Bins is the length of a Law.
	Bins = 16 << 11
)

// Bin returns the bin of a squared distance.
func Bin(t float64) int {
	return min(max(int(math.Float64bits(t)>>binShift)-firstBin, 0), Bins-1)
}

// Edge returns the squared distance at which a bin ends.
func Edge(bin int) float64 {
	return math.Float64frombits(uint64(bin+1+firstBin) << binShift)
}

// A Law is the distribution function of pairwise distances: entry b is the
// share of pairs that fall in bin b or below.
type Law []float32

// NewLaw returns the law of the squared distances in t, whose mean should be near 2.
func NewLaw(t *mat.Dense) Law {
	n, _ := t.Dims()
	counts := make([]uint32, Bins)
	for i := range n {
		for _, v := range t.RawRowView(i)[:i] {
			counts[Bin(v)]++
		}
	}
	law, below, pairs := make(Law, Bins), 0.0, float64(n)*float64(n-1)/2
	for b, c := range counts {
		below += float64(c)
		law[b] = float32(below / pairs)
	}
	return law
}

// At returns the share of pairs whose squared distance is at most t, interpolating within a bin.
func (l Law) At(t float64) float64 {
	b := Bin(t)
	if b == 0 {
		return float64(l[0])
	}
	part := min(1, (t-Edge(b-1))/(Edge(b)-Edge(b-1)))
	return float64(l[b-1]) + part*float64(l[b]-l[b-1])
}

// KS returns the Kolmogorov–Smirnov distance between two laws.
func (l Law) KS(other Law) float64 {
	var worst float32
	for b, f := range l {
		worst = max(worst, f-other[b], other[b]-f)
	}
	return float64(worst)
}

// A Deviation is the pair of rows whose squared distance is furthest from τ.
type Deviation struct {
	Size float64
	I, J int
}

// LargestDeviation returns the left side of the paper's Equation 1, max |t − τ| over pairs.
func LargestDeviation(t *mat.Dense, tau float64) Deviation {
	var worst Deviation
	n, _ := t.Dims()
	for i := range n {
		row := t.RawRowView(i)[:i]
		if size := linalg.Farthest(row, tau); size > worst.Size {
			worst = Deviation{size, slices.IndexFunc(row, func(v float64) bool { return math.Abs(v-tau) == size }), i}
		}
	}
	return worst
}
