package cli

import (
	"context"

	"example.com/embedverify/checks"
	"example.com/embedverify/report"
)

type explainCommand struct {
	ID string `arg:"" optional:"" help:"A check's id. Without one, the checks are listed."`
}

func (explainCommand) Help() string {
	return `Gives a check's claim, its method, its tolerance with the reason, and what a FAIL means.

Examples:

	verify explain
	verify explain concentration/law`
}

func (c *explainCommand) run(_ context.Context, j *job) error {
	list := checks.All()
	if c.ID == "" {
		var err error
		if list, err = checks.Select(list, j.Only, j.Skip); err != nil {
			return err
		}
	}
	return report.Explain(j.stdout, list, c.ID)
}
