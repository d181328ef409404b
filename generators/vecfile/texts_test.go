package vecfile

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/read/input"
	"example.com/embedverify/internal/read/readtest"
)

func textsOf(source generators.Source, err error) (texts []string, _ error) {
	rows, err := readtest.Rows(source, err)
	for _, r := range rows {
		texts = append(texts, r.Text)
	}
	return texts, err
}

func TestTextsFromAColumnOfEveryFormat(t *testing.T) {
	x, dir := newFixture(1, 6, 3), t.TempDir()
	for _, f := range x.everyFormat() {
		column := map[string]string{"no header": "1", "bars in a cell": "0", "columns": "ids"}[f.name]
		if column == "" {
			column = "word"
		}
		got, err := textsOf(Open(t.Context(), Options{Texts: []string{column}}, write(dir, "data", f.data)))
		if f.hasWords && (err != nil || !slices.Equal(got, strings.Fields(x.lines("wROW ", "")))) {
			t.Errorf("%s: %q, %v", f.name, got, err)
		}
	}
}

func TestAnyTextsComeBackFromAFile(t *testing.T) {
	dir := t.TempDir()
	piece := rapid.SampledFrom([]string{"", "a b", ",", "\t", `"`, ";", "NA", "1.0", "[1, 2]", `{"a":1}`, "<html>", "__label__x ", "é", "PAR1"})
	text := rapid.Map(rapid.SliceOfN(piece, 0, 3), func(pieces []string) string { return strings.Join(pieces, "") })
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(text, 2, 6).Draw(t, "texts")
		var sheet, records strings.Builder
		w := csv.NewWriter(&sheet)
		check(w.Write([]string{"id", "text"}))
		type row struct {
			ID   int    `json:"id" parquet:"id"`
			Text string `json:"text" parquet:"text"`
		}
		var rows []row
		for i, text := range want {
			rows = append(rows, row{i, text})
			check(w.Write([]string{fmt.Sprint(i), text}))
			check(json.NewEncoder(&records).Encode(rows[i]))
		}
		w.Flush()
		vectors := write(dir, "x.npy", newFixture(1, len(want), 3).npy())
		for name, data := range map[string]string{
			"t.txt": strings.Join(want, "\n") + "\n", "crlf.txt": strings.Join(want, "\r\n") + "\r\n\r\n",
			"t.csv": sheet.String(), "t.jsonl": records.String(), "t.json": string(must(json.Marshal(want))), "t.parquet": parquetOf(rows),
		} {
			got, err := textsOf(Open(t.Context(), Options{Texts: []string{write(dir, name, data)}}, vectors))
			if err != nil || !slices.Equal(got, want) {
				t.Errorf("%s: got %q, %v", name, got, err)
			}
		}
	})
}

func TestTextsFiles(t *testing.T) {
	dir := t.TempDir()
	vectors := write(dir, "x.npy", newFixture(1, 3, 3).npy())
	for _, c := range []struct{ name, data, want string }{
		{"t.csv", "text\n\"a\nb\"\nc\n\"\"\n", "a\nb|c|"},
		{"t.tsv", "1\tone two\n2\tthree\n3\tfour\n", "one two|three|four"},
		{"t.txt:title", "title\na\nb\nc\n", "a|b|c"},
		{"t.txt", "a\rb\nc\nd\n", "a\rb|c|d"},
		{"t.json", `{"7": "a", "8": "b", "9": "c"}`, "a|b|c"},
		{"t.npy", npy("<U1", "3,", raw[int32]('a', 0, 'c')), "a||c"},

		{"t.txt", "secret\nb\n", "2 texts for the 3 rows"},
		{"t.txt", "secret\nb\nc\nd\n", "if line 1 is a header"},
		{"t.txt", "secret\nb\nc\nd\ne\n", "line break"},
		{"t.txt:title", "secret\nb\nc\nd\n", "one column"},
		{"t.csv", "1,secret,secret\n2,secret,secret\n3,secret,secret\n", "--texts FILE:COLUMN"},
		{"t.jsonl", `{"text": "secret`, "truncated"},
	} {
		name, _, _ := strings.Cut(c.name, ":")
		got, err := textsOf(Open(t.Context(), Options{Texts: []string{write(dir, name, c.data) + c.name[len(name):]}}, vectors))
		if err != nil && (!strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "secret")) || err == nil && strings.Join(got, "|") != c.want {
			t.Errorf("%q: got %q and %v, want %q", c.data, got, err, c.want)
		}
	}
}

func TestASourceWithAPipeCannotBeScannedAgain(t *testing.T) {
	x, dir := newFixture(1, 2, 3), t.TempDir()
	vectors := write(dir, "x.npy", x.npy())
	for _, c := range []struct {
		o    Options
		path string
		want bool
	}{
		{Options{Texts: []string{write(dir, "t.txt", "a\nb\n")}}, vectors, true},
		{Options{IDs: []string{"-"}, Stdin: strings.NewReader("a\nb\n")}, vectors, true},
		{Options{Texts: []string{"-"}, Stdin: strings.NewReader("a\nb\n")}, vectors, false},
		{Options{Stdin: strings.NewReader(x.npy())}, "-", false},
	} {
		source := must(Open(t.Context(), c.o, c.path))
		must(textsOf(source, nil))
		if _, err := textsOf(source, nil); input.CanRescan(source) != c.want || (err == nil) != c.want {
			t.Errorf("%+v: a second pass gave %v", c, err)
		}
	}
}

func TestTheTextsOfAReference(t *testing.T) {
	x, dir := newFixture(1, 2, 3), t.TempDir()
	records, bare := write(dir, "x.jsonl", x.lines(`{"text":"tROW","e":[VALUES]}`+"\n", ",")), write(dir, "x.npy", x.npy())
	file := []string{write(dir, "t.txt", "a\nb\n")}
	for _, c := range []struct {
		o               Options
		reference, want string
	}{
		{Options{Texts: []string{"text"}}, records, "t0|t1"},
		{Options{Texts: []string{"text"}}, bare, "|"},
		{Options{Texts: file}, bare, "|"},
		{Options{Texts: []string{"text"}, ReferenceTexts: file}, bare, "a|b"},
	} {
		_, reference, err := OpenPair(t.Context(), c.o, []string{records}, []string{c.reference})
		if got, err := textsOf(reference, err); err != nil || strings.Join(got, "|") != c.want {
			t.Errorf("%+v: got %q, %v", c, got, err)
		}
	}
}
