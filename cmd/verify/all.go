package main

import (
	"context"
	"slices"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators/sample"
	"example.com/embedverify/report"
)

type allCommand struct {
	Theory  theoryCommand `embed:""`
	Set     setFlags      `embed:""`
	Machine machineFlags  `embed:""`
	Solver  solverFlags   `embed:""`
}

func (allCommand) Help() string {
	return `The sample is 1,200 WordNet glosses with GloVe vectors. It needs no file and no network.

Examples:

	verify
	verify --seed 2 --out report.html`
}

func (c *allCommand) run(ctx context.Context, j *job) error {
	s := c.Set.settings(j)
	s.Cases = c.Theory.Cases
	c.Machine.apply(&s)
	c.Solver.apply(&s)
	list, err := j.choose(s, checks.NeedsNothing, checks.NeedsSet, checks.NeedsWords)
	if err != nil {
		return err
	}
	if err := j.prepare(s); err != nil {
		return err
	}
	bundled, err := sample.Load()
	if err != nil {
		return err
	}
	inputs := []checks.Input{theoremInput(bundled), {Set: bundled.GloVe, Words: bundledWords(bundled)}}
	outcome, err := checks.Run(ctx, list, s, inputs...)
	if err != nil {
		return err
	}

	// The distances of tf-idf vectors are far from Gaussian, so the law must reject them.
	law := slices.DeleteFunc(slices.Clone(list), func(c checks.Check) bool { return c.ID != "concentration/law" })
	control, err := checks.Run(ctx, law, s, checks.Input{Case: "tf-idf", Control: true, Set: bundled.TFIDF})
	if err != nil {
		return err
	}
	merge(outcome, control)
	return j.deliver(report.New(list, s, outcome, inputs...))
}

func bundledWords(bundled *sample.Sample) *checks.Words {
	return &checks.Words{Table: bundled.Table, Documents: bundled.Documents, Corpus: "WordNet glosses"}
}
