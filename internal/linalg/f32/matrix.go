// Package f32 is the linear algebra of a search: rows of float32 values, of 16-bit integers,
// of bytes or of bits stream past queries that are packed once. It has kernels for AVX-512,
// AVX2 and any other processor.
//
// Nothing here starts a goroutine. What is computed for a row depends on that
// row alone, never on its place in a matrix.
package f32

//go:generate go run -C ../asm . -f32 -out ../f32/kernels_amd64.s -stubs ../f32/kernels_amd64.go -pkg f32

const (
	// Lanes is how many vectors a panel holds.
	Lanes = 32
	// TileRows is how many rows a product takes at a time.
	TileRows = 12
)

// A Matrix holds rows of float32 values, with room after them for whole tiles and whole panels.
type Matrix struct {
	Rows, Cols, Stride int
	Data               []float32
}

// New returns a matrix of zeros. Rows may later be lowered, and raised again.
func New(rows, cols int) Matrix {
	stride := roundUp(cols, Lanes)
	if stride%512 == 0 {
		stride += Lanes // or the rows of a tile would share two sets of the cache
	}
	return Matrix{rows, cols, stride, make([]float32, roundUp(rows, TileRows)*stride)}
}

// FromRows returns a matrix with a copy of the rows, of which there is at least one.
func FromRows(rows [][]float32) Matrix {
	m := New(len(rows), len(rows[0]))
	for i, row := range rows {
		copy(m.Row(i), row)
	}
	return m
}

// Row returns row i, in place.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }

// Mean returns the mean of the rows.
func (m Matrix) Mean() []float32 {
	sum, mean := make([]float64, m.Cols), make([]float32, m.Cols)
	for i := range m.Rows {
		for k, x := range m.Row(i) {
			sum[k] += float64(x)
		}
	}
	Narrow(mean, sum, 1/float64(max(m.Rows, 1)))
	return mean
}

// Bits holds rows of bits, in 32-bit words.
type Bits struct {
	Rows, Words int
	Data        []uint32
}

// NewBits returns rows of cols clear bits. Cols is under 65,504.
func NewBits(rows, cols int) Bits {
	words := roundUp(cols, 32) / 32
	return Bits{rows, words, make([]uint32, rows*words)}
}

// Row returns row i, in place.
func (b Bits) Row(i int) []uint32 { return b.Data[i*b.Words:][:b.Words] }

func roundUp(n, step int) int { return (n + step - 1) / step * step }
