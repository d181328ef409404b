package cli

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
)

type compressCommand struct {
	Files     []string       `arg:"" name:"file" sep:"none" help:"The corpus: a file, several shards, a folder of them, or a store."`
	Search    searchFlags    `embed:""`
	Codec     []string       `group:"Search" placeholder:"NAME" help:"float32, float16, bfloat16, int8, int7, int8-codes, int4, pq:M, bits, rotated-bits, dims:N, pca:N or random:N; join steps with +. Repeatable (default: those that suit the dimension)."`
	Rescore   []int          `group:"Search" placeholder:"N" help:"How many times k rows a codec returns, for the exact vectors to sort (default 1,4)."`
	Rows      []int          `group:"Search" placeholder:"N" help:"Forecast recall and memory for a corpus of this size. Repeatable."`
	Relevance relevanceFlags `embed:""`
	Reading   readingFlags   `embed:""`
}

// searchFlags are those of any search of a whole corpus.
type searchFlags struct {
	Queries       []string `group:"Search" placeholder:"FILE" sep:"none" help:"The vectors to search with. Repeat it for shards."`
	QueriesTable  string   `group:"Search" placeholder:"NAME" help:"Table or collection of the queries (default: that of --table, in a store of the same kind)."`
	QueriesColumn string   `group:"Search" placeholder:"NAME" help:"Column of the queries that holds their vectors (default: that of --column, in a file of the same kind)."`
	K             int      `group:"Search" name:"k" positive:"" placeholder:"N" help:"How many neighbours a query wants (default 10)."`
	Metric        string   `group:"Search" placeholder:"NAME" help:"cosine, dot or l2 (default: a store's own, or else cosine)."`
	MinRecall     float64  `group:"Gate" positive:"" placeholder:"X" help:"The least recall that will do, such as 0.95."`
}

func (f searchFlags) settings() checks.Search {
	return checks.Search{K: cmp.Or(f.K, checks.Search{}.WithDefaults().K), Metric: f.Metric, MinRecall: f.MinRecall}
}

// openQueries returns nil if there are no files. Queries with the extension of their corpus are read as it is.
func (f searchFlags) openQueries(ctx context.Context, j *job, files, ids, corpus []string, reading readingFlags) (generators.Source, error) {
	if files == nil {
		return nil, nil
	}
	if !strings.EqualFold(filepath.Ext(files[0]), filepath.Ext(corpus[0])) {
		reading = readingFlags{}
	}
	reading.Table, reading.Column = cmp.Or(f.QueriesTable, reading.Table), cmp.Or(f.QueriesColumn, reading.Column)
	o := reading.options(j)
	o.IDs = ids
	queries, err := j.open(ctx, o, files)
	if err != nil {
		return nil, fmt.Errorf("the queries: %w", err)
	}
	return queries, nil
}

func (compressCommand) Help() string {
	return `Examples:

	verify compress vectors.npy --queries queries.npy
	verify compress vectors.npy --queries queries.npy --min-recall 0.95 --rows 1000000
	verify compress vectors.npy --codec dims:16+int8 --rescore 10 --min-recall 0.9`
}

func (c *compressCommand) run(ctx context.Context, j *job) error {
	s := j.settings()
	s.Search, s.NewModel = c.Search.settings(), c.Relevance.NewModel
	s.Search.Codecs, s.Search.Rescore, s.Search.Rows = c.Codec, c.Rescore, c.Rows
	s.Search = s.Search.WithDefaults()
	s.Search.Metric = c.Search.Metric // or else a store's own
	needs := []checks.Need{checks.NeedsCorpus, checks.NeedsCodecs}
	if c.Search.Queries != nil {
		needs = append(needs, checks.NeedsQueries)
	}
	p, err := j.start(ctx, s, slices.Concat(c.Files, c.Search.Queries, c.Relevance.files()), needs...)
	if err != nil {
		return err
	}
	o, corpus := c.Reading.options(j), &checks.Corpus{}
	o.IDs, o.Progress = c.Relevance.IDs, nil // The search tells of its own passes.
	if err := c.Relevance.load(ctx, j, corpus, c.Search.Queries); err != nil {
		return err
	}
	if corpus.Rows, err = j.open(ctx, o, c.Files); err != nil {
		return err
	}
	if corpus.Queries, err = c.Search.openQueries(ctx, j, c.Search.Queries, c.Relevance.QueryIDs, c.Files, c.Reading); err != nil {
		return err
	}
	return j.check(ctx, p, checks.Input{Corpus: corpus})
}
