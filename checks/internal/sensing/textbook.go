package sensing

import (
	"errors"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/sensing/sparse"
)

// textbookMatching is orthogonal matching pursuit with nothing kept between
// steps, as a witness for package sparse. It takes the column whose correlation
// with the residual has the most merit, until none has any.
func textbookMatching(columns *mat.Dense, b []float64, nonNegative bool, merit func(float64) float64) (sparse.Solution, error) {
	v, d := columns.Dims()
	vanished := 1e-10 * floats.Norm(b, 2)
	fit := textbookFit{columns: columns, b: mat.NewVecDense(d, b)}
	for steps := range 100 * d {
		rest, merits := slices.Clone(b), make([]float64, v)
		entries := map[int]float64{}
		for i, j := range fit.chosen {
			entries[j] = fit.x[i]
			floats.AddScaled(rest, -fit.x[i], columns.RawRowView(j))
		}
		for j := range merits {
			if !slices.Contains(fit.chosen, j) {
				merits[j] = merit(floats.Dot(columns.RawRowView(j), rest))
			}
		}
		next := floats.MaxIdx(merits)
		if floats.Norm(rest, 2) <= vanished || merits[next] <= 0 {
			return sparse.Solution{X: sparse.NewVector(entries), Steps: steps}, nil
		}
		fit.chosen, fit.x = append(fit.chosen, next), append(fit.x, 0)
		if err := fit.refit(nonNegative); err != nil {
			return sparse.Solution{}, err
		}
	}
	return sparse.Solution{}, errors.New("the textbook's matching pursuit did not end")
}

// A textbookFit has a weight x for each of the chosen columns.
type textbookFit struct {
	columns *mat.Dense
	b       *mat.VecDense
	chosen  []int
	x       []float64
}

// refit moves x to the least-squares fit. If x must not be negative, it stops
// where a weight reaches 0, drops that column and goes on, as Lawson and Hanson do.
func (f *textbookFit) refit(nonNegative bool) error {
	for {
		a := mat.NewDense(f.b.Len(), len(f.chosen), nil)
		for i, j := range f.chosen {
			a.SetCol(i, f.columns.RawRowView(j))
		}
		var target mat.VecDense
		if err := target.SolveVec(a, f.b); err != nil {
			return err
		}
		step, blocking := 1.0, -1
		for i, x := range f.x {
			if t := target.AtVec(i); nonNegative && t < 0 && x/(x-t) <= step {
				step, blocking = x/(x-t), i
			}
		}
		for i, x := range f.x {
			f.x[i] += step * (target.AtVec(i) - x)
		}
		if blocking < 0 {
			return nil
		}
		f.chosen, f.x = slices.Delete(f.chosen, blocking, blocking+1), slices.Delete(f.x, blocking, blocking+1)
	}
}
