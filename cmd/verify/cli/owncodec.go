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

// ownCodecFlags have "verify data" search the whole set, and the whole of its reference.
type ownCodecFlags struct {
	Search           searchFlags `embed:""`
	Rescore          []int       `group:"Search" placeholder:"N" help:"How many times k rows these vectors return, for the reference to sort (default 1)."`
	ReferenceQueries []string    `group:"Search" placeholder:"FILE" sep:"none" help:"The same queries as the reference's model embeds them, if it is another. Repeat it for shards."`
}

// apply reports whether there is a search to make. A config file may hold these flags for "verify compress".
func (f ownCodecFlags) apply(j *job, s *checks.Settings, hasReference bool) (bool, error) {
	if hasReference && f.Search.Queries != nil {
		s.Search = f.Search.settings()
		s.Search.Rescore = f.Rescore
		return true, nil
	}
	s.Search.MinRecall = f.Search.MinRecall // The pipeline says that nothing judges it.
	if j.Config == "" && !reflect.ValueOf(f).IsZero() {
		return false, errors.New(`a search needs both --queries and --reference; to try the built-in codecs, run "verify compress"`)
	}
	return false, nil
}

// openCorpus samples the set and its reference, and keeps both open to be searched.
func (c *dataCommand) openCorpus(ctx context.Context, j *job, o stores.Options) (in checks.Input, err error) {
	corpus, flags := &checks.Corpus{ByID: c.IDs != nil}, c.Own.Search
	if corpus.Queries, err = flags.openQueries(ctx, j, flags.Queries, nil, c.Files, c.File.Reading); err != nil {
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
