package vecfile

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/read/table"
)

func TestLabelsFiles(t *testing.T) {
	dir := t.TempDir()
	vectors := write(dir, "x.npy", newFixture(1, 6, 3).npy())
	for _, c := range []struct{ name, data, column, want string }{
		{"y.txt", "a\r\nb\r\n\r\nb, c\r\na\r\nb\r\n\r\n", "", "a|b||b, c|a|b"},
		{"y.txt", "1.000e+00\n0.0\nnan\n1\n-0.0\n1.5\n", "", "1|0||1|0|1.5"},
		{"y.txt", "en\nnan\nen\nnan\nen\nen\n", "", "en|nan|en|nan|en|en"},
		{"y.txt", "rare\na\na\na\na\na\n", "", "rare|a|a|a|a|a"},
		{"y.csv", "\ufefflabel\na\n\"\"\n\"b\"\na\nb\nc", "", "a||b|a|b|c"},
		{"y.csv", "topic\na\nb\na\nb\na\nb\n", "", "a|b|a|b|a|b"},
		{"y.csv", "0\n0\n1\n0\n1\n0\n1\n", "0", "0|1|0|1|0|1"},
		{"y.csv", ",0\n0,a\n1,b\n2,a\n3,b\n4,a\n5,\n", "", "a|b|a|b|a|"},
		{"y.csv", "id,label\n0,a\n1,b\n2,\n3,b\n4,a\n5,b\n", "", "a|b||b|a|b"},
		{"metadata.tsv", "word\tpos\n\"\tp\nb\tn\nc\tn\n\"\tp\ne\tv\nf\tv\n", "pos", "p|n|n|p|v|v"},
		{"y.json", `[1, 2.0, null, 1, "x", true]`, "", "1|2||1|x|true"},
		{"y.json", `{"labels": [1, 2, 1, 2, 1, 2]}`, "", "1|2|1|2|1|2"},
		{"y.npy", npyList[int64]("<i8", -1, 1<<60+1, 0, 0, 0, 0), "", "-1|1152921504606846977|0|0|0|0"},
		{"y.npy", npyList[float32]("<f4", 1, 0.1, float32(math.NaN()), 0, 0, 0), "", "1|0.1||0|0|0"},
		{"y.npy", npy("<U2", "6,", raw([]rune("é\x00aba\x00\x00\x00a\x00ab")...)), "", "é|ab|a||a|ab"},
		{"y.npz", npz(map[string]string{"ids": npy("|S1", "6,", "uvwxyz"), "y": npy("|S1", "6,", "ababab")}), "", "a|b|a|b|a|b"},
		{"y.parquet", newFixture(1, 6, 3).parquet(), "", "0|1|0|1|0|1"},
		{"y.arrow", newFixture(1, 6, 3).arrow(true), "word", "w0|w1|w2|w3|w4|w5"},

		{"y.txt", "a\nb\na\nb\na\n", "", "5 labels for the 6 rows"},
		{"y.txt", "label\nb\na\nb\na\nb\n", "", "5 labels for the 6 rows"},
		{"y.txt", "0\n0\n1\n0\n1\n0\n1\n", "", `if line 1 is a header, give --label-column "0"`},
		{"y.csv", "p,q\n" + strings.Repeat("a,b\n", 6), "", "--label-column"},
		{"y.npy", npy("|u1", "6, 2", "010101010101"), "", "one-hot"},
		{"y.csv", strings.Repeat("\"\"\n", 6), "", "every one is empty"},
	} {
		set, err := Load(t.Context(), Options{Labels: []string{write(dir, c.name, c.data)}, LabelColumn: c.column}, vectors)
		if err != nil && (strings.Contains(c.want, "|") || !strings.Contains(err.Error(), c.want)) {
			t.Errorf("%q: got %v, want %s", c.data, err, c.want)
		} else if err == nil && strings.Join(set.Labels, "|") != c.want {
			t.Errorf("%q: got %q, want %s", c.data, set.Labels, c.want)
		}
	}
}

func TestLabelsAreMatchedBeforeRowsAreDropped(t *testing.T) {
	dir := t.TempDir()
	o := Options{Labels: []string{write(dir, "y.txt", "a\nb\nc\nd\ne\nf\n")}}
	for name, data := range map[string]string{
		"jsonl":   "[1,2]\nnull\n[NaN,1]\n[0,0]\n[1,2]\n[3,4]\n",
		"csv":     "1,2\n,\nnan,1\n0,0\n1,2\n3,4\n",
		"cell":    "e\n\"[1,2]\"\n\"\"\n\"[None,1]\"\n\"[0,0]\"\n\"[1,2]\"\n\"[3,4]\"\n",
		"parquet": fixture{{1, 2}, nil, {float32(math.Inf(1)), 1}, {0, 0}, {1, 2}, {3, 4}}.parquet(),
	} {
		set, err := Load(t.Context(), o, write(dir, "x", data))
		if err != nil {
			t.Errorf("%s: %v", name, err)
		} else if s := set.Summary; !slices.Equal(set.Labels, []string{"a", "f"}) || s.Nulls != 1 || !slices.Equal(s.NonFinite.First, []int{1, 2}) {
			t.Errorf("%s: kept %q; %d null, and %v not finite", name, set.Labels, s.Nulls, s.NonFinite)
		}
	}
}

