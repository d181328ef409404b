package recovery

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/sensing/ngram"
	"example.com/embedverify/internal/sensing/sparse"
	"example.com/embedverify/internal/stats/seed"
	"example.com/embedverify/theory"
)

// A Bags is documents as bags of n-grams. It has a block for each n, from
// 1 up. A is block-diagonal, so each block is a problem of its own.
type Bags []bagBlock

type bagBlock struct {
	// grams are those of the whole corpus, and bags has a signal for each document sampled.
	grams [][]int
	bags  []sparse.Vector
}

// sampledBags is the sample that the checks of recovery share.
var sampledBags = &check.Shared[Bags]{Compute: func(ctx context.Context, p *check.Pass) (Bags, error) {
	c, err := corpusOfWords.Get(ctx, p)
	if err != nil {
		return nil, err
	}
	order := seed.Rand(p.Settings.Seed, "recovery/sample").Perm(len(c.documents))
	s := c.bags(p.Settings.NGrams, order[:min(len(order), cmp.Or(p.Settings.Sample, check.DefaultDocuments))])
	err = fitsSensing(s.size(), c.Dims, "documents")
	for _, block := range s {
		err = cmp.Or(err, fitsSensing(len(block.grams), c.Dims, "n-grams"))
	}
	if err != nil {
		return nil, check.BadInput(err)
	}
	return s, nil
}}

// bags returns the chosen documents' bags, of up to longest words an n-gram.
func (c *Corpus) bags(longest int, chosen []int) (s Bags) {
	for n := 1; n <= longest; n++ {
		grams, all := ngram.Number(c.documents, n)
		if len(grams) == 0 {
			break
		}
		block := bagBlock{grams: grams}
		for _, i := range chosen {
			block.bags = append(block.bags, ngram.Bag(all[i]))
		}
		s = append(s, block)
	}
	return s
}

func (s Bags) size() int { return len(s[0].bags) }

// columns returns the unit vectors of the block's n-grams.
func (b bagBlock) columns(words *mat.Dense) *mat.Dense {
	if len(b.grams[0]) == 1 {
		return words // which the corpus numbers in the same order
	}
	m := generators.ProductVectors(words, b.grams)
	ToUnitRows(m)
	return m
}

// scrambled returns random signals with the documents' counts: on columns drawn
// uniformly and, if asked, with random signs.
func (s Bags) scrambled(rng *rand.Rand, signed bool) Bags {
	out := slices.Clone(s)
	for n, block := range s {
		out[n].bags = nil
		for _, bag := range block.bags {
			out[n].bags = append(out[n].bags, sparse.Scatter(rng, bag.Value, len(block.grams), signed))
		}
	}
	return out
}

// Predicted returns a function that gives each document's chance of recovery
// from random vectors of some dimension.
func (s Bags) Predicted(nonNegative bool) func(dims int) []float64 {
	transitions := make([]map[int]theory.Transition, len(s))
	for n, block := range s {
		transitions[n] = map[int]theory.Transition{}
		for _, bag := range block.bags {
			k := len(bag.Index)
			if _, ok := transitions[n][k]; !ok {
				transitions[n][k] = theory.RecoveryTransition(k, len(block.grams), nonNegative)
			}
		}
	}
	return func(dims int) []float64 {
		chances := slices.Repeat([]float64{1}, s.size())
		for n, block := range s {
			for i, bag := range block.bags {
				chances[i] *= transitions[n][len(bag.Index)].Chance(dims)
			}
		}
		return chances
	}
}

// A ReadBack scores each document, from 0 to 1. A score is NaN where the solver gave up.
type ReadBack struct{ Exact, F1 Scores }

func Solver(name string) sparse.Method {
	return sparse.Method{Greedy: strings.HasPrefix(name, "omp"), NonNegative: strings.HasSuffix(name, "+")}
}

