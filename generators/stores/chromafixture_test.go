package stores

import (
	"database/sql"
	"encoding/binary"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.com/embedverify/generators"
)

// The operations of Chroma's log.
const (
	add = iota
	update
	upsert
	remove
)

// A chromaWriter keeps a collection in the way that some version of Chroma does.
type chromaWriter struct {
	db           *sql.DB
	dir, version string
	cosine       bool
	// rows is what Chroma would return, and entries the length of the log.
	rows    []generators.Row
	entries int64
}

func newChroma(t testing.TB, version string, cosine bool) *chromaWriter {
	db, path := database(t, "chroma.sqlite3", `PRAGMA journal_mode = off;
		CREATE TABLE collections (id TEXT PRIMARY KEY, name TEXT); INSERT INTO collections VALUES ('c1', 'notes');
		CREATE TABLE segments (id TEXT PRIMARY KEY, scope TEXT, collection TEXT); INSERT INTO segments VALUES ('v1', 'VECTOR', 'c1'), ('m1', 'METADATA', 'c1');
		CREATE TABLE segment_metadata (segment_id TEXT, key TEXT, str_value TEXT, int_value INTEGER); CREATE TABLE migrations (dir TEXT, version INTEGER);
		CREATE TABLE embeddings (id INTEGER PRIMARY KEY, segment_id TEXT, embedding_id TEXT, UNIQUE (segment_id, embedding_id));
		CREATE TABLE embedding_metadata (id INTEGER, key TEXT, string_value TEXT, int_value INTEGER, float_value REAL, PRIMARY KEY (id, key));
		CREATE TABLE max_seq_id (segment_id TEXT PRIMARY KEY, seq_id BLOB);
		CREATE TABLE embeddings_queue (seq_id INTEGER PRIMARY KEY, operation INTEGER, topic TEXT, id TEXT, vector BLOB, encoding TEXT, metadata TEXT)`)
	space := map[bool]string{false: "l2", true: "cosine"}[cosine]
	must(db.Exec(map[string]string{
		"0.4": `INSERT INTO segment_metadata VALUES ('v1', 'hnsw:space', ?, NULL)`,
		"0.6": `INSERT INTO segment_metadata VALUES ('v1', 'hnsw:space', ?, NULL)`,
		"1.0": `ALTER TABLE collections ADD config_json_str; UPDATE collections SET config_json_str = '{"vector_index":{"hnsw":{"space":"' || ? || '"}}}'`,
		"1.3": `ALTER TABLE collections ADD schema_str;
			UPDATE collections SET schema_str = '{"keys":{"#embedding":{"float_list":{"vector_index":{"config":{"space":"' || ? || '"}}}}}}'`,
	}[version], space))
	must(db.Exec("INSERT INTO migrations VALUES ('metadb', ?)", map[string]int{"0.4": 3, "0.6": 4, "1.0": 5, "1.3": 6}[version]))
	return &chromaWriter{db: db, dir: filepath.Dir(path), version: version, cosine: cosine}
}

// log appends an entry. A writer that crashes does nothing more.
func (w *chromaWriter) log(operation int, r generators.Row) {
	w.entries++
	must(w.db.Exec("INSERT INTO embeddings_queue VALUES (?, ?, 'persistent://default/default/c1', ?, ?, 'FLOAT32', json_object('topic', ?))",
		w.entries, operation, r.ID, blob[float32](r.Values), r.Label))
}

func (w *chromaWriter) apply(operation int, r generators.Row) {
	w.log(operation, r)
	const key = "(SELECT id FROM embeddings WHERE embedding_id = ?1)"
	const setTopic = "REPLACE INTO embedding_metadata (id, key, string_value) VALUES (" + key + ", 'topic', ?2)"
	switch at := slices.IndexFunc(w.rows, func(old generators.Row) bool { return old.ID == r.ID }); {
	case at >= 0 && operation == remove:
		w.rows = slices.Delete(w.rows, at, at+1)
		must(w.db.Exec("DELETE FROM embedding_metadata WHERE id = "+key+"; DELETE FROM embeddings WHERE embedding_id = ?1", r.ID))
	case at >= 0 && operation != add:
		if w.rows[at].Label = r.Label; r.Values != nil {
			w.rows[at].Values = r.Values
		}
		must(w.db.Exec(setTopic, r.ID, r.Label))
	case at < 0 && (operation == add || operation == upsert):
		w.rows = append(w.rows, r)
		must(w.db.Exec("INSERT INTO embeddings (segment_id, embedding_id) VALUES ('m1', ?1); "+setTopic, r.ID, r.Label))
	}
	if w.mark("m1"); w.version == "0.4" {
		slices.SortFunc(w.rows, func(a, b generators.Row) int { return strings.Compare(a.ID, b.ID) })
	}
}

func (w *chromaWriter) mark(segment string) {
	var entry any = w.entries
	if w.version < "1" {
		entry = binary.BigEndian.AppendUint64(nil, uint64(w.entries))
	}
	must(w.db.Exec("REPLACE INTO max_seq_id VALUES (?, ?)", segment, entry))
}

// save writes the index, with its elements in another order than the rows, and then purges the log.
func (w *chromaWriter) save() {
	const links, dims = 12, 4
	little := binary.LittleEndian
	text := func(s string) string { return string(little.AppendUint32([]byte("X"), uint32(len(s)))) + s }
	var elements, lengths []byte
	var labels string
	for i, r := range slices.Backward(w.rows) {
		values, length := slices.Clone(r.Values), 1e30 // noise, unless the distance is the cosine
		if w.cosine {
			length = floats.Norm(values, 2)
			floats.Scale(1/length, values)
		}
		elements = little.AppendUint64(slices.Concat(elements, make([]byte, links), blob[float32](values)), uint64(i+1))
		lengths = append(lengths, blob[float32]([]float64{length})...)
		labels += fmt.Sprintf("%sI%d\n", text(r.ID), i+1)
	}
	names := "}(" + text("id_to_label") + "}(" + labels + "u"
	if w.version == "0.4" {
		names += fmt.Sprintf("%sI%d\n", text("max_seq_id"), w.entries)
	} else {
		w.mark("v1")
		must(w.db.Exec("DELETE FROM embeddings_queue WHERE seq_id < ?", w.entries))
	}
	if names += "u"; w.version < "1" {
		names = "cchromadb.segment.impl.vector.local_persistent_hnsw\nPersistentData\n)\x81" + names + "b"
	}
	header := must(binary.Append(little.AppendUint32(nil, 1), little, []int64{0, 100, int64(len(w.rows)), links + 4*dims + 8, links + 4*dims, links}))
	check(os.MkdirAll(filepath.Join(w.dir, "v1"), 0o755))
	for name, data := range map[string][]byte{"header.bin": header, "data_level0.bin": elements, "length.bin": lengths, "index_metadata.pickle": []byte(names + ".")} {
		check(os.WriteFile(filepath.Join(w.dir, "v1", name), data, 0o644))
	}
}
