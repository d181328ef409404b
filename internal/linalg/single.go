package linalg

import (
	"sync"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg/f32"
)

// SingleShare is the least share of a row's squared norm that must lie outside the
// span of those before it, for Gram–Schmidt in float32 to lose at most a digit.
const SingleShare = 0.1

// singleRange bounds the squared norms whose terms neither overflow nor vanish in float32.
const singleRange = 0x1p60

// OrthonormalizeSingle is [GramSchmidt.Orthonormalize] to float32's precision, in
// under half the time. Rows that float32 would not serve are worked in float64.
func (g *GramSchmidt) OrthonormalizeSingle(a *mat.Dense) error {
	g.single.load(a)
	if !g.single.factor() {
		return g.Orthonormalize(a)
	}
	g.single.solve(a)
	return nil
}

// A singleFactor is the Cholesky factor L of some rows' Gram matrix G, in float32.
// One step of forward substitution on a panel of columns gives both Lᵀ = L⁻¹G and Q = L⁻¹a.
type singleFactor struct {
	rows f32.Matrix
	gram []f32.Panel // G on and above the diagonal, and then Lᵀ
	// A step takes a tile of rows. For it, eliminate has −L left of the diagonal
	// block and I in the block's place, and divide has the block's inverse.
	eliminate, divide f32.Matrix
}

func (s *singleFactor) load(a *mat.Dense) {
	r, m := a.Dims()
	if r > s.divide.Rows || m > s.rows.Stride {
		most := max(r, s.divide.Rows)
		s.rows, s.eliminate, s.divide = f32.New(most, max(m, s.rows.Stride)), f32.New(most, most), f32.New(most, f32.TileRows)
		s.gram = f32.Pack(f32.New(most, most+f32.TileRows))
	}
	s.rows.Rows, s.rows.Cols = r, m
	for i := range r {
		f32.Narrow(s.rows.Row(i), a.RawRowView(i), 1)
	}
}

// part returns the first cols columns of m, in the rows from first to end.
func part(m f32.Matrix, first, end, cols int) f32.Matrix {
	return f32.Matrix{Rows: end - first, Cols: cols, Stride: m.Stride, Data: m.Data[first*m.Stride:]}
}

func (s *singleFactor) at(i, j int) *float32 { return &s.gram[j/f32.Lanes][i*f32.Lanes+j%f32.Lanes] }

// factor reports whether each row has [SingleShare] outside the span of those before it.
func (s *singleFactor) factor() bool {
	r, m := s.rows.Rows, s.rows.Cols
	eachPanel(r, m, r*r*m/2, func(first, end int, panel f32.Panel) {
		fillPanel(panel, part(s.rows, first, end, m))
		above := min(r, (end+f32.TileRows-1)/f32.TileRows*f32.TileRows)
		panel.Mul(s.gram[first/f32.Lanes], f32.Lanes, part(s.rows, 0, above, m))
	})
	squares := make([]float64, r)
	for i := range squares { // a sum of squares gathers the most rounding, so it is taken in float64
		squares[i] = f32.Dot(s.rows.Row(i), s.rows.Row(i))
		if *s.at(i, i) = float32(squares[i]); !(squares[i] > 1/singleRange && squares[i] < singleRange) {
			return false
		}
	}
	tile := make(f32.Panel, f32.TileRows*f32.Lanes)
	for first := 0; first < r; first += f32.TileRows {
		end := min(r, first+f32.TileRows)
		if !s.prepareStep(first, end, squares) {
			return false
		}
		for _, panel := range s.gram[first/f32.Lanes : (r+f32.Lanes-1)/f32.Lanes] {
			s.step(panel, first, end, tile)
		}
	}
	return true
}

// prepareStep fills the rows of eliminate and divide from first to end.
func (s *singleFactor) prepareStep(first, end int, squares []float64) bool {
	size := end - first
	block := dense(make([]float64, size*size), size, size, size)
	eliminate, divide := part(s.eliminate, first, end, end), part(s.divide, first, end, size)
	for i := range size {
		row, column := eliminate.Row(i), s.gram[(first+i)/f32.Lanes][(first+i)%f32.Lanes:]
		for k := range first {
			row[k] = -column[k*f32.Lanes]
		}
		clear(row[first:])
		row[first+i] = 1
		for j := range i + 1 {
			*block.at(i, j) = float64(*s.at(first+j, first+i)) - f32.Dot(row[:first], eliminate.Row(j))
		}
	}
	if !cholesky(block) {
		return false
	}
	invertLower(block)
	for i := range size {
		if inverse := *block.at(i, i); !(inverse*inverse*squares[first+i] < 1/SingleShare) {
			return false
		}
		f32.Narrow(divide.Row(i), block.row(i), 1)
	}
	return true
}

// step solves for a panel's rows from first to end, when those before them are solved.
func (s *singleFactor) step(panel f32.Panel, first, end int, tile f32.Panel) {
	panel.Mul(tile, f32.Lanes, part(s.eliminate, first, end, end))
	tile.Mul(panel[first*f32.Lanes:], f32.Lanes, part(s.divide, first, end, end-first))
}

// solve does dst = L⁻¹·rows.
func (s *singleFactor) solve(dst *mat.Dense) {
	r, m := dst.Dims()
	eachPanel(m, r+2*f32.TileRows, r*r*m/2, func(from, to int, panel f32.Panel) {
		for i := range r {
			copy(panel[i*f32.Lanes:], s.rows.Row(i)[from:to])
		}
		for first := 0; first < r; first += f32.TileRows {
			s.step(panel, first, min(r, first+f32.TileRows), panel[(r+f32.TileRows)*f32.Lanes:])
		}
		for i := range r {
			copy(s.rows.Row(i)[from:to], panel[i*f32.Lanes:])
		}
	})
	for i := range r {
		widen(dst.RawRowView(i), s.rows.Row(i))
	}
}

var panelBuffers = sync.Pool{New: func() any { return new(f32.Panel) }}

// eachPanel splits count lanes into panels, the last first, and lends do the memory of one of some depth.
func eachPanel(count, depth, work int, do func(first, end int, panel f32.Panel)) {
	panels := (count + f32.Lanes - 1) / f32.Lanes
	spread(panels, work, func(piece int) {
		buffer, _ := panelBuffers.Get().(*f32.Panel)
		defer panelBuffers.Put(buffer)
		if len(*buffer) < depth*f32.Lanes {
			*buffer = make(f32.Panel, depth*f32.Lanes)
		}
		first := (panels - 1 - piece) * f32.Lanes
		do(first, min(count, first+f32.Lanes), *buffer)
	})
}
