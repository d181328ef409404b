package queryfit

import (
	"flag"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"example.com/embedverify/generators"
	"example.com/embedverify/generators/vecfile"
	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/stats/seed"
	"example.com/embedverify/internal/testenv"
)

var powerDraws = flag.Int("power.draws", 0, "how many sets of queries TestPower draws for each size")

func unit(x []float32) []float32 {
	f32.Scale(x, x, float32(1/f32.Norm(x)))
	return x
}

// A model embeds a text as one of its topics plus noise, with a falling scale for each axis. Its columns are uncorrelated.
type model struct {
	topics [][]float64
	decay  float64
}

func newModel(rng *rand.Rand, topics int, decay float64) model {
	m := model{make([][]float64, topics), decay}
	for i := range m.topics {
		for range 96 {
			m.topics[i] = append(m.topics[i], rng.NormFloat64())
		}
	}
	return m
}

func (m model) embed(rng *rand.Rand, n int) (rows [][]float32) {
	for range n {
		var x []float32
		for j, v := range m.topics[rng.IntN(len(m.topics))] {
			x = append(x, float32((v+rng.NormFloat64())*math.Pow(float64(j+1), -m.decay)))
		}
		rows = append(rows, unit(x))
	}
	return rows
}

func verdict(t *testing.T, rows, queries [][]float32, from uint64) string {
	switch f, err := Measure(t.Context(), rows, queries, from); {
	case err != nil:
		t.Fatal(err)
	case f.Blind:
		return "blind"
	case f.Shortfall.High <= 0.5:
		return "fits"
	case f.Shortfall.Low > 0.5:
		return "other"
	}
	return "unsure"
}

func TestWhitenedAndPrincipalComponents(t *testing.T) {
	for name, decay := range map[string]float64{"whitened": 0, "principal components": 0.5} {
		rng := seed.Rand(1, name)
		own, other := newModel(rng, 400, decay), newModel(rng, 400, decay)
		rows := own.embed(rng, 1200)
		if got := verdict(t, rows, own.embed(rng, 100), 1); got != "fits" {
			t.Errorf("%s, with its own queries: %s", name, got)
		}
		if got := verdict(t, rows, other.embed(rng, 100), 1); got != "other" {
			t.Errorf("%s, with another model's, whose variances fall alike: %s", name, got)
		}
	}
}

// A weak structure, as a vector's first few dimensions have, lowers the line.
func TestFewDimensions(t *testing.T) {
	rng := seed.Rand(1, "few dimensions")
	draw := func(n int, correlation float64) (rows [][]float32) {
		for range n {
			x, z := make([]float32, 64), rng.NormFloat64()
			for j := range x {
				z = correlation*z + math.Sqrt(1-correlation*correlation)*rng.NormFloat64()
				x[j] = float32(z)
			}
			rows = append(rows, unit(x))
		}
		return rows
	}
	rows := draw(1500, 0.45) // Its own gain is 1.5, and that of the second queries 1.2.
	for i, want := range []string{"fits", "fits", "other"} {
		correlation := []float64{0.45, 0.2, 0}[i]
		if got := verdict(t, rows, draw(300, correlation), 1); got != want {
			t.Errorf("queries with a correlation of %g: %s, want %s", correlation, got, want)
		}
	}
}

func TestARandomCorpusConvictsNobody(t *testing.T) {
	rng := seed.Rand(1, "noise")
	noise := model{topics: [][]float64{make([]float64, 64)}}
	if got := verdict(t, noise.embed(rng, 1000), noise.embed(rng, 200), 1); got != "blind" {
		t.Errorf("got %s", got)
	}
}

const lsa, glove, spacy, bge, news = "cranfield/lsa", "cranfield/glove", "cranfield/spacy", "retrieval/vectors", "sets/news-christian-forsale/"

// public returns up to 1,400 rows of a public set, in random order, cut to 300 dimensions.
func public(t *testing.T, rng *rand.Rand, name string) (rows [][]float32) {
	source, err := vecfile.Open(t.Context(), vecfile.Options{}, filepath.Join(filepath.Dir(testenv.Data(t, "cranfield")), name+".npy"))
	if err == nil {
		_, err = source.Scan(t.Context(), func(r *generators.Row) error {
			x := make([]float32, min(len(r.Values), 300))
			if f32.Narrow(x, r.Values[:len(x)], 1); f32.Norm(x) > 0 {
				rows = append(rows, unit(x))
			}
			return nil
		})
	}
	if err != nil {
		t.Fatal(err)
	}
	rng.Shuffle(len(rows), func(i, j int) { rows[i], rows[j] = rows[j], rows[i] })
	return rows[:min(len(rows), 1400)]
}

// TestPower counts the verdicts on public sets, for the table in docs/search.md.
func TestPower(t *testing.T) {
	if *powerDraws == 0 {
		t.Skip("give -power.draws")
	}
	rng := seed.Rand(1, "power")
	load := func(name string) [][]float32 { return public(t, rng, name) }
	for _, kind := range []struct {
		name  string
		pairs [][2]string
	}{
		{"own", [][2]string{{lsa, lsa + "-queries"}, {glove, glove + "-queries"}, {spacy, spacy + "-queries"}, {bge, "retrieval/queries"}}},
		{"other subject", [][2]string{{glove, news + "glove100"}, {spacy, news + "spacy300"}, {news + "glove100", glove + "-queries"}, {news + "spacy300", spacy + "-queries"}}},
		{"other model", [][2]string{{lsa, spacy + "-queries"}, {spacy, lsa + "-queries"}, {spacy, "retrieval/queries"}, {bge, spacy + "-queries"}}},
	} {
		sizes := []int{5, 10, 20, 50, 100}
		counts := make([]map[string]int, len(sizes))
		for i := range counts {
			counts[i] = map[string]int{}
		}
		for _, pair := range kind.pairs {
			rows, all := load(pair[0]), load(pair[1])
			for i, n := range sizes {
				for range *powerDraws {
					rng.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
					counts[i][verdict(t, rows, slices.Clone(all[:n]), rng.Uint64())]++
				}
			}
		}
		for i, n := range sizes {
			t.Logf("%s, %d queries: %v", kind.name, n, counts[i])
			if wrong := map[bool]string{true: "fits", false: "other"}[kind.name == "other model"]; 100*counts[i][wrong] > len(kind.pairs)**powerDraws {
				t.Errorf("over 1%% of the verdicts are %q", wrong)
			}
		}
	}
}
