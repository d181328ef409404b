package vecfile

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestIDsAndGroupsFromAColumnOfEveryFormat(t *testing.T) {
	x, dir := newFixture(1, 6, 3), t.TempDir()
	want := strings.Fields(x.lines("wROW ", ""))
	for _, f := range x.everyFormat() {
		if !f.hasWords {
			continue
		}
		o := Options{IDs: []string{map[string]string{"no header": "1", "bars in a cell": "0", "columns": "ids"}[f.name]}}
		if o.IDs[0] == "" {
			o.IDs[0] = "word"
		}
		var groups []string
		if f.labels != "" {
			o.Groups, groups = []string{f.labels}, x.labels()
		}
		set, err := Load(t.Context(), o, write(dir, "data", f.data))
		if err != nil {
			t.Errorf("%s: %v", f.name, err)
		} else if !slices.Equal(set.IDs, want) || !samePartition(set.Groups, groups) || set.Summary.Dims != 3 {
			t.Errorf("%s: ids %q and groups %v", f.name, set.IDs, set.Groups)
		}
	}
}

// samePartition reports whether two lists put the same rows together.
func samePartition[A, B comparable](a []A, b []B) bool {
	for i := range min(len(a), len(b)) {
		if slices.Index(a, a[i]) != slices.Index(b, b[i]) {
			return false
		}
	}
	return len(a) == len(b)
}

func TestIDsFiles(t *testing.T) {
	dir := t.TempDir()
	vectors := write(dir, "x.npy", newFixture(1, 4, 3).npy())
	for _, c := range []struct{ name, data, want string }{
		{"ids.txt", "a, b\r\nb\r\nNA\r\n007\r\n\r\n", "a, b|b|NA|007"},
		{"ids.txt", "id\n1\n2\n3\n4\n", "1|2|3|4"},
		{"ids.txt", "1.0\n2.0\n3.0\n4.0\n", "1|2|3|4"},
		{"ids.txt", "0\n1\n2\n3\n", "0|1|2|3"},
		{"ids.txt", "0\n0\n1\n2\n3\n", "0|1|2|3"},
		{"ids.txt", "7\n007\n9007199254740993\n9007199254740992\n", "7|007|9007199254740993|9007199254740992"},
		{"ids.csv", "title,doc_id\nx,1\nx,2\nx,3\nx,4\n", "1|2|3|4"},
		{"ids.csv:title", "title,id\na,1\nb,2\nc,3\nd,4\n", "a|b|c|d"},
		{"ids.json", `["1.0", "2.0", "1", "4.0"]`, "1.0|2.0|1|4.0"},
		{"ids.json", `[1.0, 2.0, 3.0, 4.0]`, "1|2|3|4"},
		{"ids.json:v", `[{"v": "[5, 1]"}, {"v": "[5, 2]"}, {"v": "[6, 1]"}, {"v": " x"}]`, "[5, 1]|[5, 2]|[6, 1]| x"},
		{"ids.json", `[1, "2", 3, "x"]`, "1|2|3|x"},
		{"ids.npy", npyList[int64]("<i8", 1, 2, 3, 1<<60+1), "1|2|3|1152921504606846977"},
		{"ids.parquet:word", newFixture(1, 4, 3).parquet(), "w0|w1|w2|w3"},

		{"ids.txt", "a\nb\nc\n", "3 ids for the 4 rows"},
		{"ids.txt", "a\nb\nc\nd\ne\n", "5 ids for the 4 rows"},
		{"ids.txt", "a\n\nc\nd\n", "the id of row 1 is empty"},
		{"ids.json", `[1, "1", 3, 4]`, `"1"`},
		{"ids.csv", "p,q\na,b\nc,d\ne,f\ng,h\n", "--ids FILE:COLUMN"},
	} {
		name, _, _ := strings.Cut(c.name, ":")
		set, err := Load(t.Context(), Options{IDs: []string{write(dir, name, c.data) + c.name[len(name):]}}, vectors)
		if err != nil && (strings.Contains(c.want, "|") || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%q: got %v, want %s", c.data, err, c.want)
		} else if err == nil && strings.Join(set.IDs, "|") != c.want {
			t.Errorf("%q: got %q, want %s", c.data, set.IDs, c.want)
		}
	}
}

func TestIDsAcrossShards(t *testing.T) {
	x, dir := newFixture(1, 6, 3), t.TempDir()
	shards := []string{write(dir, "a.npy", x[:3].npy()), write(dir, "b.npy", x[3:].npy())}
	first, second := write(dir, "a.txt", "p\nq\nr\n"), write(dir, "b.txt", "s\nt\nu\n")
	for _, ids := range [][]string{{first, second}, {write(dir, "all.txt", "p\nq\nr\ns\nt\nu\n")}} {
		if set, err := Load(t.Context(), Options{IDs: ids}, shards...); err != nil || strings.Join(set.IDs, "") != "pqrstu" {
			t.Errorf("%q: %+v, %v", ids, set, err)
		}
	}
	if _, err := Load(t.Context(), Options{IDs: []string{first, first}}, shards...); err == nil || !strings.Contains(err.Error(), "b.npy") {
		t.Errorf("an id in two shards gave %v", err)
	}
	if _, err := Load(t.Context(), Options{IDs: []string{"id"}}, write(dir, "x.jsonl", `{"id":1,"e":[1.5,2]}`+"\n"+`{"e":[2.5,2]}`)); err == nil || !strings.Contains(err.Error(), "line 2") {
		t.Errorf("a record with no id gave %v", err)
	}
}

func TestAReferenceIsMatchedByID(t *testing.T) {
	x, dir := newFixture(1, 20, 3), t.TempDir()
	turned := slices.Clone(x)
	slices.Reverse(turned)
	var ids strings.Builder
	for i := range x {
		fmt.Fprintln(&ids, len(x)-1-i)
	}
	paths, reference := []string{write(dir, "now.jsonl", x.lines(`{"id":"ROW","e":[VALUES]}`+"\n", ","))}, []string{write(dir, "old.npy", turned.npy())}
	o := Options{IDs: []string{"id"}}
	if _, _, err := LoadPair(t.Context(), o, paths, reference); err == nil || !strings.Contains(err.Error(), "--reference-ids") {
		t.Errorf("a reference without the column gave %v", err)
	}
	o.ReferenceIDs = []string{write(dir, "old.txt", ids.String())}
	set, ref, err := LoadPair(t.Context(), o, paths, reference)
	if err != nil || len(ref.IDs) != 20 {
		t.Fatalf("%+v, %v", ref, err)
	}
	for i, id := range ref.IDs {
		if at := slices.Index(set.IDs, id); at != 19-i || !slices.Equal(mat.Row(nil, at, set.X), mat.Row(nil, i, ref.X)) {
			t.Errorf("the id %s is in row %d of the set, and %d of the reference", id, at, i)
		}
	}
}
