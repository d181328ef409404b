package cli

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks"
	"example.com/embedverify/internal/dataset/npy"
	"example.com/embedverify/internal/testenv"
)

// saved writes a file in a new folder, and returns its path.
func saved(t *testing.T, name string, data []byte) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, data, 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func lines(t *testing.T, items []string) string {
	return saved(t, "lines.txt", []byte(strings.Join(items, "\n")))
}

func contents(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// swapped returns x with two of its rows exchanged.
func swapped(x *mat.Dense, i, j int) *mat.Dense {
	y := mat.DenseCopyOf(x)
	y.SetRow(i, x.RawRowView(j))
	y.SetRow(j, x.RawRowView(i))
	return y
}

func TestARedRunBeginsWithItsCauseAndFitsAScreen(t *testing.T) {
	x, labels := classes(2, 3, 100)
	names := numbered("=doc", len(labels))
	g, bad := subject{flags: []string{"--twins", "3", "--ids", lines(t, names)}}, filepath.Join(t.TempDir(), "bad.csv")
	gate := []string{"--baseline", saveBaseline(t, g.command(t, x, labels)), "--bad-rows", bad}
	const header = "row,id,cause,detail\n"
	for _, more := range [][]string{gate, append(gate, "--reference", saved(t, "old.npy", npy.Matrix(x)))} {
		got, r := verifyReport(t, g.command(t, swapped(x, 3, 200), labels, more...)...)
		wantStatus(t, got, exitFailed)
		if !strings.HasPrefix(got.stdout, "FAIL: wrong-ids, 2 rows\n") || len(r.Causes) != 1 {
			t.Errorf("causes %v, and the report begins:\n%s", r.Causes, got.stdout)
		}
		wantText(t, got.stdout, "To do: carry each id", "listed in "+bad)
		if n := strings.Count(got.stdout+got.stderr, "\n"); n > 50 {
			t.Errorf("%d lines:\n%s%s", n, got.stderr, got.stdout)
		}
		wantText(t, contents(t, bad), "detail 3,'=doc3,wrong-ids,", " 200,'=doc200,wrong-ids,")

		got = verify(t, g.command(t, x, labels, append(more, "--format", "json")...)...)
		wantStatus(t, got, 0)
		wantText(t, got.stdout, `"causes": []`)
		if list := contents(t, bad); list != header || strings.Contains(got.stdout, "=doc") {
			t.Errorf("a sound run shows an id, or lists:\n%s", list)
		}
	}
}

func TestParaphrasesDoNotHideRowsEmbeddedTwice(t *testing.T) {
	const texts, paraphrases, added, dims = 450, 150, 60, 64
	// night returns the corpus, and then as many more copies of its unparaphrased texts.
	night := func(more int, noise float64) []string {
		x := testenv.Gaussian(*gateSeed, texts+paraphrases+more, dims)
		for k := range paraphrases + more {
			row, size := x.RawRowView(texts+k), noise
			if k < paraphrases {
				size = 0.45
			}
			floats.AddScaledTo(row, x.RawRowView(k), size, row)
		}
		ids := lines(t, numbered("doc", texts+paraphrases+more))
		return []string{"data", saved(t, "x.npy", npy.Matrix(x)), "--ids", ids, "--only", "health/*"}
	}
	bad := filepath.Join(t.TempDir(), "bad.csv")
	gate := []string{"--baseline", saveBaseline(t, night(0, 0)), "--only", "drift/rows", "--bad-rows", bad}
	wantStatus(t, verify(t, append(night(added, 0.45), gate...)...), 0)

	got := verify(t, append(night(added, 0.01), gate...)...)
	wantStatus(t, got, exitFailed)
	wantText(t, got.stdout, "FAIL: near-copies, 60 rows")
	wantText(t, contents(t, bad), "detail 600,doc600,near-copies,nearly the vector of row 150", " 659,doc659,")
}

func TestEveryFormatNamesTheCause(t *testing.T) {
	x, labels := classes(2, 2, 100)
	x.SetRow(5, make([]float64, x.RawMatrix().Cols))
	g := subject{flags: []string{"--only", "health/zero-rows", "--tolerance", "health/zero-rows=0"}}
	for _, format := range []string{"table", "markdown", "junit", "html"} {
		wantText(t, verify(t, g.command(t, x, labels, "--format", format)...).stdout, "zero-rows, 1 row", "To do:")
	}
}

func TestAFailureWithNoKnownCauseSaysSo(t *testing.T) {
	x, labels := classes(2, 2, 100)
	g := subject{flags: []string{"--only", "lssvm/accuracy"}}
	baseline := saveBaseline(t, g.command(t, x, labels))
	for i := range labels {
		labels[i] = fmt.Sprint("class ", i/100)
	}
	got := verify(t, g.command(t, x, labels, "--baseline", baseline)...)
	wantStatus(t, got, exitFailed)
	wantText(t, got.stdout, "none of the known causes fits")
}

func TestRowsAreNeverLeftUncheckedInSilence(t *testing.T) {
	x, labels := classes(2, 2, 100)
	g, ids := subject{flags: []string{"--skip", "concentration/*,universality/*,lssvm/*"}}, lines(t, numbered("", len(labels)))

	got := verify(t, g.command(t, x, labels, "--baseline", saveBaseline(t, g.command(t, x, labels, "--ids", ids)))...)
	wantStatus(t, got, exitCannotRun)
	wantText(t, got.stderr, "the baseline has ids, and this run has none")

	without := saveBaseline(t, g.command(t, x, labels))
	got = verify(t, g.command(t, x, labels, "--ids", ids, "--baseline", without)...)
	wantStatus(t, got, 0)
	wantText(t, got.stdout, "Not compared: drift/dims, drift/missing, drift/new-rows, drift/rows, drift/stale: the baseline has")
	wantStatus(t, verify(t, g.command(t, x, labels, "--ids", ids, "--baseline", without, "--strict")...), exitFailed)
	wantStatus(t, verify(t, g.command(t, x, labels, "--ids", ids, "--baseline", without, "--only", "drift/rows")...), exitCannotRun)
}

func TestTheListOfBadRowsReplacesNoInput(t *testing.T) {
	x, labels := classes(2, 2, 100)
	text := "id\n" + strings.Join(numbered("a", len(labels)), "\n")
	ids := saved(t, "ids.csv", []byte(text))
	for _, flag := range []string{ids, ids + ":id"} {
		got := verify(t, subject{}.command(t, x, labels, "--ids", flag, "--bad-rows", ids)...)
		wantStatus(t, got, exitCannotRun)
		wantText(t, got.stderr, "over the input")
	}
	if contents(t, ids) != text {
		t.Error("the ids were changed")
	}
}

func TestGroupsAreLeftOutWhole(t *testing.T) {
	// Each row stands three times, and its label is a coin's: only its copies can tell it.
	base, _ := classes(2, 1, 100)
	noise, _ := classes(3, 1, 300)
	x := mat.NewDense(300, base.RawMatrix().Cols, nil)
	x.Apply(func(i, j int, _ float64) float64 { return base.At(i/3, j) + 0.01*noise.At(i, j) }, x)
	labels, groups := make([]string, 300), make([]string, 300)
	for i := range labels {
		labels[i], groups[i] = fmt.Sprint(i/3%2), fmt.Sprint("text ", i/3)
	}
	g := subject{flags: []string{"--only", "lssvm/accuracy"}}
	accuracy := func(more ...string) checks.Measure {
		_, r := verifyReport(t, g.command(t, x, labels, more...)...)
		return r.Measures[0]
	}
	if found, given, none := accuracy(), accuracy("--groups", lines(t, groups)), accuracy("--groups", "none"); *found.Low > 0.5 || *given.Low > 0.5 || none.Value < 0.95 {
		t.Errorf("accuracy %v with groups found, %v with groups given, and %v with none", found.Value, given.Value, none.Value)
	}
	got := verify(t, g.command(t, x, labels, "--groups", "none", "--baseline", saveBaseline(t, g.command(t, x, labels)))...)
	wantStatus(t, got, exitCannotRun)
	wantText(t, got.stderr, "--groups none")
}
