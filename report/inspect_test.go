package report

import (
	"encoding/json"
	"io"
	"math"
	"strings"
	"testing"

	"example.com/embedverify/generators"
	rowsummary "example.com/embedverify/internal/dataset/summary"
)

func TestInspect(t *testing.T) {
	s := &generators.Set{Summary: &rowsummary.Summary{
		Rows: 1200, Dims: 8, Sum: math.Inf(1), Head: []float64{0.5, math.NaN()}, Labels: map[string]int{"a\x1b": 200, "b": 1000},
		Repeats: rowsummary.Offenders{Count: 3}, Source: rowsummary.Source{DType: "float16", Skipped: []string{"id"}},
	}}
	var table, stored strings.Builder
	if err := Inspect(&table, s, Table); err != nil {
		t.Fatal(err)
	}
	for _, want := range []string{"1,200 × 8", "float16", `2 classes (b: 1,000, a\x1b: 200)`, "3 repeated", "skipped     id"} {
		if !strings.Contains(table.String(), want) {
			t.Errorf("no %q in\n%s", want, &table)
		}
	}
	if err := Inspect(&stored, s, JSON); err != nil {
		t.Fatal(err)
	}
	var got map[string]json.RawMessage
	if err := json.Unmarshal([]byte(stored.String()), &got); err != nil {
		t.Fatal(err)
	}
	for key, want := range map[string]string{
		"rows": "1200", "dims": "8", "dtype": `"float16"`, "sum": "null", "head": "[0.5,null]",
		"labels": `{"a\u001b":200,"b":1000}`, "warnings": "[]",
	} {
		if value := strings.Join(strings.Fields(string(got[key])), ""); value != want {
			t.Errorf("%s is %s, want %s", key, value, want)
		}
	}
	wantError(t, Inspect(io.Discard, s, HTML), "table or json")
	wantError(t, Inspect(io.Discard, &generators.Set{}, Table), "read from a file")
}
