package generators

import (
	"math"
	"math/rand/v2"
	"strings"

	"github.com/cespare/xxhash/v2"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/stats/seed"
)

const (
	// Every subject draws on the common words, and has words of its own.
	commonWords, subjectWords = 400, 300
	// Beside the words' sum, of norm 1, a vector has a part that no bag of words predicts, and the mean of all vectors.
	unpredictableNorm, meanNorm = 0.5, 0.9
)

// A language makes texts on some subjects, and vectors that follow from them. Each word has a random
// meaning, and a text's meaning is the weighted sum of its words', bent by tanh.
type language struct {
	seed     uint64
	dims     int
	meanings map[string][]float64
	// subjects holds each subject's words, the most frequent first. The common words come before the first.
	subjects [][]string
}

func newLanguage(rng *rand.Rand, dims int) *language {
	l := &language{seed: rng.Uint64(), dims: dims, meanings: map[string][]float64{}}
	l.coin(rng, commonWords, make([]float64, dims))
	return l
}

// gaussian returns a vector of about the given norm, whose variances fall as those of real embeddings do.
func (l *language) gaussian(rng *rand.Rand, norm float64) []float64 {
	v, total := make([]float64, l.dims), 0.0
	for j := range v {
		variance := 1 / float64(j+4)
		v[j], total = rng.NormFloat64()*math.Sqrt(variance), total+variance
	}
	floats.Scale(norm/math.Sqrt(total), v)
	return v
}

// coin adds a list of new words, whose meanings lie about a centre. The more frequent a word, the less it weighs.
func (l *language) coin(rng *rand.Rand, count int, centre []float64) {
	const consonants, vowels = "bdfghklmnprstvz", "aeiou"
	var words []string
	for len(words) < count {
		var word []byte
		for range 2 + rng.IntN(3) {
			word = append(word, consonants[rng.IntN(len(consonants))], vowels[rng.IntN(len(vowels))])
		}
		if l.meanings[string(word)] == nil {
			meaning := l.gaussian(rng, 1)
			floats.Add(meaning, centre)
			floats.Scale(math.Log(float64(2+len(words))), meaning)
			l.meanings[string(word)], words = meaning, append(words, string(word))
		}
	}
	l.subjects = append(l.subjects, words)
}

// addSubject returns the number of a new subject, from 1.
func (l *language) addSubject(rng *rand.Rand) int {
	l.coin(rng, subjectWords, l.gaussian(rng, 0.35))
	return len(l.subjects) - 1
}

// text returns a text on a subject, with about as many common words as words of the subject's own.
func (l *language) text(rng *rand.Rand, subject int) string {
	var words []string
	for _, from := range [][]string{l.subjects[0], l.subjects[subject]} {
		for _, rank := range (Zipf{len(from), 3, 8}).Sample(rng, 1)[0] {
			words = append(words, from[rank])
		}
	}
	rng.Shuffle(len(words), func(i, j int) { words[i], words[j] = words[j], words[i] })
	return strings.Join(words, " ")
}

// An embedder is one model of a language. It ignores case and spacing.
type embedder struct {
	*language
	version  int
	mean     []float64
	rotation *mat.Dense
}

func (l *language) embedder(version int) (embedder, error) {
	rng := seed.Rand(l.seed, "model", version)
	rotation, err := haarFrame(rng, l.dims, l.dims)
	return embedder{l, version, l.gaussian(rng, meanNorm), rotation}, err
}

func (e embedder) embed(text string) []float64 {
	words, sum := strings.Fields(strings.ToLower(text)), make([]float64, e.dims)
	for _, word := range words {
		floats.Add(sum, e.meanings[word])
	}
	norm, bend := floats.Norm(sum, 2), math.Sqrt(float64(e.dims))/2
	v := e.gaussian(seed.Rand(e.seed^xxhash.Sum64String(strings.Join(words, " ")), "word order", e.version), unpredictableNorm)
	for j := range v {
		v[j] += e.mean[j] + math.Tanh(bend*sum[j]/norm)/bend
	}
	linalg.MulVec(sum, e.rotation, v)
	floats.Scale(1/floats.Norm(sum, 2), sum)
	return sum
}
