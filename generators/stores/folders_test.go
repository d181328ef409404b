package stores

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/parquet-go/parquet-go"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/read/readtest"
)

func folderOf(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, data := range files {
		path := filepath.Join(dir, name)
		check(os.MkdirAll(filepath.Dir(path), 0o755))
		check(os.WriteFile(path, []byte(data), 0o644))
	}
	return dir
}

var twoRows = []generators.Row{
	{ID: "b", Label: "x", Text: "first", Values: []float64{0.5, 1.5}},
	{ID: "a", Label: "7", Text: "second", Values: []float64{2.5, 1.5}},
}

func wantTwoRows(t *testing.T, o Options, labels, dir string) {
	t.Helper()
	o.IDs, o.Labels, o.Texts = []string{"id"}, []string{labels}, []string{"document"}
	got, err := readtest.Rows(Open(t.Context(), o, dir))
	if diff := cmp.Diff(twoRows, got); err != nil || diff != "" {
		t.Errorf("%v\n%s", err, diff)
	}
}

func TestLlamaIndex(t *testing.T) {
	const empty = `{"embedding_dict": {}, "text_id_to_ref_doc_id": {}, "metadata_dict": {}}`
	files := map[string]string{
		"default__vector_store.json": `{"embedding_dict": {"b": [0.5, 1.5], "a": [2.5, 1.5]}, "text_id_to_ref_doc_id": {"b": "d", "a": "d"},
			"metadata_dict": {"b": {"topic": "x"}, "a": {"topic": 7}}}`,
		"image__vector_store.json": empty, "graph_store.json": `{"graph_dict": {}}`, "index_store.json": `{}`,
		"docstore.json": `{"docstore/metadata": {"a": {"doc_hash": "0"}},
			"docstore/data": {"a": {"__data__": {"text": "second"}}, "b": {"__data__": "{\"text\": \"first\"}"}}}`,
	}
	wantTwoRows(t, Options{}, "metadata_dict.topic", folderOf(t, files))
	files["default__vector_store.json"] = empty
	wantRefusal(t, "it holds no vectors", folderOf(t, files))
}

func TestChromaBeforeSQLite(t *testing.T) {
	type collection struct {
		UUID string `parquet:"uuid"`
		Name string `parquet:"name"`
	}
	type row struct {
		Collection string    `parquet:"collection_uuid"`
		UUID       string    `parquet:"uuid"`
		Embedding  []float64 `parquet:"embedding,list"`
		Document   string    `parquet:"document"`
		ID         string    `parquet:"id"`
		Metadata   string    `parquet:"metadata,optional"`
	}
	rows := []row{{"1", "u", twoRows[0].Values, "first", "b", `{"topic": "x"}`}, {"2", "v", []float64{1, 2, 3}, "", "b", ""}, {"1", "w", twoRows[1].Values, "second", "a", `{"topic": 7}`}}
	dir := folderOf(t, map[string]string{"index/index_1.bin": "\x00"})
	check(parquet.WriteFile(filepath.Join(dir, "chroma-collections.parquet"), []collection{{"0", "empty"}, {"1", "docs"}, {"2", "other"}}))
	check(parquet.WriteFile(filepath.Join(dir, "chroma-embeddings.parquet"), rows))
	wantTwoRows(t, Options{Table: "docs"}, "topic", dir)
	wantRefusal(t, `several collections: "docs", "other"`, dir)
	wantRefusal(t, `did you mean "topic"`, dir, "--table=docs", "--labels=topics")
	check(parquet.WriteFile(filepath.Join(dir, "chroma-embeddings.parquet"), []row{rows[0], rows[2]}))
	wantTwoRows(t, Options{}, "metadata.topic", dir)
}

func TestOtherStoresAreNamed(t *testing.T) {
	_, milvus := database(t, "m.db", "CREATE TABLE collection_meta (id, blob_field BLOB); CREATE TABLE docs (id, data BLOB)")
	_, qdrant := database(t, "storage.sqlite", "CREATE TABLE IF NOT EXISTS points (id TEXT PRIMARY KEY, point BLOB)")
	file := func(name, data string) string { return filepath.Join(folderOf(t, map[string]string{name: data}), name) }
	for _, c := range [][2]string{
		{"Milvus", milvus},
		{"Qdrant", qdrant},
		{"Qdrant", folderOf(t, map[string]string{"meta.json": "{}", "collection/docs/storage.sqlite": ""})},
		{"Qdrant", folderOf(t, map[string]string{"raft_state.json": "{}", "aliases/data.json": "{}"})},
		{"LanceDB", folderOf(t, map[string]string{"docs.lance/data/0.lance": ""})},
		{"hnswlib", file("index.bin", string(must(binary.Append(nil, binary.LittleEndian, []uint64{0, 50, 30, 204, 196, 132, 0}))))},
		{"Annoy", file("index.ann", "\x00\x01")},
		{"gensim", file("w2v.model", "\x80\x02cgensim.models.word2vec\nWord2Vec\n)\x81.")},
	} {
		_, err := Load(t.Context(), Options{}, c[1])
		readtest.Refused(t, err, c[0], "which is not read", "docs/python.md")
	}
}