func TestShardsReadAsOneFile(t *testing.T) {
	x, dir := newFixture(1, 330, 3), t.TempDir()
	x[320] = x[0]
	all := write(dir, "all.txt", strings.Join(x.labels(), "\n"))
	want := must(Load(t.Context(), Options{Sample: 50, Labels: []string{all}}, write(dir, "all.npy", x.npy())))
	var each []string
	for i := range 11 {
		write(dir, fmt.Sprintf("set/part-%d.npy", i), x[30*i:30*i+30].npy())
		each = append(each, write(dir, fmt.Sprintf("set/y-%d.txt", i), strings.Join(x.labels()[:30], "\n")))
	}
	write(dir, "set/README.txt", "notes")
	write(dir, "set/.cache/part-0.npy", x.npy())
	got := must(Load(t.Context(), Options{Sample: 50, Labels: each}, dir+"/set"))
	if _, err := Files(dir + "/set"); err == nil || !strings.Contains(err.Error(), "several formats") {
		t.Errorf("a folder of two formats gave %v", err)
	}
	for _, path := range each {
		check(os.Remove(path))
	}
	for _, got := range []*generators.Set{got, must(Load(t.Context(), Options{Sample: 50, Labels: []string{all}}, dir+"/set"))} {
		if !mat.Equal(got.X, want.X) || !slices.Equal(got.Labels, want.Labels) || got.Summary.Fingerprint != want.Summary.Fingerprint {
			t.Error("the shards give another sample or fingerprint than the whole")
		}
		if where := got.Summary.Locate(got.Summary.Repeats.First[0]); !strings.HasPrefix(where, "20 of ") || !strings.HasSuffix(where, "part-10.npy") {
			t.Errorf("the repeat is at %s", where)
		}
	}
	_, err := Load(t.Context(), Options{}, dir+"/all.npy", write(dir, "wider.npy", newFixture(1, 3, 4).npy()))
	if err == nil || !strings.Contains(err.Error(), "wider.npy: expected 3 dimensions") {
		t.Errorf("shards of two widths gave %v", err)
	}
}

func TestLoadPair(t *testing.T) {
	before, now, dir := newFixture(1, 300, 3), newFixture(2, 300, 5), t.TempDir()
	before[1], now[3], now[5] = before[0], make([]float32, 5), nil
	paths, reference := []string{write(dir, "now.parquet", now.parquet())}, []string{write(dir, "before.npy", before.npy())}
	for sample, want := range map[int]int{0: 298, 60: 60} {
		set, ref, err := LoadPair(t.Context(), Options{Sample: sample, Column: "vector", Labels: []string{"label"}}, paths, reference)
		if err != nil {
			t.Fatal(err)
		}
		index := set.Summary.Index
		if len(index) > want || len(index) < want-1 || slices.Contains(index, 1) || slices.Contains(index, 5) || sample == 0 && !slices.Contains(index, 3) {
			t.Errorf("drew rows %v", index)
		}
		for i, at := range index {
			if set.X.At(i, 4) != float64(now[at][4]) || ref.X.At(i, 2) != float64(before[at][2]) || set.Labels[i] != now.labels()[at] {
				t.Errorf("row %d is not row %d of both", i, at)
			}
		}
	}
	_, _, err := LoadPair(t.Context(), Options{}, paths, []string{write(dir, "short.npy", before[:299].npy())})
	if err == nil || !strings.Contains(err.Error(), "now.parquet has 300 rows, but its reference short.npy has 299") {
		t.Errorf("got %v", err)
	}
}

func TestLoadPairFromOneFile(t *testing.T) {
	before, now := newFixture(1, 30, 3), newFixture(2, 30, 5)
	paths := []string{write(t.TempDir(), "both.npz", npz(map[string]string{"old": before.npy(), "new": now.npy()}))}
	set, ref, err := LoadPair(t.Context(), Options{Column: "new", ReferenceColumn: "old"}, paths, paths)
	if err != nil || !mat.Equal(set.X, now.matrix()) || !mat.Equal(ref.X, before.matrix()) || set.Summary.Warnings != nil {
		t.Fatalf("two columns of one file: %v", err)
	}
	if set, _, err = LoadPair(t.Context(), Options{Column: "new"}, paths, paths); err != nil || !strings.Contains(fmt.Sprint(set.Summary.Warnings), "itself") {
		t.Errorf("a column and itself gave no warning, and %v", err)
	}
	if _, _, err = LoadPair(t.Context(), Options{Column: "new", ReferenceColumn: "olde"}, paths, paths); err == nil || !strings.Contains(err.Error(), `"olde", but there is no such column`) {
		t.Errorf("a misspelt column gave %v", err)
	}
	bare := []string{write(t.TempDir(), "new.npy", now.npy())}
	if _, _, err = LoadPair(t.Context(), Options{}, bare, paths); err == nil || !strings.Contains(err.Error(), "--reference-column") {
		t.Errorf("a reference with two sets gave %v", err)
	}
}

