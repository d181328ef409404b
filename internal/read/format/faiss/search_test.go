package faiss_test

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/embedverify/internal/read/format/faiss"
	"example.com/embedverify/internal/read/readtest"
	"example.com/embedverify/internal/read/stream"
	"example.com/embedverify/internal/retrieval/index"
	"example.com/embedverify/internal/retrieval/index/engine"
)

// searches are those that make.py had FAISS make.
type searches struct {
	Queries [][]float32
	Cases   []struct {
		Kind  string
		Found [][]string
	}
}

func faissSearches(t testing.TB) (s searches) {
	data, err := os.ReadFile(filepath.Join("testdata", "search", "found.json"))
	if err = errors.Join(err, json.Unmarshal(data, &s)); err != nil {
		t.Fatal(err)
	}
	return s
}

func open(t *testing.T, data []byte) (*engine.Stored, error) {
	f, err := stream.Open(t.Context(), "-", bytes.NewReader(data), func(int) {})
	if err != nil {
		return nil, err
	}
	t.Cleanup(func() { f.Close() })
	return faiss.Open(f)
}

func search(t *testing.T, data []byte, queries [][]float32) (kind string, ids [][]string, err error) {
	x, err := open(t, data)
	if err != nil {
		return "", nil, err
	}
	hits, err := x.Search(t.Context(), index.Request{Queries: queries, K: 5, Width: x.Info().Width})
	ids = make([][]string, len(hits))
	for q := range hits {
		for _, h := range hits[q] {
			if h.ID == "" {
				h.ID = strconv.Itoa(h.Row)
			}
			ids[q] = append(ids[q], h.ID)
		}
	}
	return x.Info().Kind, ids, err
}

func TestSearchesReturnWhatFAISSDoes(t *testing.T) {
	s := faissSearches(t)
	for i, c := range s.Cases {
		kind, got, err := search(t, saved(t, fmt.Sprintf("search/%d", i)), s.Queries)
		if diff := cmp.Diff(c.Found, got); err != nil || kind != c.Kind || diff != "" {
			t.Errorf("%s, taken for %s: %v\n%s", c.Kind, kind, err, diff)
		}
	}
}

func TestKindsThatAreNotSearchedSayWhy(t *testing.T) {
	for name, why := range map[string]string{"nsg": "NSG", "refine-fast": "fast scan", "refine-ivf-fast": "fast scan", "flat-l1": "neither L2"} {
		_, _, err := search(t, saved(t, name), [][]float32{{1, 2, 3, 4}})
		if readtest.Refused(t, err, why, "--results"); !errors.Is(err, errors.ErrUnsupported) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestADamagedGraphIsRefused(t *testing.T) {
	data := saved(t, "hnsw")
	// Five numbers lie between the links and the codes.
	entry := bytes.Index(data, []byte("IxF2")) - 20
	for at, phrase := range map[int]string{entry: "entered at row 99", entry + 4: "of layer 99", entry - 4: "a link to row 99 of 12"} {
		damaged := slices.Clone(data)
		copy(damaged[at:], "\x63\x00\x00\x00")
		_, _, err := search(t, damaged, [][]float32{{1, 2, 3, 4}})
		readtest.Refused(t, err, "damaged", phrase)
	}
}

func FuzzSearch(f *testing.F) {
	for i := range faissSearches(f).Cases {
		f.Add(saved(f, fmt.Sprintf("search/%d", i)))
	}
	for name := range firstIDs {
		f.Add(saved(f, name))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		x, err := open(t, data)
		if err != nil {
			return
		}
		e, err := x.Engine(t.Context())
		if err != nil {
			return
		}
		hits, err := x.Search(t.Context(), index.Request{Queries: [][]float32{slices.Repeat([]float32{0.5}, x.Dims)}, K: 3, Width: x.Info().Width})
		if err != nil {
			t.Fatal(err)
		}
		unreachable := e.Unreachable()
		for _, h := range hits[0] {
			if h.Row < 0 || h.Row >= e.Len() || slices.Contains(unreachable, h.Row) {
				t.Errorf("row %d of %d was returned, and %v are unreachable", h.Row, e.Len(), unreachable)
			}
		}
	})
}
