package vecfile

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/read/readtest"
)

// differs says how rows differ from the fixture with the given ids, which may be nil.
func (x fixture) differs(ids []string, source generators.Source, err error) error {
	rows, err := readtest.Rows(source, err)
	if err != nil || len(rows) != len(x) {
		return fmt.Errorf("%d rows: %w", len(rows), err)
	}
	for i, r := range rows {
		if !slices.EqualFunc(r.Values, x[i], func(a float64, b float32) bool { return a == float64(b) }) || ids != nil && r.ID != ids[i] {
			return fmt.Errorf("row %d is %q %v", i, r.ID, r.Values)
		}
	}
	return nil
}

// sheet writes each id and its vector, with the dimensions in the given order.
func (x fixture) sheet(separator rune, headed bool, ids []string, order []int) string {
	var b strings.Builder
	w := csv.NewWriter(&b)
	w.Comma = separator
	record := func(first string, cell func(j int) any) {
		cells := []string{first}
		for _, j := range order {
			cells = append(cells, fmt.Sprint(cell(j)))
		}
		check(w.Write(cells))
	}
	if headed {
		record("id", func(j int) any { return fmt.Sprint("dim_", j) })
	}
	for i, row := range x {
		record(ids[i], func(j int) any { return float64(row[j]) })
	}
	w.Flush()
	return b.String()
}

func (x fixture) reordered(order ...int) fixture {
	moved := make(fixture, len(x))
	for i, row := range x {
		for _, j := range order {
			moved[i] = append(moved[i], row[j])
		}
	}
	return moved
}

func upTo(n int) (all []int) {
	for i := range n {
		all = append(all, i)
	}
	return all
}

func TestAnIDMayHoldAnotherSeparator(t *testing.T) {
	dir := t.TempDir()
	for _, dims := range []int{3, 40} {
		x := newFixture(1, 30, dims)
		for _, separator := range ",;|\t" {
			for _, layout := range []string{"doc ROW", "my doc ROW", "ROW b", "a, ROW", "a;ROW", "a|ROW", "a ROW ROW"} {
				ids := strings.Split(strings.TrimSpace(x.lines(layout+"\n", "")), "\n")
				for column, headed := range map[string]bool{"id": true, "0": false} {
					source, err := Open(t.Context(), Options{IDs: []string{column}}, write(dir, "x.csv", x.sheet(separator, headed, ids, upTo(dims))))
					if err := x.differs(ids, source, err); err != nil {
						t.Errorf("%d dimensions, %q, %q, header %t: %v", dims, separator, layout, headed, err)
					}
				}
			}
		}
	}
}

func TestNumberedColumnsAreReadInTheOrderOfTheirNumbers(t *testing.T) {
	x, dir := newFixture(1, 6, 12), t.TempDir()
	ids := strings.Fields(x.lines("dROW ", ""))
	rapid.Check(t, func(t *rapid.T) {
		path := write(dir, "x.csv", x.sheet(',', true, ids, rapid.Permutation(upTo(12)).Draw(t, "order")))
		for _, column := range []string{"", "dim_*", "dim_0:dim_11"} {
			source, err := Open(t.Context(), Options{Column: column}, path)
			if err := x.differs(nil, source, err); err != nil {
				t.Errorf("--column %q: %v", column, err)
			}
		}
	})
}

func TestIDsThatAreNotAllWholeStayAsWritten(t *testing.T) {
	x, dir := newFixture(1, 4, 3), t.TempDir()
	ids := []string{"3.0", "3.1", "3.10", "4.0"}
	vectors := write(dir, "x.npy", x.npy())
	var records strings.Builder
	for i, id := range ids {
		records.WriteString(x[i:i+1].lines(`{"id":"`+id+`","e":[VALUES]}`+"\n", ","))
	}
	for _, c := range [][2]string{
		{vectors, write(dir, "ids.txt", strings.Join(ids, "\n"))},
		{vectors, write(dir, "ids.json", `["`+strings.Join(ids, `","`)+`"]`)},
		{write(dir, "x.csv", x.sheet(',', true, ids, upTo(3))), "id"},
		{write(dir, "x.jsonl", records.String()), "id"},
	} {
		source, err := Open(t.Context(), Options{IDs: c[1:]}, c[0])
		if err := x.differs(ids, source, err); err != nil {
			t.Errorf("%s: %v", c, err)
		}
	}
}

func TestAnIDAtAnEndOfARowIsNoDimension(t *testing.T) {
	x, dir := newFixture(1, 20, 9), t.TempDir()
	var ids []string
	var tagged fixture
	for i, row := range x {
		ids, tagged = append(ids, fmt.Sprint(7*i%20)), append(tagged, slices.Concat([]float32{float32(7 * i % 20)}, row))
	}
	for name, data := range map[string]string{
		"x.npy": tagged.npy(), "x.jsonl": tagged.lines("[VALUES]\n", ","), "x.json": "[" + strings.TrimSuffix(tagged.lines("[VALUES],", ","), ",") + "]",
	} {
		path := write(dir, name, data)
		for _, c := range []struct {
			o    Options
			want fixture
			ids  []string
		}{{Options{}, x, nil}, {Options{IDs: []string{"0"}}, x, ids}, {Options{Dims: 10}, tagged, nil}, {Options{Column: "0:9"}, tagged, nil}} {
			source, err := Open(t.Context(), c.o, path)
			if err := c.want.differs(c.ids, source, err); err != nil {
				t.Errorf("%s with %+v: %v", name, c.o, err)
			}
		}
	}
	source, err := Open(t.Context(), Options{}, write(dir, "labelled.jsonl", x.lines("[VALUES,LABEL]\n", ",")))
	if err := x.differs(nil, source, err); err != nil {
		t.Errorf("a label at the end: %v", err)
	}
	type wide struct{ A, B, C, D, E, F, G, H, I, J float32 }
	var rows []wide
	for _, r := range tagged {
		rows = append(rows, wide{r[0], r[1], r[2], r[3], r[4], r[5], r[6], r[7], r[8], r[9]})
	}
	_, err = Load(t.Context(), Options{}, write(dir, "x.parquet", parquetOf(rows)))
	readtest.Refused(t, err, `column "A" holds only whole numbers`)
	source, err = Open(t.Context(), Options{}, write(dir, "named.jsonl", tagged.lines(`{"embedding":[VALUES]}`+"\n", ",")))
	if err := tagged.differs(nil, source, err); err != nil {
		t.Errorf("a list that has a name: %v", err)
	}
}

func TestARowOfTotalsIsToldFromAWord(t *testing.T) {
	const rows = "word,d0,d1\na,0.25,1.5\nb,1.5,2.5\n"
	_, err := Load(t.Context(), Options{Stdin: strings.NewReader(rows + "Total,1.75,4.0\n")}, "-")
	readtest.Refused(t, err, "line 4", "row of totals")
	if set, err := Load(t.Context(), Options{Stdin: strings.NewReader(rows + "total,0.5,0.5\n")}, "-"); err != nil || set.Summary.Rows != 3 {
		t.Errorf("got %+v, %v", set, err)
	}
}
