package stores

import (
	"archive/zip"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/read/readtest"
	"example.com/embedverify/internal/retrieval/index"
)

// realChroma unpacks a store that Chroma 1.x wrote: 300 rows under the cosine, with 3 links a row and an ef_search of 11, and
// each row's number in its document. The unused ends of its files are cut off. With it are 20 queries, and the ids that Chroma returned.
func realChroma(t *testing.T) (dir string, queries [][]float32, found [][]string) {
	archive, dir := must(zip.OpenReader(filepath.Join("testdata", "chroma.zip"))), t.TempDir()
	defer archive.Close()
	check(os.CopyFS(dir, archive))
	var searches struct {
		Queries [][]float32
		Found   [][]string
	}
	check(json.Unmarshal(must(os.ReadFile(filepath.Join(dir, "found.json"))), &searches))
	return dir, searches.Queries, searches.Found
}

func TestChromaIsSearchedAsChromaDoes(t *testing.T) {
	dir, queries, found := realChroma(t)
	x := must(OpenIndex(t.Context(), Options{}, dir, ""))
	defer x.Close()
	if info := x.Info(); info.Kind != "HNSW3" || info.Metric != "cosine" || info.Setting != "ef_search" || info.Width != 11 {
		t.Errorf("got %+v", info)
	}
	for q, hits := range must(x.Search(t.Context(), index.Request{Queries: queries, K: 10, Width: 11})) {
		if !slices.EqualFunc(hits, found[q], func(h index.Hit, id string) bool { return h.ID == id }) {
			t.Errorf("query %d: got %v, want %v", q, hits, found[q])
		}
	}
}

func TestChromaGivesItsDocumentsAsTexts(t *testing.T) {
	dir, _, _ := realChroma(t)
	o := options("--ids=id")
	o.Texts = []string{"document"}
	origin := must(must(Open(t.Context(), o, dir)).Scan(t.Context(), func(r *generators.Row) error {
		if r.Text != "text "+r.ID {
			t.Fatalf("got %+v", r)
		}
		return nil
	}))
	if origin.Metric != "cosine" || origin.Index != "HNSW3" {
		t.Errorf("got %+v", origin)
	}
}

func TestChromaWithADamagedGraph(t *testing.T) {
	dir, queries, _ := realChroma(t)
	path := must(filepath.Glob(filepath.Join(dir, "*", "link_lists.bin")))[0]
	check(os.Truncate(path, 100))
	x := must(OpenIndex(t.Context(), Options{}, dir, ""))
	defer x.Close()
	_, err := x.Search(t.Context(), index.Request{Queries: queries, K: 10, Width: 11})
	readtest.Refused(t, err, "damaged", "link_lists.bin is truncated")
}

func TestChromaLinksInTheRowsOfItsLog(t *testing.T) {
	for version, width := range map[string]string{"0.4": "hnsw:search_ef=10", "1.3": "ef_search=100"} {
		w := newChroma(t, version, false)
		for i, values := range subjects(1, 150) {
			w.apply(add, generators.Row{ID: strconv.Itoa(i), Values: values})
		}
		w.apply(remove, generators.Row{ID: "7"})
		r, said, err := audit(t, must(Open(t.Context(), Options{}, w.dir)), nil, subjects(2, 100), "")
		if err != nil || *r.Measured < 0.9 || !strings.Contains(said, "HNSW16 at "+width) || !strings.Contains(said, "by l2") {
			t.Errorf("%s: got %s, %v", version, said, err)
		}
	}
}
