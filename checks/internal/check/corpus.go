package check

import (
	"cmp"
	"fmt"
	"slices"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/retrieval/codec"
	"example.com/embedverify/internal/retrieval/index"
	"example.com/embedverify/internal/retrieval/relevance"
)

// A Corpus is vectors that are searched. No sample is taken: each source is
// streamed, more than once. A [generators.Set] with a matrix of your own is a source.
type Corpus struct {
	// Rows are the vectors. If Queries is nil, some rows are held out as queries.
	Rows, Queries generators.Source
	// Reference, if set, is an earlier embedding of the same rows. Rows then stands
	// in for a codec, and is judged by what the reference finds for the Queries.
	// ReferenceQueries are those queries as the reference's model embeds them, if it is another.
	Reference, ReferenceQueries generators.Source
	// ByID matches rows with the reference's by their ids, and leaves out those that only one has.
	// Otherwise both have the same rows in the same order.
	ByID bool
	// Judgements holds, by the id of a query and then of a row, how relevant the row is: 0 for not
	// at all, and more for better. A row or a query that has no id goes by its position, from 0.
	Judgements map[string]map[string]int
	// Index is set against an exact search. Results stand in for one that cannot be opened.
	Index   index.Index
	Results *Results
}

// Results are the rows that an engine returned for each query.
type Results = relevance.Results

// Searched returns the corpus that the input has, in either field, or nil.
func (in Input) Searched() *Corpus { return cmp.Or(in.Search, in.Corpus) }

// Search holds the settings for a [Corpus]. A zero field takes its default.
type Search struct {
	// K is how many neighbours a query wants (default 10).
	K int `json:"k"`
	// Metric is "cosine", "dot" or "l2" (default: a store's own, or else "cosine").
	Metric string `json:"metric"`
	// Codecs are names such as "dims:256+int8" (default: those that suit the dimension).
	Codecs []string `json:"codecs,omitempty"`
	// Rescore lists how many times K rows a codec returns, for the exact vectors to sort (default 1 and 4).
	Rescore []int `json:"rescore,omitempty"`
	// Rows lists the sizes of corpus for which recall is forecast.
	Rows []int `json:"rows,omitempty"`
	// MinRecall is the least recall that will do.
	MinRecall float64 `json:"min_recall,omitempty"`
}

// A search keeps sorted lists of K × Rescore rows, whose cost grows as their square.
const maxFound, maxForecast = 10_000, 1e12

// WithDefaults returns s with its zero fields filled in, and its numbers in order. Codecs stays empty.
func (s Search) WithDefaults() Search {
	s.K, s.Metric = cmp.Or(s.K, 10), cmp.Or(s.Metric, string(codec.Cosine))
	if len(s.Rescore) == 0 {
		s.Rescore = []int{1, 4}
	}
	s.Rescore, s.Rows = slices.Compact(slices.Sorted(slices.Values(s.Rescore))), slices.Compact(slices.Sorted(slices.Values(s.Rows)))
	return s
}

func (s Search) validate() error {
	s = s.WithDefaults()
	switch least, most := s.Rescore[0], slices.Max(s.Rescore); {
	case s.K < 1:
		return fmt.Errorf("k must be at least 1, not %d", s.K)
	case !slices.Contains([]codec.Metric{codec.Cosine, codec.Dot, codec.L2}, codec.Metric(s.Metric)):
		return fmt.Errorf("metric must be cosine, dot or l2, not %q", s.Metric)
	case least < 1:
		return fmt.Errorf("rescore must be at least 1, not %d", least)
	case most > maxFound/s.K:
		return fmt.Errorf("k times rescore must be at most %d rows, and k is %d and rescore %d", maxFound, s.K, most)
	case !(s.MinRecall >= 0 && s.MinRecall < 1):
		return fmt.Errorf("min-recall must be a fraction below 1, such as 0.95, not %g", s.MinRecall)
	}
	for _, rows := range s.Rows {
		if rows < s.K || float64(rows) > maxForecast {
			return fmt.Errorf("rows must be from k, which is %d, to 10^12, written as in 100000000, not %d", s.K, rows)
		}
	}
	_, err := codec.ParseAll(s.Codecs)
	return err
}

// A Streamed input is a source of a [Corpus], as a check found it.
type Streamed struct {
	// Kind is "corpus", "queries", "reference" or "reference queries".
	Kind, Name, DType, Fingerprint string
	Rows, Dims                     int
}

// Describe records a source that the check read, for the report. The corpus gives the results their subject.
func (p *Pass) Describe(s Streamed) {
	if s.Kind == "corpus" {
		p.run.corpus = s.Name
	}
	if out := p.run.out; !p.Input.Control && !slices.Contains(out.Streamed, s) {
		at := len(out.Streamed)
		if s.Kind == "corpus" {
			at = 0
		}
		out.Streamed = slices.Insert(out.Streamed, at, s)
	}
}

// subject names what the check looks at.
func (p *Pass) subject() string {
	return cmp.Or(p.Input.subject(p.check.Needs), p.run.corpus, "the corpus")
}
