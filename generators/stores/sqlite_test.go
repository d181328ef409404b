package stores

import (
	"context"
	"database/sql"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/read/readtest"
	"example.com/embedverify/internal/testenv"
)

// database makes one in a new folder, and leaves it open.
func database(t testing.TB, name, script string) (*sql.DB, string) {
	dir := t.TempDir()
	db := must(sql.Open("sqlite", filepath.Join(dir, name)))
	t.Cleanup(func() { db.Close() })
	db.SetMaxOpenConns(1)
	must(db.Exec("PRAGMA synchronous = off; " + script))
	return db, filepath.Join(dir, name)
}

func blob[T float32 | float64](values []float64) []byte {
	converted := make([]T, len(values))
	for j, v := range values {
		converted[j] = T(v)
	}
	return must(binary.Append(nil, binary.LittleEndian, converted))
}

// someRows returns rows whose values are float32.
func someRows(n int) []generators.Row {
	rows, x := make([]generators.Row, n), testenv.Gaussian(1, n, 8)
	for i := range rows {
		rows[i] = generators.Row{ID: strconv.Itoa(i + 1), Label: []string{"ham", "spam"}[i%2], Values: x.RawRowView(i)}
		for j, v := range rows[i].Values {
			rows[i].Values[j] = float64(float32(v))
		}
	}
	return rows
}

const docs = `CREATE TABLE docs (pk INTEGER PRIMARY KEY, topic TEXT, embedding BLOB);`

func insert[T float32 | float64](db *sql.DB, rows []generators.Row) {
	for _, r := range rows {
		must(db.Exec("INSERT INTO docs VALUES (?, ?, ?)", r.ID, r.Label, blob[T](r.Values)))
	}
}

var tags = []string{"--ids=id", "--labels=topic"}

func TestSQLiteBlobs(t *testing.T) {
	rows := someRows(40)
	rows[3].Values = nil
	db, path := database(t, "a #%41.db", docs+"CREATE TABLE users (name TEXT, salt BLOB); CREATE VIEW ham AS SELECT * FROM docs WHERE topic = 'ham'")
	insert[float32](db, rows)
	wantRows(t, rows, path, tags...)
	if got, err := read(t, path, "--table=HAM"); len(got) != 20 || err != nil {
		t.Errorf("the view gave %d rows, %v", len(got), err)
	}
	wantRefusal(t, `did you mean`, path, "--table=doc")
	must(db.Exec("UPDATE docs SET embedding = substr(embedding, 1, 28) WHERE pk = 30"))
	wantRefusal(t, `table "docs": row 29: expected 8 values`, path)

	db, path = database(t, "doubles", docs)
	insert[float64](db, rows)
	wantRefusal(t, "--dtype", path)
	wantRows(t, rows, path, "--dtype=float64", tags[0], tags[1])
}

func TestSQLiteTextAndNames(t *testing.T) {
	const name = `a"; DROP TABLE "b`
	_, path := database(t, "text.db", `CREATE TABLE "a""; DROP TABLE ""b" ("it's ""v""" TEXT, day DATE, metadata TEXT);
		INSERT INTO "a""; DROP TABLE ""b" VALUES ('[0.5, -1e-2]', '2020-01-02', '{"it''s": "x"}'), (NULL, '2020-01-03', '{}');
		CREATE TABLE b (embedding TEXT); INSERT INTO b VALUES ('[1.5, 2.5]')`)
	wantRefusal(t, `there are several tables: "a\"; DROP TABLE \"b", "b"; choose one with --table`, path)
	want := []generators.Row{{ID: "1", Label: "x", Group: "2020-01-02", Values: []float64{0.5, -0.01}}, {ID: "2", Group: "2020-01-03"}}
	wantRows(t, want, path, "--table", name, "--ids=id", "--labels=metadata.it's", "--groups=day")
	wantRows(t, []generators.Row{{Values: []float64{1.5, 2.5}}}, path, "--column=embedding")

	_, _, err := LoadPair(t.Context(), options("--table=b", "--reference-table=c"), []string{path}, []string{path})
	readtest.Refused(t, err, `--reference-table names "c"`)
}

func TestSQLiteWordsAndDocuments(t *testing.T) {
	_, path := database(t, "w.db", `CREATE TABLE words (word TEXT PRIMARY KEY, vector TEXT); INSERT INTO words VALUES ('b', '[0.5,1.5]'), ('a', '[2.5,3.5]');
		CREATE TABLE reviews (label INT, text TEXT); INSERT INTO reviews VALUES (1, 'a b'), (0, 'b b')`)
	if words, _, err := LoadWords(t.Context(), Options{}, path, nil); err != nil || words.Words[1] != "a" || words.Vectors.At(1, 0) != 2.5 {
		t.Errorf("got %v, %v", words, err)
	}
	if got, _, err := LoadDocuments(t.Context(), Options{Table: "reviews"}, path); err != nil || len(got) != 2 || got[0] != (generators.Document{Label: "1", Text: "a b"}) {
		t.Errorf("got %v, %v", got, err)
	}
}

