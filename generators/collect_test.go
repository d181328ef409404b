package generators

import (
	"context"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/testenv"
)

// onDisk is a source that names a path, and so may be read twice.
type onDisk struct {
	path string
	rows [][]float64
}

func (s onDisk) Scan(_ context.Context, yield func(*Row) error) (Origin, error) {
	for _, row := range s.rows {
		if err := yield(&Row{Values: row}); err != nil {
			return Origin{}, err
		}
	}
	return Origin{Files: []File{{s.path, len(s.rows)}}}, nil
}

func TestATextThatEveryShardHasCountsOnce(t *testing.T) {
	const count, each = 20, 50
	x, whole := testenv.Gaussian(1, count*each, 40), onDisk{path: t.TempDir()}
	var shards Shards
	for k := range count {
		x.SetRow(k*each+k, x.RawRowView(0))
		for i := range each {
			whole.rows = append(whole.rows, x.RawRowView(k*each+i))
		}
		shards = append(shards, onDisk{whole.path, whole.rows[k*each:]})
	}
	want, errWhole := Collect(t.Context(), Sampling{Sample: 5}, whole)
	got, errShards := Collect(t.Context(), Sampling{Sample: 5}, shards)
	if errWhole != nil || errShards != nil {
		t.Fatal(errWhole, errShards)
	}
	if a, b := got.Summary, want.Summary; !floats.EqualApprox(a.Variance, b.Variance, 1e-12) || !mat.EqualApprox(a.Sketch, b.Sketch, 1e-10) {
		t.Error("the shards give other moments than the whole")
	}
}
