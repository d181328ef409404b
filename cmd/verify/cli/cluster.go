package cli

import (
	"context"
	"errors"

	"example.com/embedverify/generators"
	"example.com/embedverify/generators/stores"
	"example.com/embedverify/internal/dataset/remote"
)

// A Cluster opens inputs whose shards are read on other machines. Open and OpenPair are
// those of package stores, but they take patterns, and their sources make each pass themselves.
type Cluster interface {
	remote.Workers
	Open(ctx context.Context, o stores.Options, patterns ...string) (generators.Source, error)
	OpenPair(ctx context.Context, o stores.Options, patterns, reference []string) (set, earlier generators.Source, err error)
}

// spreads refuses a command that would not use a cluster. It is nil after --help.
func spreads(c command) error {
	switch c := c.(type) {
	case nil, *compressCommand, *historyCommand:
		return nil
	case *searchCommand:
		switch {
		case c.Search.Queries == nil:
			return errors.New("on several machines, search needs --queries")
		case c.Index != "":
			return errors.New("an index is searched on one machine only; give what it returns as --results")
		}
		return nil
	case *dataCommand:
		if c.Reference != nil && c.Own.Search.Queries != nil {
			return errors.New("a set and its reference are searched on one machine only; leave out --queries")
		}
		return nil
	}
	return errors.New(`only "data", "search" and "compress" run on several machines`)
}

func (j *job) open(ctx context.Context, o stores.Options, paths []string) (generators.Source, error) {
	if j.cluster != nil {
		return j.cluster.Open(ctx, o, paths...)
	}
	return stores.Open(ctx, o, paths...)
}

func (j *job) openPair(ctx context.Context, o stores.Options, paths, reference []string) (set, earlier generators.Source, err error) {
	if j.cluster != nil {
		return j.cluster.OpenPair(ctx, o, paths, reference)
	}
	return stores.OpenPair(ctx, o, paths, reference)
}
