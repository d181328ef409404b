package cli

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
	"example.com/embedverify/generators/stores"
	"example.com/embedverify/generators/vecfile"
	"example.com/embedverify/internal/retrieval/index"
)

type searchCommand struct {
	Files      []string       `arg:"" name:"file" sep:"none" help:"The corpus: a file, several shards, a folder of them, or a store."`
	Search     searchFlags    `embed:""`
	Index      string         `group:"Search" xor:"index" placeholder:"FILE" help:"An index that is kept apart from the corpus (default: a store's own)."`
	IndexTable string         `group:"Search" placeholder:"NAME" help:"Table or collection of that index (default: that of --table)."`
	Results    string         `group:"Search" xor:"index" placeholder:"FILE" help:"What another engine returned: a TREC run, JSON of ids by query, or a matrix of row numbers."`
	Relevance  relevanceFlags `embed:""`

	Reference        []string `group:"Relevance" placeholder:"FILE" sep:"none" help:"The corpus as another model embeds it, to compare relevance with. Repeat it for shards."`
	ReferenceQueries []string `group:"Relevance" placeholder:"FILE" sep:"none" help:"The queries as the reference's model embeds them (default: those of --queries)."`
	ReferenceTable   string   `group:"Relevance" placeholder:"NAME" help:"Table or collection of the reference (default: that of --table)."`
	ReferenceColumn  string   `group:"Relevance" placeholder:"NAME" help:"Column of the reference that holds its vectors (default: that of --column)."`
	ReferenceIDs     []string `name:"reference-ids" group:"Relevance" placeholder:"FILE|COLUMN" sep:"none" help:"The ids of the reference (default: those of --ids)."`

	BadRows string       `group:"Gate" placeholder:"FILE" help:"List every bad row, with its id and cause, as .csv or .jsonl."`
	Reading readingFlags `embed:""`
}

// relevanceFlags name the rows and the queries, and say which go together.
type relevanceFlags struct {
	IDs      []string `name:"ids" group:"Relevance" placeholder:"FILE|COLUMN" sep:"none" help:"Each row's id: a column of the corpus, or a file. Repeat it, once a shard."`
	QueryIDs []string `name:"query-ids" group:"Relevance" placeholder:"FILE|COLUMN" sep:"none" help:"Each query's id, given as --ids is."`
	Qrels    string   `group:"Relevance" placeholder:"FILE" help:"Relevance judgements, in TREC's or BEIR's form, or as JSON."`
	NewModel bool     `group:"Relevance" help:"The queries are meant to differ from the baseline's."`
}

// load gives a corpus its judgements.
func (f relevanceFlags) load(ctx context.Context, j *job, corpus *checks.Corpus, queries []string) (err error) {
	switch {
	case queries == nil && (f.Qrels != "" || f.QueryIDs != nil):
		return errors.New("--qrels and --query-ids need --queries")
	case f.Qrels != "":
		corpus.Judgements, err = vecfile.LoadJudgements(ctx, vecfile.Options{Stdin: j.stdin}, f.Qrels)
	}
	return err
}

// files returns those that the flags may name.
func (f relevanceFlags) files() []string {
	return append(withoutColumns(slices.Concat(f.IDs, f.QueryIDs)), f.Qrels)
}

func (searchCommand) Help() string {
	return `Examples:

	verify search vectors.npy --queries queries.npy
	verify search index.faiss --queries queries.npy --min-recall 0.95
	verify search vectors.npy --ids ids.txt --queries queries.npy --query-ids query-ids.txt --results run.txt
	verify search vectors.npy --ids ids.txt --queries queries.npy --query-ids query-ids.txt --qrels qrels.txt`
}