func TestSQLiteVec(t *testing.T) {
	_, path := database(t, "vec.db", `CREATE VIRTUAL TABLE v USING vec0(a float[2], b int8[2], c bit[8]);
		INSERT INTO v (rowid, a, b, c) VALUES (7, '[0.3, -1.7]', vec_int8('[10, -20]'), vec_bit(x'03')), (8, '[1, 1]', vec_int8('[1, 1]'), vec_bit(x'00'));
		DELETE FROM v WHERE rowid = 8`)
	for column, values := range map[string][]float64{"a": {float64(float32(0.3)), float64(float32(-1.7))}, "b": {10, -20}, "c": {1, 1, -1, -1, -1, -1, -1, -1}} {
		wantRows(t, []generators.Row{{ID: "7", Values: values}}, path, "--ids=id", "--column", column)
	}
}

func TestSQLiteRowsComeInTheOrderOfTheKey(t *testing.T) {
	want := []generators.Row{{Values: []float64{0.5, 1}}, {Values: []float64{1.5, 1}}, {Values: []float64{2.5, 1}}}
	const text, numbers = `('c', '[2.5,1]'), ('a', '[0.5,1]'), ('b', '[1.5,1]')`, `(9, '[2.5,1]'), (3, '[0.5,1]'), (5, '[1.5,1]')`
	for definition, rows := range map[string]string{
		"TABLE t (id TEXT PRIMARY KEY, embedding)":                               text,
		"TABLE t (id TEXT PRIMARY KEY, embedding) WITHOUT ROWID":                 text,
		"TABLE t (id INT PRIMARY KEY, embedding)":                                numbers,
		"TABLE t (part DEFAULT 0, id, embedding, PRIMARY KEY (id, part))":        text,
		"VIRTUAL TABLE t USING vec0(id TEXT PRIMARY KEY, embedding float[2])":    text,
		"VIRTUAL TABLE t USING vec0(embedding float[2], id INTEGER PRIMARY KEY)": numbers,
	} {
		_, path := database(t, "t.db", "CREATE "+definition+"; INSERT INTO t (id, embedding) VALUES "+rows)
		wantRows(t, want, path)
		labels := filepath.Join(t.TempDir(), "labels.txt")
		check(os.WriteFile(labels, []byte("x\ny\nx\n"), 0o644))
		set, err := Load(t.Context(), options("--labels", labels), path)
		if hasRowid := strings.HasPrefix(definition, "TABLE") && !strings.HasSuffix(definition, "ROWID"); err != nil || (len(set.Summary.Warnings) > 0) != hasRowid {
			t.Errorf("%s, with a file of labels: %+v, %v", definition, set, err)
		}
	}
}

func TestSQLiteWriteAheadLog(t *testing.T) {
	rows := someRows(30)
	db, path := database(t, "wal.db", "PRAGMA journal_mode = wal; "+docs)
	insert[float32](db, rows[:10])
	must(db.Exec("PRAGMA wal_checkpoint(truncate)"))
	insert[float32](db, rows[10:])
	// A copy of the files is what a crash, or a backup, leaves.
	for _, suffixes := range [][]string{{"", "-wal", "-shm"}, {"", "-wal"}} {
		duplicate := filepath.Join(t.TempDir(), "copy.db")
		for _, suffix := range suffixes {
			check(os.WriteFile(duplicate+suffix, must(os.ReadFile(path+suffix)), 0o644))
		}
		wantRows(t, rows, duplicate, tags...)
	}

	// While its owner has it open, a write does not reach a pass that has begun.
	count := 0
	must(must(Open(t.Context(), Options{}, path)).Scan(t.Context(), func(*generators.Row) error {
		count++
		_, err := db.Exec("DELETE FROM docs WHERE pk > 20")
		return err
	}))
	if count != len(rows) {
		t.Errorf("a pass gave %d rows of %d", count, len(rows))
	}
	check(db.Close())
	wantRows(t, rows[:20], path, tags...)

	// Nothing locks it once it is closed, so a write is noticed afterwards.
	_, err := must(Open(t.Context(), Options{}, path)).Scan(t.Context(), func(*generators.Row) error {
		writer := must(sql.Open("sqlite", path))
		_, err := writer.Exec("PRAGMA synchronous = off; INSERT INTO docs (embedding) VALUES (zeroblob(9000))")
		return errors.Join(err, writer.Close())
	})
	readtest.Refused(t, err, "changed while it was being read")
}

func TestSQLiteDamage(t *testing.T) {
	db, path := database(t, "whole.db", "PRAGMA page_size = 512; "+docs)
	insert[float32](db, someRows(60))
	whole := must(os.ReadFile(path))
	for cut := 256; cut < len(whole); cut += 256 {
		check(os.WriteFile(path, whole[:cut], 0o644))
		wantRefusal(t, "truncated", path)
	}
	clear(whole[len(whole)-512:])
	check(os.WriteFile(path, whole, 0o644))
	wantRefusal(t, "damaged", path)
}

func TestSQLiteStopsWithItsContext(t *testing.T) {
	_, path := database(t, "endless.db", "CREATE VIEW v AS WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT '[0.5,1.5]' embedding FROM n")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	_, err := must(Open(ctx, Options{Table: "v"}, path)).Scan(ctx, func(*generators.Row) error { cancel(); return nil })
	if !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