func TestLoadWordsKeepsTheFirstUsableVector(t *testing.T) {
	const text = "the 1 2\nnan 3 4\nnew york 5 6\n\u0085 7 8\nthe 9 9\nzero 0 0\nroute 66 0.5 1\n, 1 1\n"
	got, warnings, err := LoadWords(t.Context(), Options{Stdin: strings.NewReader(text)}, "-", nil)
	if err != nil {
		t.Fatal(err)
	}
	if !slices.Equal(got.Words, []string{"the", "nan", "new york", "\u0085", "route 66", ","}) || got.Vectors.At(0, 1) != 2 || len(warnings) != 3 {
		t.Errorf("read %q, with warnings %q", got.Words, warnings)
	}
	if _, _, err := LoadWords(t.Context(), Options{Stdin: strings.NewReader(newFixture(1, 3, 3).npy())}, "-", nil); !errors.Is(err, table.ErrNoWords) {
		t.Errorf("a bare matrix gave %v", err)
	}
}

func TestLoadDocuments(t *testing.T) {
	plain := []generators.Document{{Text: `[1] "Yes, she said`}, {Text: "no, thanks"}}
	labelled := []generators.Document{{Label: "1", Text: plain[0].Text}, {Label: "0", Text: plain[1].Text}}
	for _, c := range []struct {
		name, data string
		want       []generators.Document
	}{
		{"d.txt", "[1] \"Yes, she said\n\nno, thanks\n", plain},
		{"d.txt", "__label__1 [1] \"Yes, she said\n__label__0 no, thanks\n", labelled},
		{"d.txt", "1\t[1] \"Yes, she said\n0\tno, thanks\n", labelled},
		{"d.tsv", "sentence\tlabel\n[1] \"Yes, she said\t1\nno, thanks\t0\n", labelled},
		{"d.csv", "id,text,label\n7,\"[1] \"\"Yes, she said\",1\n8,\"no, thanks\",0\n", labelled},
		{"d.csv", "text\n\"[1] \"\"Yes, she said\"\n\"no, thanks\"\n", plain},
		{"d.jsonl", `{"label":1,"text":"[1] \"Yes, she said"}` + "\n" + `{"text":"no, thanks","label":0}`, labelled},
		{"d.json", `["[1] \"Yes, she said", "no, thanks"]`, plain},
	} {
		got, _, err := LoadDocuments(t.Context(), Options{}, write(t.TempDir(), c.name, c.data))
		if diff := cmp.Diff(c.want, got); err != nil || diff != "" {
			t.Errorf("%q: %v\n%s", c.data, err, diff)
		}
	}
}

func TestCancellingEndsAWaitOnStandardInput(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	r, w := io.Pipe()
	defer w.Close()
	go func() {
		must(w.Write([]byte("1,2\n")))
		cancel()
	}()
	if _, err := Load(ctx, Options{Stdin: r}, "-"); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestProgressIsReportedAndCanStopTheRead(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var reports [][2]int
	o := Options{Progress: func(_ string, done, total int) {
		if reports = append(reports, [2]int{done, total}); done == 3 {
			cancel()
		}
	}}
	_, err := Load(ctx, o, write(t.TempDir(), "x.npy", npy("|u1", "8192, 1024", strings.Repeat("1", 8<<20))))
	if !errors.Is(err, context.Canceled) || !slices.Equal(reports, [][2]int{{1, 8}, {2, 8}, {3, 8}}) {
		t.Errorf("got %v after %v", err, reports)
	}
}

func TestColumnsAreNamedInAnyLetterCase(t *testing.T) {
	path := write(t.TempDir(), "a.csv", "Mood,EMB_0,EMB_1,mOOD\nup,0.5,1.5,x\ndown,2.5,3.5,y\n")
	for _, column := range []string{"emb_*", "emb_0:Emb_1"} {
		set, err := Load(t.Context(), Options{Column: column, Labels: []string{"Mood"}}, path)
		if err != nil || set.Summary.Sum != 8 || set.Labels[0] != "up" {
			t.Fatalf("%s: %+v, %v", column, set, err)
		}
	}
	if _, err := Load(t.Context(), Options{Labels: []string{"mood"}}, path); err == nil {
		t.Error("a name that fits two columns was taken for one of them")
	}
}
