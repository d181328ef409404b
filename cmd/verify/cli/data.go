package cli

import (
	"context"
	"errors"
	"slices"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
	"example.com/embedverify/generators/stores"
)

type dataCommand struct {
	Files           []string        `arg:"" name:"file" sep:"none" help:"Vectors: a file, several shards, a folder of them, a store, or - for standard input."`
	Reference       []string        `group:"Gate" placeholder:"FILE" sep:"none" help:"An earlier embedding of the same rows, for the drift checks. Repeat it for shards."`
	ReferenceTable  string          `group:"Gate" placeholder:"NAME" help:"Table or collection of the reference (default: that of --table)."`
	ReferenceColumn string          `group:"Gate" placeholder:"NAME" help:"Column of the reference that holds its vectors (default: that of --column)."`
	IDs             []string        `name:"ids" group:"Gate" placeholder:"FILE|COLUMN" sep:"none" help:"Each row's id: a column of the input, or a file. An id must keep its vector. Repeat it, once a shard."`
	ReferenceIDs    []string        `name:"reference-ids" group:"Gate" placeholder:"FILE|COLUMN" sep:"none" help:"The ids of the reference (default: those of --ids)."`
	Texts           []string        `group:"Gate" placeholder:"FILE|COLUMN" sep:"none" help:"Each row's text, or a hash of it: a column, or a file with one on each line. It tells an edit from damage, and is never stored."`
	ReferenceTexts  []string        `group:"Gate" placeholder:"FILE|COLUMN" sep:"none" help:"The texts of the reference (default: the column of --texts)."`
	History         string          `group:"Gate" placeholder:"DIR" help:"Compare every row with the runs accepted in this folder, which the first run makes."`
	Accept          bool            `group:"Gate" help:"Tonight's change is meant: take it into the history."`
	BadRows         string          `group:"Gate" placeholder:"FILE" help:"List every bad row, with its id and cause, as .csv or .jsonl."`
	NewModel        bool            `group:"Gate" help:"Every vector is meant to change: fail on rows left in the old space, and say whether to rebuild the index."`
	Own             ownCodecFlags   `embed:""`
	File            fileFlags       `embed:""`
	Group           groupFlags      `embed:""`
	Set             setFlags        `embed:""`
	Classifier      classifierFlags `embed:""`
}

func (dataCommand) Help() string {
	return `Examples:

	verify data vectors.npy --labels labels.txt
	verify data reviews.parquet --column embedding --ids id --texts text --history state --bad-rows bad.csv
	verify data reviews.parquet --column embedding --ids id --out baseline.json
	verify data reviews.parquet --column embedding --ids id --baseline baseline.json --bad-rows bad.csv
	verify data int8.npy --labels labels.txt --reference float32.npy --only 'drift/*'
	verify data decoded.npy --reference float32.npy --queries queries.npy --min-recall 0.9`
}

func (c *dataCommand) run(ctx context.Context, j *job) error {
	s := c.Set.settings(j)
	c.Classifier.apply(&s)
	s.NewModel = c.NewModel
	o := c.File.options(j, s)
	o.IDs, o.ReferenceIDs, o.ReferenceColumn, o.ReferenceTable = c.IDs, c.ReferenceIDs, c.ReferenceColumn, c.ReferenceTable
	o.Texts, o.ReferenceTexts = c.Texts, c.ReferenceTexts
	c.Group.apply(&s, &o.Options)
	needs, err := c.needs()
	if err != nil {
		return err
	}
	searches, err := c.Own.apply(j, &s, c.Reference != nil)
	if err != nil {
		return err
	}
	needs = append(needs, searches...)
	if c.Texts != nil {
		needs = append(needs, checks.NeedsTexts)
	}
	plan := j.plan(s, needs...)
	plan.IDs, plan.History, plan.Accept = c.IDs != nil, c.History, c.Accept
	p, err := j.begin(ctx, plan, slices.Concat(c.Files, c.Reference, c.Own.Search.Queries, c.Own.ReferenceQueries, tagFiles(o.Options)), c.BadRows)
	if err != nil {
		return err
	}
	read := c.read
	if searches != nil {
		read = c.openCorpus
	}
	in, err := read(ctx, j, o)
	switch {
	case err != nil:
		return err
	case c.Texts != nil && in.Set.Texts == nil:
		return errors.New("every text of --texts is blank; name the file or column that holds them")
	}
	return j.check(ctx, p, in)
}

// read samples the set, and its reference if it has one.
func (c *dataCommand) read(ctx context.Context, j *job, o stores.Options) (in checks.Input, err error) {
	if c.Reference == nil {
		rows, err := j.open(ctx, o, c.Files)
		if err == nil {
			in.Set, err = generators.Collect(ctx, o.Sampling(), rows)
		}
		return in, err
	}
	rows, earlier, err := j.openPair(ctx, o, c.Files, c.Reference)
	if err == nil {
		in.Set, in.Reference, err = generators.CollectPair(ctx, o.Sampling(), rows, earlier)
	}
	return in, err
}

// needs returns the needs that the flags meet, and refuses a flag that would do nothing.
func (c *dataCommand) needs() ([]checks.Need, error) {
	switch {
	case c.Reference == nil && c.ReferenceColumn != "":
		return nil, errors.New("--reference-column needs --reference, which may name the same file")
	case c.Reference == nil && c.ReferenceTable != "":
		return nil, errors.New("--reference-table needs --reference, which may name the same store")
	case c.ReferenceIDs != nil && (c.Reference == nil || c.IDs == nil):
		return nil, errors.New("--reference-ids needs --reference and --ids")
	case c.ReferenceTexts != nil && (c.Reference == nil || c.Texts == nil):
		return nil, errors.New("--reference-texts needs --reference and --texts")
	case c.Reference == nil:
		return []checks.Need{checks.NeedsSet}, nil
	case c.IDs == nil:
		return []checks.Need{checks.NeedsSet, checks.NeedsReference, checks.NeedsEarlier}, nil
	}
	return []checks.Need{checks.NeedsSet, checks.NeedsReference, checks.NeedsEarlier, checks.NeedsIDs}, nil
}
