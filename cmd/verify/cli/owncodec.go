package cli

import (
	"cmp"
	"context"
	"errors"
	"reflect"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
	"example.com/embedverify/generators/stores"
)

// ownCodecFlags have "verify data" check some queries and, with a reference, search the whole of both.
type ownCodecFlags struct {
	Search           searchFlags `embed:""`
	Rescore          []int       `group:"Search" placeholder:"N" help:"How many times k rows these vectors return, for the reference to sort (default 1)."`
	ReferenceQueries []string    `group:"Search" placeholder:"FILE" sep:"none" help:"The same queries as the reference's model embeds them, if it is another. Repeat it for shards."`
}

// apply returns the needs that the flags meet. A config file may hold them for "verify compress".
func (f ownCodecFlags) apply(j *job, s *checks.Settings, hasReference bool) ([]checks.Need, error) {
	if f.Search.Queries != nil {
		s.Search = f.Search.settings()
		s.Search.Rescore = f.Rescore
	}
	s.Search.MinRecall = f.Search.MinRecall // The gate says so, if nothing judges it.
	switch {
	case f.Search.Queries != nil && hasReference:
		return []checks.Need{checks.NeedsQueries, checks.NeedsCorpus}, nil
	case f.Search.Queries != nil && (j.Config != "" || f.Rescore == nil && f.ReferenceQueries == nil && f.Search.K == 0 && f.Search.MinRecall == 0):
		return []checks.Need{checks.NeedsQueries}, nil
	case j.Config == "" && !reflect.ValueOf(f).IsZero():
		return nil, errors.New(`a search needs both --queries and --reference; to try the built-in codecs, run "verify compress"`)
	}
	return nil, nil
}

// openCorpus samples the set and any reference, and keeps them open to be searched.
func (c *dataCommand) openCorpus(ctx context.Context, j *job, o stores.Options) (in checks.Input, err error) {
	corpus, flags := &checks.Corpus{ByID: c.IDs != nil}, c.Own.Search
	if corpus.Queries, err = flags.openQueries(ctx, j, flags.Queries, nil, c.Files, c.File.Reading); err != nil {
		return in, err
	}
	if c.Reference == nil {
		if corpus.Rows, err = j.open(ctx, o, c.Files); err == nil {
			in.Search = corpus
			in.Set, err = generators.Collect(ctx, o.Sampling(), corpus.Rows)
		}
		return in, err
	}
	earlier := readingFlags{Table: cmp.Or(c.ReferenceTable, c.File.Reading.Table), Column: cmp.Or(c.ReferenceColumn, c.File.Reading.Column)}
	if corpus.ReferenceQueries, err = flags.openQueries(ctx, j, c.Own.ReferenceQueries, nil, c.Reference, earlier); err != nil {
		return in, err
	}
	if corpus.Rows, corpus.Reference, err = stores.OpenPair(ctx, o, c.Files, c.Reference); err != nil {
		return in, err
	}
	in.Corpus = corpus
	in.Set, in.Reference, err = generators.CollectPair(ctx, o.Sampling(), corpus.Rows, corpus.Reference)
	return in, err
}
