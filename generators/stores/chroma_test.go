package stores

import (
	"os"
	"path/filepath"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/read/readtest"
)

// note returns a row whose unit vector is exact in float32.
func note(id string, n int) generators.Row {
	x := float64(n + 1)
	return generators.Row{ID: id, Label: strconv.Itoa(n), Values: []float64{x, -x, x, x}}
}

func TestChromaAfterAnyHistory(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		w := newChroma(t, rapid.SampledFrom([]string{"0.4", "0.6", "1.0", "1.3"}).Draw(rt, "version"), rapid.Bool().Draw(rt, "cosine"))
		defer w.db.Close()
		w.apply(add, note("kept", 0))
		for n := range rapid.IntRange(0, 25).Draw(rt, "steps") {
			r := note(rapid.SampledFrom([]string{"a", "b", "é"}).Draw(rt, "id"), n)
			switch step := rapid.SampledFrom([]string{"add", "upsert", "delete", "save", "update", "relabel"}).Draw(rt, "step"); step {
			case "save":
				w.save()
			case "delete", "relabel":
				r.Values = nil
				fallthrough
			default:
				w.apply(map[string]int{"add": add, "upsert": upsert, "delete": remove, "update": update, "relabel": update}[step], r)
			}
		}
		got, err := readtest.Rows(Open(t.Context(), options(tags...), w.dir))
		if diff := cmp.Diff(w.rows, got, cmpopts.EquateEmpty()); err != nil || diff != "" {
			rt.Fatalf("%v\n%s", err, diff)
		}
	})
}

// savedChroma has two rows in its index, and one in its log.
func savedChroma(t *testing.T) *chromaWriter {
	w := newChroma(t, "1.3", true)
	w.apply(add, note("a", 0))
	w.apply(add, note("b", 1))
	w.save()
	w.apply(add, note("c", 2))
	return w
}

func TestChromaAfterACrash(t *testing.T) {
	w := savedChroma(t)
	w.log(remove, generators.Row{ID: "a"})
	w.log(add, note("d", 3))
	w.log(upsert, note("d", 4))
	wantRows(t, append(w.rows[1:], note("d", 4)), filepath.Join(w.dir, "chroma.sqlite3"), tags...)
}

func TestChromaCollections(t *testing.T) {
	w := savedChroma(t)
	must(w.db.Exec(`INSERT INTO collections (id, name) VALUES ('c2', 'drafts'); INSERT INTO segments VALUES ('v2', 'VECTOR', 'c2'), ('m2', 'METADATA', 'c2');
		INSERT INTO embeddings_queue VALUES (9, 3, 'persistent://default/default/c2', 'a', NULL, NULL, NULL);
		INSERT INTO embedding_metadata (id, key, string_value) VALUES (1, 'embedding', 'a model'), (1, 'chroma:document', 'some text')`))
	wantRefusal(t, `several collections: "drafts", "notes"; choose one with --table`, w.dir)
	wantRows(t, w.rows, w.dir, "--table=notes", tags[0], tags[1])
	if got, _, err := LoadDocuments(t.Context(), Options{Table: "notes"}, w.dir); err != nil || len(got) != 1 || got[0].Text != "some text" {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestChromaDamage(t *testing.T) {
	w := savedChroma(t)
	for _, name := range []string{"header.bin", "data_level0.bin", "length.bin", "index_metadata.pickle"} {
		path := filepath.Join(w.dir, "v1", name)
		whole := must(os.ReadFile(path))
		check(os.Truncate(path, int64(len(whole)-1)))
		wantRefusal(t, "truncated", w.dir)
		check(os.Remove(path))
		wantRefusal(t, "index", w.dir)
		check(os.WriteFile(path, whole, 0o644))
	}
	check(os.RemoveAll(filepath.Join(w.dir, "v1")))
	wantRefusal(t, "the folder v1, beside the database, is missing", w.dir)
}
