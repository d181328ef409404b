package gaussian

import (
	"context"
	"encoding/csv"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/generators/vecfile"
	"example.com/embedverify/internal/testenv"
)

// TestFiguresMatchNumPy compares with a table of NumPy's figures for the real sets.
func TestFiguresMatchNumPy(t *testing.T) {
	file, err := os.Open(testenv.Data(t, "sets", "reference.tsv"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	reader := csv.NewReader(file)
	reader.Comma = '\t'
	table, err := reader.ReadAll()
	if err != nil || len(table) < 2 {
		t.Fatal(len(table), "lines:", err)
	}
	for _, row := range table[1:] {
		t.Run(row[0]+"/"+row[1], func(t *testing.T) {
			got := referenceFigures(t, testenv.Data(t, "sets", row[0]), row[1] == "standardize")
			for column, name := range table[0][2:10] {
				want, err := strconv.ParseFloat(row[2+column], 64)
				if err != nil {
					t.Fatal(err)
				}
				// τ̂ has six significant digits in the table, and the spread five decimals.
				slack, ok := map[string]float64{"tau": 0.51e-5 * math.Pow(10, math.Floor(math.Log10(want))), "spread": 0.51e-5}[name]
				if !ok {
					slack = 0.002
				}
				if value, ok := got[name]; !ok || !(math.Abs(value-want) <= slack) {
					t.Errorf("%s is %g, want %g", name, value, want)
				}
			}
		})
	}
}

func referenceFigures(t *testing.T, path string, standardize bool) map[string]float64 {
	set, err := vecfile.Load(t.Context(), vecfile.Options{Labels: []string{filepath.Join(filepath.Dir(path), "labels.npy")}}, path)
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]float64{"rows": float64(set.Summary.Rows), "dims": float64(set.Summary.Dims), "duplicates": float64(set.Summary.Repeats.Count)}
	list, err := check.Select(check.All(), []string{"concentration/tau", "lssvm/accuracy"}, nil)
	if err != nil {
		t.Fatal(err)
	}
	// The two figures of lssvm/asymptotic, without the twins that its interval costs.
	list = append(list, check.Check{ID: "lssvm/figures", Reads: readAccuracy, Run: func(ctx context.Context, p *check.Pass) error {
		machine, err := prepared.ClosedForm.Get(ctx, p)
		if err != nil {
			return err
		}
		seen, err := observed.Get(ctx, p)
		p.Measure(check.Measure{ID: "closed_form", Value: machine.Accuracy()})
		p.Measure(check.Measure{ID: "loo_gamma1", Value: seen.accuracy})
		return err
	}})
	out, err := check.Run(t.Context(), list, check.Settings{Standardize: standardize, Ungrouped: true}, check.Input{Set: set})
	if err != nil {
		t.Fatal(err)
	}
	for _, m := range out.Measures {
		got[m.ID] = m.Value
	}
	got["spread"], got["loo_gamma1000"] = *out.Results[0].Measured, got["accuracy"]
	return got
}
