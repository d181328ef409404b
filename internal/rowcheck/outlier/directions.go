package outlier

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

// A direction is a row and its norm. It shares the row's memory, as a sample of wide rows may fill half a machine.
type direction struct {
	Row  []float64
	Norm float64
}

func directionsOf(rows [][]float64) []direction {
	all := make([]direction, len(rows))
	for i, row := range rows {
		all[i] = direction{row, floats.Norm(row, 2)}
	}
	return all
}

// rowsOf shares the memory of a dense matrix.
func rowsOf(x mat.Matrix) [][]float64 {
	dense, ok := x.(*mat.Dense)
	if !ok {
		dense = mat.DenseCopyOf(x)
	}
	rows := make([][]float64, dense.RawMatrix().Rows)
	for i := range rows {
		rows[i] = dense.RawRowView(i)
	}
	return rows
}

// stripColumns is how many columns are copied at a time.
const stripColumns = 1024

// strip returns the columns of the unit vectors from one on, in the buffer.
func strip(buffer *linalg.Buffer, rows []direction, from int) *mat.Dense {
	width := min(stripColumns, len(rows[0].Row)-from)
	units := buffer.Matrix(len(rows), width)
	for i, d := range rows {
		unit := units.RawRowView(i)
		for j, v := range d.Row[from:][:width] {
			unit[j] = v / d.Norm
		}
	}
	return units
}

// cosinesWithin returns the cosine of each pair of rows.
func cosinesWithin(rows []direction) *mat.Dense {
	var buffer linalg.Buffer
	cosines := linalg.New(len(rows), len(rows))
	for from := 0; from < len(rows[0].Row); from += stripColumns {
		linalg.AddGram(cosines, strip(&buffer, rows, from))
	}
	linalg.Mirror(cosines)
	return cosines
}

// cosinesBetween returns a row for each of a, with its cosines with those of b.
func cosinesBetween(a, b []direction) *mat.Dense {
	var left, right linalg.Buffer
	cosines := linalg.New(len(a), len(b))
	for from := 0; from < len(a[0].Row); from += stripColumns {
		linalg.Gemm(1, strip(&left, a, from), strip(&right, b, from).T(), 1, cosines)
	}
	return cosines
}
