package queryfit

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/stats/seed"
	"example.com/embedverify/internal/testenv"
)

func rowsOf(m *mat.Dense) (rows [][]float32) {
	n, p := m.Dims()
	for i := range n {
		x := make([]float32, p)
		f32.Narrow(x, m.RawRowView(i), 1)
		rows = append(rows, unit(x))
	}
	return rows
}

func rotated(t *testing.T, rng *rand.Rand, rows [][]float32) [][]float32 {
	rotation := testenv.Gaussian(rng.Uint64(), len(rows[0]), len(rows[0]))
	if err := linalg.Orthonormalize(rotation); err != nil {
		t.Fatal(err)
	}
	return rowsOf(linalg.Mul(dense(rows), rotation))
}

func less(rows [][]float32, mean []float64) [][]float32 {
	m := dense(rows)
	m.Apply(func(_, j int, v float64) float64 { return v - mean[j] }, m)
	return rowsOf(m)
}

// mixVerdict judges a batch as the checks do: a tenth of it, or of 25, may be foreign.
func mixVerdict(t *testing.T, rows, batch [][]float32, likeRows bool, from uint64) string {
	harmless := float64(max(len(batch), 25)) / 10
	switch m, err := Unmix(rows, Batch{Vectors: batch, LikeRows: likeRows, Harmless: harmless}, from); {
	case err != nil:
		t.Fatal(err)
	case m.Foreign.Low > harmless:
		return "mixed"
	case m.Foreign.Value > harmless:
		return "unsure"
	case m.Foreign.High > harmless:
		return "blind"
	}
	return "fits"
}

func TestAMinorityIsCounted(t *testing.T) {
	rng := seed.Rand(1, "minority")
	own := newModel(rng, 400, 0.5)
	rows, offset := own.embed(rng, 1000), make([]float64, 96)
	offset[0] = 1
	other := rotated(t, rng, own.embed(rng, 60))
	for name, foreign := range map[string][][]float32{
		"rotated": other, "noise": rowsOf(testenv.Gaussian(1, 60, 96)), "moved along the rows' first axis": less(other, offset),
	} {
		m, err := Unmix(rows, Batch{Vectors: slices.Concat(foreign, own.embed(rng, 140))}, 1)
		if f := m.Foreign; err != nil || f.Low < 30 || f.Low > 60 || f.High < 45 || f.High > 75 || m.Suspects[40] >= 60 {
			t.Errorf("60 of 200 are %s: %+v (error %v)", name, m, err)
		}
	}
	if got := mixVerdict(t, rows, newModel(rng, 400, 0.5).embed(rng, 200), false, 1); got != "fits" {
		t.Errorf("on other topics: %s", got)
	}
}

func TestNoSoundBatchIsCalledMixed(t *testing.T) {
	rng := seed.Rand(1, "sound batches")
	for _, likeRows := range []bool{false, true} {
		// In a whitened corpus, a vector with no close row cannot be told from a foreign one.
		white := newModel(rng, 400, 0)
		batch := slices.Concat(white.embed(rng, 140), newModel(rng, 400, 0).embed(rng, 60))
		if got := mixVerdict(t, white.embed(rng, 1000), batch, likeRows, 1); got != "blind" {
			t.Errorf("whitened, with some on other topics: %s", got)
		}
		// A few classes lose what marks them with the axes that the batch shares.
		for _, classes := range []int{1, 2, 3, 4, 5, 10} {
			all := newModel(rng, classes, 0).embed(rng, 800)
			all = less(all, meanOf(all))
			for _, n := range []int{MinQueries, 15, 200} {
				if got := mixVerdict(t, all[200:], all[:n], likeRows, 1); got == "mixed" {
					t.Errorf("%d vectors of %d classes: %s", n, classes, got)
				}
			}
		}
	}
}

// TestMixturePower counts the verdicts on public sets, for the tables in docs/search.md and docs/gate.md.
func TestMixturePower(t *testing.T) {
	if *powerDraws == 0 {
		t.Skip("give -power.draws")
	}
	const ibm = "sets/news-ibm-mac/"
	rng := seed.Rand(1, "mixtures")
	for _, kind := range []struct {
		name     string
		likeRows bool
		// pairs name a corpus and its batches. With no second name, rows are held out.
		pairs [][2]string
		// sizes are those of a batch, and of its foreign part.
		sizes [][2]int
	}{
		{
			"queries", false,
			[][2]string{
				{lsa, lsa + "-queries"},
				{glove, glove + "-queries"},
				{spacy, spacy + "-queries"},
				{bge, "retrieval/queries"},
				{glove, news + "glove100"},
				{spacy, news + "spacy300"},
				{news + "glove100", glove + "-queries"},
				{news + "spacy300", spacy + "-queries"},
			},
			[][2]int{{20, 0}, {200, 0}, {200, 30}, {200, 40}, {200, 60}, {200, 120}, {50, 15}},
		},
		{
			"new rows of a centred corpus", true,
			[][2]string{{lsa}, {glove}, {spacy}, {bge}, {glove, news + "glove100"}, {spacy, news + "spacy300"}, {news + "glove100", ibm + "glove100"}, {news + "spacy300", spacy}},
			[][2]int{{8, 0}, {15, 0}, {200, 0}, {8, 8}, {15, 15}, {200, 30}, {200, 40}, {200, 60}},
		},
	} {
		counts := map[[2]int]map[string]int{}
		for _, pair := range kind.pairs {
			rows := public(t, rng, pair[0])
			var all [][]float32
			if pair[1] == "" {
				all, rows = rows[:300], rows[300:]
			} else {
				all = public(t, rng, pair[1])
			}
			if mean := meanOf(rows); kind.likeRows {
				rows, all = less(rows, mean), less(all, mean)
			}
			for range *powerDraws {
				rng.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
				foreign := rotated(t, rng, all[:200])
				for _, size := range kind.sizes {
					if counts[size] == nil {
						counts[size] = map[string]int{}
					}
					counts[size][mixVerdict(t, rows, slices.Concat(foreign[:size[1]], all[size[1]:size[0]]), kind.likeRows, rng.Uint64())]++
				}
			}
		}
		for _, size := range kind.sizes {
			t.Logf("%s, %d of %d foreign: %v", kind.name, size[1], size[0], counts[size])
			if size[1] == 0 && 100*counts[size]["mixed"] > len(kind.pairs)**powerDraws {
				t.Error("over 1% of the sound batches are called mixed")
			}
		}
	}
}
