package cli

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/dataset/npy"
	"example.com/embedverify/internal/stats/seed"
)

// writeFixtures fills a folder with small files under the names that the manual uses.
func writeFixtures(dir string) error {
	rng := seed.Rand(1, "fixtures")
	set, err := generators.PaperMixture(200, 32, 2).Sample(rng)
	if err != nil {
		return err
	}
	changed := func(f func(i, j int, v float64) float64) []byte {
		var x mat.Dense
		x.Apply(f, set.X)
		return npy.Matrix(&x)
	}
	classes := mat.NewDense(len(set.Labels), 1, nil)
	for i, label := range set.Labels {
		if label != set.Labels[0] {
			classes.Set(i, 0, 1)
		}
	}
	var table, corpus bytes.Buffer
	for w := range 120 {
		fmt.Fprintf(&table, "w%d", w)
		for range 40 {
			fmt.Fprintf(&table, " %.4f", rng.NormFloat64())
		}
		table.WriteByte('\n')
	}
	for d := range 100 {
		fmt.Fprintf(&corpus, "%s\t", []string{"low", "high"}[d%2])
		for range 4 {
			fmt.Fprintf(&corpus, "w%d ", 40*(d%2)+rng.IntN(80))
		}
		corpus.WriteByte('\n')
	}
	normals, apart := make([]float64, 100*32), seed.Rand(1, "queries")
	for i := range normals {
		normals[i] = apart.NormFloat64()
	}
	clumps := mat.NewDense(1200, 32, nil) // thirty near-copies of each of forty rows
	clumps.Apply(func(i, j int, _ float64) float64 { return set.X.At(i/30, j) + 0.1*apart.NormFloat64() }, clumps)
	for name, data := range map[string][]byte{
		"vectors.npy": npy.Matrix(set.X),
		"labels.npy":  npy.Append(npy.Header(len(set.Labels)), classes.RawMatrix().Data),
		"int8.npy":    changed(func(_, _ int, v float64) float64 { return math.Round(25 * v) }),
		"noisy.npy":   changed(func(_, _ int, v float64) float64 { return v + 5*rng.NormFloat64() }),
		"holed.npy": changed(func(i, _ int, v float64) float64 {
			if i == 7 {
				return math.NaN()
			}
			return v
		}),
		"queries.npy": npy.Matrix(mat.NewDense(100, 32, normals)),
		"clumped.npy": npy.Matrix(clumps),
		"spiked.npy": changed(func(i, j int, v float64) float64 {
			if i == j { // Each dimension has a row that widens its range.
				return 1000
			}
			return v
		}),
		"cut.npy":    npy.Matrix(set.X)[:1000],
		"labels.txt": []byte(strings.Join(set.Labels, "\n")),
		"ids.txt":    []byte(strings.Join(numbered("doc-", len(set.Labels)), "\n")),
		"texts.txt":  []byte(strings.Join(numbered("text ", len(set.Labels)), "\n")),
		"short.txt":  []byte(strings.Join(set.Labels[1:], "\n")),
		"glove.txt":  table.Bytes(),
		"corpus.txt": corpus.Bytes(),
	} {
		err = errors.Join(err, os.WriteFile(filepath.Join(dir, name), data, 0o644))
	}
	return err
}

// numbered returns n ids.
func numbered(prefix string, n int) []string {
	ids := make([]string, n)
	for i := range ids {
		ids[i] = prefix + strconv.Itoa(i)
	}
	return ids
}
