package prepared

import (
	"context"
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/memory"
	"example.com/embedverify/internal/testenv"
)

type rowsOf struct{ x *mat.Dense }

func (r rowsOf) Scan(_ context.Context, yield func(*generators.Row) error) (generators.Origin, error) {
	for i := range r.x.RawMatrix().Rows {
		if err := yield(&generators.Row{Values: r.x.RawRowView(i)}); err != nil {
			return generators.Origin{}, err
		}
	}
	return generators.Origin{Name: "rows"}, nil
}

func TestRunThatCannotFitNamesASampleThatDoes(t *testing.T) {
	ctx, set := memory.WithLimit(t.Context(), 8<<20), &generators.Set{X: testenv.Gaussian(1, 1200, 10)}
	distances := func(sample int) error {
		_, err := check.Do(ctx, "measure", check.Settings{Sample: sample}, check.Input{Set: set}, func(p *check.Pass) error {
			_, err := Distances.Get(ctx, p)
			return err
		})
		return err
	}
	if err := distances(0); err == nil || !strings.HasSuffix(err.Error(), "has 8 MiB; give --sample 700") {
		t.Errorf("11 MiB of distances: %v", err)
	}
	if err := distances(700); err != nil {
		t.Error(err)
	}
}

func TestReadingStopsOnceTheRowsCannotFit(t *testing.T) {
	ctx, x := memory.WithLimit(t.Context(), 5<<20), testenv.Gaussian(1, 6000, 112)
	if _, err := generators.Collect(ctx, generators.Sampling{}, rowsOf{x}); err == nil || !strings.HasSuffix(err.Error(), "give --sample 400") {
		t.Errorf("6,000 rows: %v", err)
	}
	if _, err := generators.Collect(ctx, generators.Sampling{}, rowsOf{x.Slice(0, 500, 0, 112).(*mat.Dense)}); err != nil {
		t.Errorf("500 rows: %v", err)
	}
}

func TestReadersSampleIsCopiedOnlyToDropRows(t *testing.T) {
	for name, spoil := range map[string]func(x *mat.Dense){
		"sound":    nil,
		"zero":     func(x *mat.Dense) { clear(x.RawRowView(3)) },
		"repeat":   func(x *mat.Dense) { x.SetRow(3, x.RawRowView(9)) },
		"infinite": func(x *mat.Dense) { x.Set(3, 0, math.Inf(1)) },
	} {
		in, err := generators.Collect(t.Context(), generators.Sampling{}, rowsOf{testenv.Gaussian(1, 30, 5)})
		if err != nil {
			t.Fatal(err)
		}
		want := 30
		if spoil != nil {
			spoil(in.X.(*mat.Dense))
			want--
		}
		got, err := Summarize(t.Context(), in, check.Settings{})
		if err != nil {
			t.Fatal(err)
		}
		if rows, _ := got.X.Dims(); rows != want || (got.X == in.X) != (spoil == nil) {
			t.Errorf("%s: %d rows; the same matrix: %t", name, rows, got.X == in.X)
		}
	}
}
