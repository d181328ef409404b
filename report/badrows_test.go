package report

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/embedverify/checks"
)

func written(t rapid.TB, path string, rows ...checks.BadRow) string {
	var b strings.Builder
	write, err := rowWriterFor(path)
	if err == nil {
		err = write(&b, slices.Values(rows))
	}
	if err != nil {
		t.Fatal(err)
	}
	return b.String()
}

func TestFormats(t *testing.T) {
	rows := []checks.BadRow{
		{Row: 0, ID: "=cmd|' /C calc'!A0", Cause: "zero-rows"},
		{Row: 7, ID: "-12", Cause: "wrong-ids", Detail: `it has the vector of "a,b"`},
		{Row: -1, ID: "<gone>", Cause: "rows-missing"},
	}
	for path, want := range map[string]string{
		"bad.CSV": `row,id,cause,detail
0,'=cmd|' /C calc'!A0,zero-rows,
7,-12,wrong-ids,"it has the vector of ""a,b"""
,<gone>,rows-missing,
`,
		"bad.jsonl": `{"row":0,"id":"=cmd|' /C calc'!A0","cause":"zero-rows","detail":""}
{"row":7,"id":"-12","cause":"wrong-ids","detail":"it has the vector of \"a,b\""}
{"row":null,"id":"<gone>","cause":"rows-missing","detail":""}
`,
	} {
		if got := written(t, path, rows...); got != want {
			t.Errorf("%s holds\n%s\nwant\n%s", path, got, want)
		}
	}
	if _, err := rowWriterFor("bad.xlsx"); err == nil {
		t.Error("bad.xlsx has a writer")
	}
}

func TestNoIDBecomesAFormulaAndNoneIsLost(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		id := rapid.StringOf(rapid.RuneFrom([]rune("=+-@'\", \t\na("))).Draw(t, "id")
		records, err := csv.NewReader(strings.NewReader(written(t, "x.csv", checks.BadRow{ID: id}))).ReadAll()
		if err != nil {
			t.Fatal(err)
		}
		cell := records[1][1]
		if strings.IndexAny(strings.TrimLeft(cell, " "), "=+-@") == 0 || strings.TrimPrefix(cell, "'") != id {
			t.Fatalf("%q was written as %q", id, cell)
		}
	})
}