func (c *searchCommand) run(ctx context.Context, j *job) error {
	corpus, err := c.open(ctx, j)
	if err != nil {
		return err
	}
	if corpus.Index, err = c.openIndex(ctx, j, corpus.Rows); err != nil {
		return err
	}
	if corpus.Index != nil {
		defer corpus.Index.Close()
	}
	if corpus.Index == nil && corpus.Queries == nil {
		return errors.New("there is nothing to check: give --queries, or a store that has an index, or --index")
	}
	if corpus.Index == nil && corpus.Results == nil && c.Search.MinRecall > 0 && j.Config == "" {
		return errors.New(`--min-recall is for an index, and the corpus has none; give --index or --results, or for codecs run "verify compress"`)
	}
	s, in := j.settings(), checks.Input{Search: corpus}
	s.Search, s.NewModel = c.Search.settings(), c.Relevance.NewModel
	files := slices.Concat(c.Files, c.Search.Queries, c.Reference, c.ReferenceQueries, []string{c.Index, c.Results}, c.Relevance.files(), withoutColumns(c.ReferenceIDs))
	p, err := j.begin(ctx, j.plan(s, met(in)...), files, c.BadRows)
	if err != nil {
		return err
	}
	return j.check(ctx, p, in)
}

func (c *searchCommand) open(ctx context.Context, j *job) (corpus *checks.Corpus, err error) {
	if c.Reference == nil && (c.ReferenceQueries != nil || c.ReferenceIDs != nil || c.ReferenceTable != "" || c.ReferenceColumn != "") {
		return nil, errors.New("the flags that begin with --reference- need --reference")
	}
	if c.Reference != nil && c.Relevance.Qrels == "" && j.Config == "" {
		return nil, errors.New(`--reference needs --qrels, to tell which is better; to compare their neighbours, run "verify data --reference --queries"`)
	}
	if c.Results != "" && c.Search.Queries == nil {
		return nil, errors.New("--results needs --queries, with the vectors that the engine was asked with")
	}
	corpus, o := &checks.Corpus{ByID: c.Relevance.IDs != nil}, c.Reading.options(j)
	o.Progress = nil // The search tells of its own passes.
	o.IDs, o.ReferenceIDs, o.ReferenceTable, o.ReferenceColumn = c.Relevance.IDs, c.ReferenceIDs, c.ReferenceTable, c.ReferenceColumn
	if c.Reference == nil {
		corpus.Rows, err = j.open(ctx, o, c.Files)
	} else {
		corpus.Rows, corpus.Reference, err = j.openPair(ctx, o, c.Files, c.Reference)
	}
	if err != nil {
		return nil, err
	}
	if err := c.Relevance.load(ctx, j, corpus, c.Search.Queries); err != nil {
		return nil, err
	}
	if c.Results != "" {
		if corpus.Results, err = vecfile.LoadResults(ctx, vecfile.Options{Stdin: j.stdin}, c.Results); err != nil {
			return nil, err
		}
	}
	if corpus.Queries, err = c.Search.openQueries(ctx, j, c.Search.Queries, c.Relevance.QueryIDs, c.Files, c.Reading); err != nil {
		return nil, err
	}
	earlier := readingFlags{Table: cmp.Or(c.ReferenceTable, c.Reading.Table), Column: cmp.Or(c.ReferenceColumn, c.Reading.Column)}
	corpus.ReferenceQueries, err = c.Search.openQueries(ctx, j, c.ReferenceQueries, c.Relevance.QueryIDs, c.Reference, earlier)
	return corpus, err
}

// openIndex returns nil if there is none to search.
func (c *searchCommand) openIndex(ctx context.Context, j *job, rows generators.Source) (index.Index, error) {
	switch {
	case c.Results != "":
		return nil, nil
	case c.Index != "":
		o := c.Reading.options(j)
		o.Table = cmp.Or(c.IndexTable, o.Table)
		return stores.OpenIndex(ctx, o, c.Index, c.Search.Metric)
	}
	return index.Of(ctx, rows, c.Search.Metric)
}

// met returns the needs that a corpus meets.
func met(in checks.Input) []checks.Need {
	all := []checks.Need{checks.NeedsCorpus, checks.NeedsCodecs, checks.NeedsQueries, checks.NeedsIndex, checks.NeedsJudgements}
	return slices.DeleteFunc(all, func(need checks.Need) bool { return !in.Has(need) })
}
