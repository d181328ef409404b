package history

import (
	"context"
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"example.com/embedverify/internal/dataset/remote"
	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func rowsOf(ids []string) *sketch.Table {
	l := &sketch.Table{}
	for i, id := range ids {
		l.Add(sketch.Describe([]float64{float64(i), 1}, nil, float64(i+1), float64(max(i, 1)), sketch.HashText(id)), id, "")
	}
	l.Seal()
	return l
}

var asTheyAre = sketch.Writer("rows as they are", func(p *sketch.Part, _ struct{}) func(int) sketch.Entry {
	return func(i int) sketch.Entry { return *p.Now.At(i) }
})

func written(l *sketch.Table) Rows {
	if l == nil {
		return nil
	}
	return func(ctx context.Context, files remote.Files, prefix string) (sketch.Traits, []sketch.File, error) {
		parts, err := asTheyAre(ctx, files, prefix, sketch.Unmatched(l), struct{}{})
		return l.Traits, parts, err
	}
}

func commit(t *testing.T, dir string, rows *sketch.Table) {
	t.Helper()
	f, err := Open(t.Context(), dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	if err := f.Commit(t.Context(), Run{Number: f.Next()}, []byte("report "+strconv.Itoa(f.Next())), written(rows)); err != nil {
		t.Fatal(err)
	}
}

func wantRows(t *testing.T, dir string, want *sketch.Table, report string) {
	t.Helper()
	f, err := Open(t.Context(), dir, nil)
	if err != nil {
		t.Fatal(err)
	}
	defer f.Close()
	got, text, err := f.Accepted(t.Context())
	if err != nil || got.Len() != want.Len() || string(text) != report {
		t.Fatalf("the report is %q (error %v)", text, err)
	}
	for i := range want.Len() {
		if *got.At(i) != *want.At(i) || got.ID(i) != want.ID(i) {
			t.Fatalf("row %d was %+v, and is %+v", i, want.At(i), got.At(i))
		}
	}
}

func TestAnyRowsComeBack(t *testing.T) {
	dir, runs := t.TempDir(), 0
	rapid.Check(t, func(r *rapid.T) {
		rows := rowsOf(rapid.SliceOfNDistinct(rapid.StringN(1, -1, -1), 1, 50, rapid.ID).Draw(r, "ids"))
		commit(t, dir, rows)
		runs++
		wantRows(t, dir, rows, "report "+strconv.Itoa(runs))
	})
}

func TestAHistoryTakesUnder100BytesARowHoweverOldItIs(t *testing.T) {
	dir, ids, idBytes := t.TempDir(), make([]string, sketch.PartRows+1), 0
	for i := range ids {
		ids[i] = strconv.Itoa(i)
		idBytes += len(ids[i])
	}
	rows := rowsOf(ids)
	commit(t, dir, rows)
	for range mostReports + 5 {
		commit(t, dir, nil)
	}
	wantRows(t, dir, rows, "report 1")
	entries, err := os.ReadDir(dir)
	if err != nil {
		t.Fatal(err)
	}
	size := -idBytes
	for _, e := range entries {
		data, _ := os.ReadFile(filepath.Join(dir, e.Name()))
		size += len(data)
	}
	// Beside the last reports: the accepted one, two parts, history.json and the lock.
	if size > 100*len(ids) || len(entries) != mostReports+5 {
		t.Errorf("%d files take %d bytes a row", len(entries), size/len(ids))
	}
	if got := last(make([]Run, mostRuns), Run{Number: 7}, mostRuns); len(got) != mostRuns || got[mostRuns-1].Number != 7 {
		t.Errorf("%d runs are kept", len(got))
	}
}
