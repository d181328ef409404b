package cli

import (
	"context"
	"fmt"
	"slices"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators/sample"
	"example.com/embedverify/report"
)

type allCommand struct {
	Theory     theoryCommand   `embed:""`
	Set        setFlags        `embed:""`
	Classifier classifierFlags `embed:""`
	Solver     solverFlags     `embed:""`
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
	c.Classifier.apply(&s)
	c.Solver.apply(&s)
	p, err := j.start(ctx, s, nil, checks.NeedsNothing, checks.NeedsSet, checks.NeedsWords)
	if err != nil {
		return err
	}
	bundled, err := sample.Load()
	if err != nil {
		return err
	}
	first, err := p.Check(ctx, checks.Input{Set: bundled.GloVe})
	if err != nil {
		return err
	}
	if slices.ContainsFunc(p.List, func(c checks.Check) bool { return c.Needs == checks.NeedsNothing }) {
		j.preview(first.Results)
	}
	// The distances of tf-idf vectors are far from Gaussian, so some checks must reject them.
	control := checks.Input{Case: "tf-idf", Control: true, Set: bundled.TFIDF}
	list := slices.DeleteFunc(slices.Clone(p.List), func(c checks.Check) bool { return c.Gate.Rejects != control.Case })
	rejected, err := checks.Run(ctx, list, p.Settings, control)
	if err != nil {
		return err
	}
	p.Add(rejected, control)
	rest := theoremInput(bundled)
	rest.Words = bundledWords(bundled)
	return j.check(ctx, p, rest)
}

// preview gives the reader of a table the sample's verdicts, while the slower theorems run.
func (j *job) preview(results []checks.Result) {
	if report.Format(j.Format) != report.Table || len(results) == 0 {
		return
	}
	passed := slices.DeleteFunc(slices.Clone(results), func(res checks.Result) bool { return res.Verdict != checks.Passed })
	j.progress.clear()
	fmt.Fprintf(j.stdout, "The bundled sample of real vectors passes %d of %d checks. The theorems follow.\n\n", len(passed), len(results))
}

func bundledWords(bundled *sample.Sample) *checks.Words {
	return &checks.Words{Table: bundled.Table, Documents: bundled.Documents, Corpus: "WordNet glosses"}
}
