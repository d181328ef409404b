package sparse_test

import (
	"context"
	"math"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/embedverify/internal/sensing/sparse"
	"example.com/embedverify/internal/stats/seed"
)

func TestFacesOfASquare(t *testing.T) {
	// The corners, the middle of the top edge, and the last corner again.
	columns := mat.NewDense(6, 2, []float64{1, 1, -1, 1, 1, -1, -1, -1, 0, 1, -1, -1})
	supports := [][]int{nil, {0}, {0, 2}, {0, 1}, {4}, {1, 2}, {3}, {0, 1, 4}}
	faces, err := sparse.Faces(t.Context(), columns, supports, nil)
	if err != nil {
		t.Fatal(err)
	}
	for i, f := range faces {
		if want := i < 3; !f.Converged || (f.Normal != nil) != want {
			t.Errorf("columns %v: got %+v, want a face: %t", supports[i], f, want)
		}
	}
}

func TestFacesAreProved(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		columns := awkward.Draw(t, "columns")
		xs, _ := bags(seed.Rand(rapid.Uint64().Draw(t, "seed"), "bags"), columns, 10, 8)
		var supports [][]int
		for _, x := range xs {
			supports = append(supports, x.Index)
		}
		faces, err := sparse.Faces(context.Background(), columns, supports, nil)
		if err != nil {
			t.Fatal(err)
		}
		for i, f := range faces {
			switch {
			case !f.Converged:
				t.Fatalf("columns %v: did not converge", supports[i])
			case f.Normal != nil:
				for j := range columns.RawMatrix().Rows {
					height := floats.Dot(columns.RawRowView(j), f.Normal)
					if on := xs[i].At(j) != 0; on && math.Abs(height-1) > 1e-7 || !on && height > 1-sparse.Clearance/2 {
						t.Fatalf("columns %v: column %d is at height %g", supports[i], j, height)
					}
				}
			default:
				v := f.Witness
				size := floats.Norm(v.Value, 1)
				if size == 0 || floats.Norm(sparse.Measure(columns, v), 2) > 1e-6*size || floats.Sum(v.Value) > 2*sparse.Clearance*size {
					t.Fatalf("columns %v: %v is no witness", supports[i], v)
				}
				for k, j := range v.Index {
					if xs[i].At(j) == 0 && v.Value[k] < -1e-8*size {
						t.Fatalf("columns %v: the witness %v makes entry %d negative", supports[i], v, j)
					}
				}
			}
		}
	})
}
