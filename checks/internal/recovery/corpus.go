package recovery

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/sensing/ngram"
	"example.com/embedverify/internal/sensing/text"
	"example.com/embedverify/internal/stats"
	"example.com/embedverify/internal/stats/seed"
)

// A Corpus is a corpus in the terms of a table. Its words are numbered as
// they are met, so a table costs only the rows that the corpus uses.
type Corpus struct {
	Words []string
	Dims  int
	// Table has each word's unit vector. It is nil for Rademacher vectors.
	Table *mat.Dense
	// documents are those with a word in the table, cleaned for n-grams.
	documents [][]int
	labels    []string
}

const (
	// MaxEntries bounds each matrix to 800 MB.
	MaxEntries = 100_000_000
	// Without a corpus, this many documents of these lengths are drawn, from a
	// vocabulary of this size if there is no table either.
	zipfCount, zipfShortest, zipfLongest, zipfWords = 2000, 5, 30, 10000
)

var corpusOfWords = &check.Shared[*Corpus]{Compute: func(_ context.Context, p *check.Pass) (*Corpus, error) {
	c, err := newWordCorpus(p)
	if err != nil {
		return nil, check.BadInput(err)
	}
	return c, nil
}}

func newWordCorpus(p *check.Pass) (*Corpus, error) {
	in, c := p.Input.Words, &Corpus{}
	vocabulary, err := c.open(in)
	if err != nil {
		return nil, err
	}
	tokens, labels := corpusTokens(p, vocabulary)
	type entry struct{ row, number int } // in the table and in the corpus, or −1
	entries, all, known := map[string]*entry{}, 0, 0
	met := make([][]*entry, len(tokens))
	for i, document := range tokens {
		met[i] = make([]*entry, len(document))
		for k, w := range document {
			if met[i][k] = entries[w]; met[i][k] == nil {
				met[i][k] = &entry{-1, -1}
				entries[w] = met[i][k]
			}
		}
	}
	for i, w := range vocabulary {
		if e := entries[w]; e != nil && e.row < 0 && hasDirection(in.Table.Vectors.RawRowView(i)) {
			e.row = i
		}
	}
	for i, document := range met {
		words := make([]int, 0, len(document))
		for k, e := range document {
			if in.Table != nil && e.row < 0 {
				continue
			}
			if e.number < 0 {
				e.number, c.Words = len(c.Words), append(c.Words, tokens[i][k])
			}
			words = append(words, e.number)
		}
		all, known = all+len(document), known+len(words)
		if len(words) > 0 {
			c.documents, c.labels = append(c.documents, ngram.Clean(words, p.Settings.NGrams)), append(c.labels, labels[i])
		}
	}
	if err := c.reportCoverage(p, known, all, len(entries), len(tokens)); err != nil {
		return nil, err
	}
	if err := fitsSensing(len(c.Words), c.Dims, "words"); err != nil || in.Table == nil {
		return c, err
	}
	c.Table = linalg.New(len(c.Words), c.Dims)
	for j, w := range c.Words {
		c.Table.SetRow(j, in.Table.Vectors.RawRowView(entries[w].row))
	}
	ToUnitRows(c.Table)
	return c, nil
}

// open sets the dimension, and returns the table's words.
func (c *Corpus) open(in *check.Words) ([]string, error) {
	if in.Table == nil {
		if c.Dims = in.Rademacher; c.Dims < 1 {
			return nil, fmt.Errorf("the dimension must be at least 1, not %d", c.Dims)
		}
		return nil, nil
	}
	rows := 0
	if in.Table.Vectors != nil {
		rows, c.Dims = in.Table.Vectors.Dims()
	}
	switch {
	case rows != len(in.Table.Words):
		return nil, fmt.Errorf("%d words, but %d vectors", len(in.Table.Words), rows)
	case rows == 0 && !hasCorpus(in):
		return nil, errors.New("the table has no words")
	}
	return in.Table.Words, nil
}

func hasCorpus(w *check.Words) bool { return w.Documents != nil || w.Corpus != "" }

// corpusTokens returns the words and the label of each document.
func corpusTokens(p *check.Pass, vocabulary []string) (tokens [][]string, labels []string) {
	if in := p.Input.Words; hasCorpus(in) {
		for _, d := range in.Documents {
			tokens, labels = append(tokens, text.Tokens(d.Text)), append(labels, d.Label)
		}
		return tokens, labels
	}
	source := "the table's own order"
	if vocabulary == nil {
		source = fmt.Sprintf("%d words", zipfWords)
		for r := range zipfWords {
			vocabulary = append(vocabulary, fmt.Sprintf("word%d", r+1))
		}
	}
	law := generators.Zipf{Words: len(vocabulary), Shortest: zipfShortest, Longest: zipfLongest}
	for _, ranks := range law.Sample(seed.Rand(p.Settings.Seed, "recovery/zipf"), max(zipfCount, p.Settings.Sample)) {
		document := make([]string, len(ranks))
		for i, r := range ranks {
			document[i] = vocabulary[r]
		}
		tokens = append(tokens, document)
	}
	p.Warn(fmt.Sprintf("no corpus was given, so %d documents of %d to %d words were drawn by Zipf's law from %s; pass --docs to try real text",
		len(tokens), zipfShortest, zipfLongest, source))
	return tokens, make([]string, len(tokens))
}

// reportCoverage says how much of the corpus the table holds. Punctuation alone
// can be a fifth of a text's tokens, so "almost none" looks at distinct words too.
func (c *Corpus) reportCoverage(p *check.Pass, known, tokens, distinct, documents int) error {
	name := cmp.Or(p.Input.Words.Corpus, "the corpus")
	if tokens == 0 {
		return fmt.Errorf("%s has no words, so the coverage is 0%%", name)
	}
	share := float64(known) / float64(tokens)
	counts := fmt.Sprintf("%d of %d tokens, %d of %d distinct words", known, tokens, len(c.Words), distinct)
	if share < 0.05 || share < 0.25 && 10*len(c.Words) < distinct {
		return fmt.Errorf("the table's coverage of %s is only %.1f%% (%s); words are looked up in lower case", name, 100*share, counts)
	}
	if p.Input.Words.Table != nil {
		p.Measure(check.Measure{ID: "recovery/coverage", Value: share, Unit: check.Share, Note: counts})
	}
	if share < 0.8 {
		p.Warn(fmt.Sprintf("the table covers %.1f%% of %s (%s); the rest is dropped, which makes documents shorter and easier to recover", 100*share, name, counts))
	}
	if lost := documents - len(c.documents); lost > 0 {
		p.Warn(fmt.Sprintf("%d of %d documents have no word with a vector, and are left out", lost, documents))
	}
	return nil
}

func fitsSensing(count, dims int, what string) error {
	if dims > MaxEntries/count {
		return fmt.Errorf("%d %s in %d dimensions are more than the %d million numbers that a matrix may hold; use a smaller corpus, dimension or --ngrams",
			count, what, dims, MaxEntries/1_000_000)
	}
	return nil
}

func hasDirection(v []float64) bool {
	return !slices.ContainsFunc(v, func(x float64) bool { return !stats.Finite(x) }) &&
		slices.ContainsFunc(v, func(x float64) bool { return x != 0 })
}

// ToUnitRows scales each row that is not zero to length 1.
func ToUnitRows(m *mat.Dense) {
	for i := range m.RawMatrix().Rows {
		row := m.RawRowView(i)
		if norm := floats.Norm(row, 2); norm > 0 {
			for j := range row {
				row[j] /= norm
			}
		}
	}
}
