package generators

import (
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/mat"
)

// Scan makes a set a [Source] of its vectors, with their ids and texts, so that a matrix can be
// searched. It refuses a set that holds only a sample of its file.
func (s *Set) Scan(ctx context.Context, yield func(*Row) error) (Origin, error) {
	if s == nil || s.X == nil {
		return Origin{}, errors.New("the set has no matrix")
	}
	rows, dims := s.X.Dims()
	switch {
	case s.Summary != nil && s.Summary.Usable > rows:
		return Origin{}, fmt.Errorf("the set holds a sample of %d of its %d rows; open the file as a source to read them all", rows, s.Summary.Usable)
	case s.IDs != nil && len(s.IDs) != rows:
		return Origin{}, fmt.Errorf("the set has %d rows, but %d ids", rows, len(s.IDs))
	case s.Texts != nil && len(s.Texts) != rows:
		return Origin{}, fmt.Errorf("the set has %d rows, but %d texts", rows, len(s.Texts))
	}
	row := &Row{Values: make([]float64, dims)}
	for i := range rows {
		if err := ctx.Err(); err != nil {
			return Origin{}, err
		}
		if s.IDs != nil {
			row.ID = s.IDs[i]
		}
		if s.Texts != nil {
			row.Text = s.Texts[i]
		}
		mat.Row(row.Values, i, s.X)
		if err := yield(row); err != nil {
			return Origin{}, err
		}
	}
	return Origin{Name: s.Name}, nil
}