// Read compresses each signal, solves for it, and rounds the answer. Where the
// signals are counts, what is negative in the answer is then dropped.
func (s Bags) Read(ctx context.Context, p *check.Pass, task string, words Vectors, counts bool) (ReadBack, error) {
	n := s.size()
	common, total, tick := make([]float64, n), make([]float64, n), p.Counter(task, n*len(s))
	err := s.eachBlock(ctx, words, func(columns *mat.Dense, documents []int, bags []sparse.Vector) error {
		sums := make([][]float64, len(bags))
		for i, bag := range bags {
			sums[i] = sparse.Measure(columns, bag)
		}
		solutions, err := sparse.Solve(ctx, columns, sums, Solver(p.Settings.Solver), tick)
		for i, found := range solutions {
			both, all := overlap(found, bags[i], counts)
			common[documents[i]] += both
			total[documents[i]] += all
		}
		return err
	})
	if err != nil {
		return ReadBack{}, err
	}
	exact, f1 := make([]float64, n), make([]float64, n)
	for i := range n {
		f1[i] = 2 * common[i] / total[i]
		exact[i] = math.Floor(f1[i])
	}
	warnUnsolved(p, task, exact)
	return ReadBack{Scores{exact, words.draws}, Scores{f1, words.draws}}, nil
}

// overlap returns the count that a rounded answer and its signal have in common, and their total count.
func overlap(found sparse.Solution, signal sparse.Vector, counts bool) (common, total float64) {
	if !found.Converged {
		common = math.NaN()
	}
	total = floats.Norm(signal.Value, 1)
	for k, j := range found.X.Index {
		got, want := math.Round(found.X.Value[k]), signal.At(j)
		if got > 0 || !counts {
			total += math.Abs(got)
		}
		if got*want > 0 {
			common += min(math.Abs(got), math.Abs(want))
		}
	}
	return common, total
}

// Faces scores 1 for each document whose n-grams have a supporting hyperplane.
func (s Bags) Faces(ctx context.Context, p *check.Pass, task string, words Vectors) (Scores, error) {
	scores, tick := slices.Repeat([]float64{1}, s.size()), p.Counter(task, s.size()*len(s))
	err := s.eachBlock(ctx, words, func(columns *mat.Dense, documents []int, bags []sparse.Vector) error {
		var supports [][]int
		for _, bag := range bags {
			supports = append(supports, bag.Index)
		}
		faces, err := sparse.Faces(ctx, columns, supports, tick)
		for i, f := range faces {
			if !f.Converged {
				scores[documents[i]] = math.NaN()
			} else if f.Normal == nil {
				scores[documents[i]] *= 0
			}
		}
		return err
	})
	if err != nil {
		return Scores{}, err
	}
	warnUnsolved(p, task, scores)
	return Scores{scores, words.draws}, nil
}

// eachBlock calls do with each block of each draw of the vectors, and the
// documents that have that draw. Calls for different draws may overlap.
func (s Bags) eachBlock(ctx context.Context, words Vectors, do func(columns *mat.Dense, documents []int, bags []sparse.Vector) error) error {
	widest := 0
	for _, block := range s {
		widest = max(widest, len(block.grams))
	}
	return inLanes(ctx, min(words.draws, s.size()), widest*words.dims, func(draw int) error {
		vectors := words.draw(draw)
		for _, block := range s {
			var documents []int
			var bags []sparse.Vector
			for i := draw; i < s.size(); i += words.draws {
				documents, bags = append(documents, i), append(bags, block.bags[i])
			}
			if err := do(block.columns(vectors), documents, bags); err != nil {
				return err
			}
		}
		return nil
	})
}

func warnUnsolved(p *check.Pass, task string, scores []float64) {
	if lost := len(scores) - len(solvedScores(scores)); lost > 0 {
		p.Warn(fmt.Sprintf("%s: the solver did not converge on %d of %d documents; they count neither way, and widen the intervals", task, lost, len(scores)))
	}
}
