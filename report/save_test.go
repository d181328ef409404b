package report

import (
	"context"
	"encoding/csv"
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/embedverify/checks"
	"example.com/embedverify/gate"
)

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestSaveChoosesByExtension(t *testing.T) {
	r, dir := full(t, "reviews"), t.TempDir()
	for name, f := range map[string]Format{"a.json": JSON, "a.MD": Markdown, "a.xml": JUnit, "a.html": HTML, "a.txt": Table} {
		path := filepath.Join(dir, name)
		if err := r.Save(path); err != nil {
			t.Fatal(err)
		}
		if readFile(t, path) != render(t, r, f) {
			t.Errorf("%s is not %s", name, f)
		}
	}
}

func TestFailedSaveChangesNothing(t *testing.T) {
	old := writeFile(t, "old.json", "old")
	dir := filepath.Dir(old)
	wantError(t, law0().Save(old, filepath.Join(dir, "missing", "a.md")), "a.md")
	if left, err := os.ReadDir(dir); err != nil || len(left) != 1 || readFile(t, old) != "old" {
		t.Errorf("the folder holds %v (%v), and the old file %q", left, err, readFile(t, old))
	}
}

func TestCheckPaths(t *testing.T) {
	input := writeFile(t, "vectors.json", "[]")
	dir := filepath.Dir(input)
	link, folder := filepath.Join(t.TempDir(), "link.json"), filepath.Join(dir, "folder.md")
	if err := os.Link(input, link); err != nil {
		t.Fatal(err)
	}
	if err := os.Mkdir(folder, 0o700); err != nil {
		t.Fatal(err)
	}
	for path, want := range map[string]string{
		input: "over the input", link: "over the input", dir + "/./vectors.json": "over the input",
		folder: "not an ordinary file", filepath.Join(dir, "a.pdf"): ".html", filepath.Join(dir, "no", "a.md"): "no folder",
	} {
		wantError(t, checkPaths(t, []string{path}, []string{"-", input}), want)
	}
	wantError(t, checkPaths(t, []string{input}, []string{dir}), "inside the input")
	wantError(t, checkPaths(t, []string{filepath.Join(folder, "new.json")}, []string{dir}), "inside the input")
	if err := checkPaths(t, []string{filepath.Join(dir, "new.json"), writeFile(t, "last.md", "")}, []string{input}); err != nil {
		t.Error(err)
	}
}

func TestSaveFigures(t *testing.T) {
	figure := checks.Figure{Name: "one", Plots: []checks.Plot{{Title: "a, b", Series: []checks.Series{
		{Name: "=1+1", X: []float64{1, 2}, Y: []float64{0.5, math.NaN()}, Low: []float64{0.25, 0}, High: []float64{1, 2}},
		{Name: "K", Mark: checks.Cells, X: []float64{0}, Y: []float64{0}, Z: []float64{3}},
	}}}}
	paths, err := SaveFigures(filepath.Join(t.TempDir(), "new"), []checks.Figure{figure})
	if err != nil || len(paths) != 2 || !strings.HasPrefix(readFile(t, paths[0]), "<svg") {
		t.Fatal(paths, err)
	}
	got, err := csv.NewReader(strings.NewReader(readFile(t, paths[1]))).ReadAll()
	want := [][]string{
		{"plot", "series", "x", "y", "low", "high", "z"},
		{"a, b", "'=1+1", "1", "0.5", "0.25", "1", ""},
		{"a, b", "'=1+1", "2", "NaN", "0", "2", ""},
		{"a, b", "K", "0", "0", "", "", "3"},
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Error(diff, err)
	}
	_, err = SaveFigures(t.TempDir(), []checks.Figure{{Name: "../one"}})
	wantError(t, err, "not that of a file")
}

func TestSaveKeepsALinkAndAMode(t *testing.T) {
	target, link := writeFile(t, "kept.json", "old"), filepath.Join(t.TempDir(), "link.json")
	if err := errors.Join(os.Chmod(target, 0o666), os.Symlink(target, link)); err != nil {
		t.Skip("this file system has no links:", err)
	}
	if err := law0().Save(link); err != nil {
		t.Fatal(err)
	}
	leads, _ := os.Readlink(link)
	if info, err := os.Stat(target); err != nil || info.Mode().Perm() != 0o666 || leads != target || readFile(t, target) == "old" {
		t.Errorf("the link leads to %q, and the file is %v (%v)", leads, info, err)
	}
}

func TestAnUnwritableOutputIsFoundFirst(t *testing.T) {
	locked := writeFile(t, "locked.json", "old")
	if err := os.Chmod(locked, 0o444); err != nil {
		t.Fatal(err)
	}
	wantError(t, checkPaths(t, []string{locked}, nil), "read-only")
	wantError(t, checkPaths(t, []string{filepath.Join(t.TempDir(), strings.Repeat("x", 300)+".json")}, nil), "cannot write")
	if left, _ := os.ReadDir(filepath.Dir(locked)); len(left) != 1 {
		t.Errorf("the folder holds %v", left)
	}
}

func checkPaths(t *testing.T, outputs, inputs []string) error {
	_, err := Files{Reports: outputs}.Start(t.Context(), gate.Options{}, inputs)
	return err
}

func TestAnInterruptWhileTheBadRowsAreWrittenChangesNothing(t *testing.T) {
	old := writeFile(t, "report.json", "old")
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	endless := func(yield func(checks.BadRow) bool) {
		for row := 0; yield(checks.BadRow{Row: row}); row++ {
			if row == 10_000 {
				interrupt()
			}
		}
	}
	err := Files{Reports: []string{old}, BadRows: filepath.Join(filepath.Dir(old), "bad.csv")}.save(ctx, law0(), endless, func() error { return nil })
	if left, _ := os.ReadDir(filepath.Dir(old)); !errors.Is(err, context.Canceled) || len(left) != 1 || readFile(t, old) != "old" {
		t.Errorf("error %v, and the folder holds %v", err, left)
	}
}
