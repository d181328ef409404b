//go:build linux

package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/dataset/npy"
	"example.com/embedverify/internal/stats/seed"
)

// dims is enough for a random vector to stand out as a stray.
const dims = 96

type record struct {
	ID     string    `json:"id"`
	Label  string    `json:"label"`
	Vector []float64 `json:"embedding"`
	Text   string    `json:"text,omitempty"`
}

type corpus []record

func noise(rng *rand.Rand, mean float64) []float64 {
	v := make([]float64, dims)
	for j := range v {
		v[j] = float64(float32(mean + rng.NormFloat64()))
	}
	return v
}

// sound returns rows that lie in a cone, as embeddings do. One in a hundred repeats an earlier one.
func sound(rows int) corpus {
	rng, c := seed.Rand(1, "sound"), make(corpus, rows)
	for i := range c {
		c[i] = record{fmt.Sprint("doc-", i), []string{"ham", "spam"}[i%2], noise(rng, 2.5+float64(i%2)/2), ""}
		if i%100 == 99 {
			c[i].Vector = c[rng.IntN(i)].Vector
		}
	}
	return c
}

// broken returns the corpus in another order, without some rows, and with a fault of each kind in others.
func (c corpus) broken() corpus {
	rng, b := seed.Rand(1, "broken"), slices.Clone(c[len(c)/50:])
	for i := 0; i+100 <= len(b); i += 100 {
		b[i].Vector, b[i+1].Vector = b[i+1].Vector, b[i].Vector
		b[i+2].Vector, b[i+3].Vector = make([]float64, dims), make([]float64, dims)
		b[i+4].Vector, b[i+5].Vector = nil, noise(rng, 2.5)
		for k := 6; k < 26; k++ { // so many strays that a small sample shows them
			b[i+k].Vector = noise(rng, 0)
		}
	}
	rng.Shuffle(len(b), func(i, j int) { b[i], b[j] = b[j], b[i] })
	return b
}

// files maps names to contents.
type files map[string][]byte

// shards calls write with parts of unequal sizes.
func (c corpus) shards(n int, write func(number string, part corpus)) {
	edge := func(k int) int { return int(float64(len(c)) * math.Pow(float64(k)/float64(n), 1.2)) }
	for k := range n {
		write(fmt.Sprintf("%02d", k), c[edge(k):edge(k+1)])
	}
}

// addJSON adds NAME-00.jsonl and so on.
func (f files) addJSON(t *testing.T, name string, c corpus, shards int) {
	c.shards(shards, func(number string, part corpus) {
		var text bytes.Buffer
		for _, r := range part {
			must(t, json.NewEncoder(&text).Encode(r))
		}
		f[name+"-"+number+".jsonl"] = text.Bytes()
	})
}

// addNumPy adds NAME-00.npy, with its ids in NAME-00.txt, and so on. A missing vector is NaN.
func (f files) addNumPy(name string, c corpus, shards int) {
	c.shards(shards, func(number string, part corpus) {
		x := mat.NewDense(len(part), dims, slices.Repeat([]float64{math.NaN()}, len(part)*dims))
		var ids []byte
		for i, r := range part {
			copy(x.RawRowView(i), r.Vector)
			ids = fmt.Appendln(ids, r.ID)
		}
		f[name+"-"+number+".npy"], f[name+"-"+number+".txt"] = npy.Matrix(x), ids
	})
}

// enter writes the files to a new working directory.
func (f files) enter(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, data := range f {
		must(t, os.MkdirAll(filepath.Dir(name), 0o755))
		must(t, os.WriteFile(name, data, 0o644))
	}
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
