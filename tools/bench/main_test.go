package main

import (
	"errors"
	"io"
	"math"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/embedverify/generators/vecfile"
)

func TestInputsReadBack(t *testing.T) {
	const rows, dims = 30, 12
	var sum float64
	for _, row := range (shape{rows: rows, dims: dims}).vectors() {
		for _, v := range row {
			sum += v
		}
	}
	for _, name := range []string{"30x12.vec", "30x12.npy", "30x12.parquet"} {
		path := filepath.Join(t.TempDir(), name)
		if err := create(path, writerOf(name)); err != nil {
			t.Fatal(err)
		}
		set, err := vecfile.Load(t.Context(), vecfile.Options{}, path)
		if err != nil {
			t.Fatal(err)
		}
		// The word table rounds each value to five decimals.
		if got := set.Summary; got.Rows != rows || got.Dims != dims || math.Abs(got.Sum-sum) > rows*dims*5e-6 {
			t.Errorf("%s: %d × %d with sum %g, want sum %g", name, got.Rows, got.Dims, got.Sum, sum)
		}
	}
}

func TestMeasureKeepsTheBestTimeAndTheWorstPeak(t *testing.T) {
	costs := []cost{{3 * time.Second, 5}, {time.Second, 4}, {2 * time.Second, 9}}
	b := benchmark{prepare: func() (func() (cost, error), error) {
		return func() (cost, error) {
			if len(costs) == 0 {
				return cost{}, io.EOF
			}
			c := costs[0]
			costs = costs[1:]
			return c, nil
		}, nil
	}}
	if got, err := b.measure(3); err != nil || got != (cost{time.Second, 9}) {
		t.Errorf("got %v, %v", got, err)
	}
	if _, err := b.measure(1); !errors.Is(err, io.EOF) {
		t.Errorf("a run that failed gave %v", err)
	}
}

func TestRun(t *testing.T) {
	var out strings.Builder
	if err := run([]string{"-only", "^cholesky$", "-runs", "1"}, &out); err != nil || !strings.Contains(out.String(), "\ncholesky ") {
		t.Errorf("%v\n%s", err, out.String())
	}
}

func TestEveryFileThatACommandNamesIsGenerated(t *testing.T) {
	for _, c := range commands(true) {
		for arg := range strings.FieldsSeq(c.line) {
			if strings.Contains(arg, ".") != (writerOf(arg) != nil) {
				t.Errorf("%s: %s", c.name, arg)
			}
		}
	}
}
