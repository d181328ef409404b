package cli

import (
	"context"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators/sample"
)

type theoryCommand struct {
	Cases int `group:"Method" positive:"" placeholder:"N" help:"How many cases to draw for each theorem (default: each theorem's own number)."`
}

func (theoryCommand) Help() string {
	return `A failure prints the shrunk counterexample, and the command that repeats it.

Examples:

	verify theory
	verify theory --only 'recovery/*' --cases 100 --seed 7`
}

func (c *theoryCommand) run(ctx context.Context, j *job) error {
	s := j.settings()
	s.Cases = c.Cases
	p, err := j.start(ctx, s, nil, checks.NeedsNothing)
	if err != nil {
		return err
	}
	bundled, err := sample.Load()
	if err != nil {
		return err
	}
	return j.check(ctx, p, theoremInput(bundled))
}

func theoremInput(bundled *sample.Sample) checks.Input {
	return checks.Input{Theorems: &checks.Theorems{Real: bundled.GloVe, Control: bundled.TFIDF, Words: bundled.Table}}
}
