package stores

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"gonum.org/v1/gonum/floats"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/read/readtest"
	"example.com/embedverify/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func must[T any](v T, err error) T { check(err); return v }

// options reads flags.
func options(args ...string) (o Options) {
	flags := flag.NewFlagSet("", flag.PanicOnError)
	for name, into := range map[string]*[]string{"labels": &o.Labels, "ids": &o.IDs, "groups": &o.Groups} {
		flags.Func(name, "", func(value string) error { *into = []string{value}; return nil })
	}
	for name, into := range map[string]*string{"table": &o.Table, "reference-table": &o.ReferenceTable, "column": &o.Column, "dtype": &o.DType} {
		flags.StringVar(into, name, "", "")
	}
	check(flags.Parse(args))
	return o
}

// state describes each file in a folder.
func state(dir string) map[string]string {
	files := map[string]string{}
	check(filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error {
		if files[path] = must(d.Info()).ModTime().String(); !d.IsDir() {
			files[path] += fmt.Sprintf(" %x", sha256.Sum256(must(os.ReadFile(path))))
		}
		return err
	}))
	return files
}

// read returns the rows of a store, and holds it to leaving the store's folder as it was.
func read(t *testing.T, path string, args ...string) ([]generators.Row, error) {
	t.Helper()
	if exists(path) {
		dir := filepath.Dir(path)
		before := state(dir)
		defer func() {
			if diff := cmp.Diff(before, state(dir)); diff != "" {
				t.Errorf("the folder changed:\n%s", diff)
			}
		}()
	}
	return readtest.Rows(Open(t.Context(), options(args...), path))
}

func wantRows(t *testing.T, want []generators.Row, path string, args ...string) {
	t.Helper()
	got, err := read(t, path, args...)
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty(), cmpopts.EquateNaNs()); err != nil || diff != "" {
		t.Errorf("%q: %v\n%s", args, err, diff)
	}
}

func wantRefusal(t *testing.T, phrase, path string, args ...string) {
	t.Helper()
	_, err := read(t, path, args...)
	readtest.Refused(t, err, phrase)
}

// TestExpected reads stores that other programs wrote, from a copy in which a file could appear.
func TestExpected(t *testing.T) {
	dir := t.TempDir()
	check(os.CopyFS(dir, os.DirFS(testenv.Data(t, "stores"))))
	isStore := regexp.MustCompile(`^chroma|\.(db|sqlite|faiss|index|pt|pkl)$`)
	causes := map[string]string{"pq.faiss": "IndexPQ", "chroma-large": `"drafts", "notes"`, "class.pkl": "holds the class", "doubles.db": "--dtype"}
	for line := range strings.Lines(string(must(os.ReadFile(filepath.Join(dir, "expected.tsv"))))) {
		want := strings.Split(line, "\t") // file, args, result, rows, dims, sum, head
		if !isStore.MatchString(want[0]) {
			continue
		}
		t.Run(want[0]+" "+want[1], func(t *testing.T) {
			rows, err := read(t, filepath.Join(dir, want[0]), strings.Fields(want[1])...)
			if want[2] != "read" {
				readtest.Refused(t, err, causes[want[0]])
				return
			}
			if err != nil || strconv.Itoa(len(rows)) != want[3] || strconv.Itoa(len(rows[0].Values)) != want[4] {
				t.Fatalf("got %d rows, %v; want %s × %s", len(rows), err, want[3], want[4])
			}
			got := []float64{0}
			for _, r := range rows {
				got[0] += floats.Sum(r.Values)
			}
			got = append(got, rows[0].Values...)
			for i, text := range strings.Fields(want[5] + " " + want[6]) {
				if got[i] != must(strconv.ParseFloat(text, 64)) { // they are multiples of 1/64, so exact
					t.Errorf("got %g, want %s", got[i], text)
				}
			}
		})
	}
}

func TestFlagsThatDoNotFit(t *testing.T) {
	path := filepath.Join(t.TempDir(), "v.csv")
	check(os.WriteFile(path, []byte("0.5,1.5\n2.5,3.5\n"), 0o644))
	wantRefusal(t, "--table is for SQLite", path, "--table=docs")
	wantRefusal(t, "connection string stands where", path, "--labels=postgres://u:secret@/db?host="+t.TempDir())
	wantRefusal(t, "mysql://…: the only server", "mysql://u:secret@/db")
}

func TestAFolderIsNoConnectionString(t *testing.T) {
	t.Chdir(t.TempDir())
	check(os.Mkdir("service=mail", 0o755))
	check(os.WriteFile("service=mail/v.csv", []byte("0.5,1.5\n2.5,3.5\n"), 0o644))
	for _, path := range []string{"service=mail", "user=7/gone.csv", "host=a/gone.csv"} {
		if got := Name(path); got != path {
			t.Errorf("%s is taken for %s", path, got)
		}
	}
}
