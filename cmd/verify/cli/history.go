package cli

import (
	"context"

	"example.com/embedverify/report"
)

type historyCommand struct {
	Dir string `arg:"" help:"The folder that --history names."`
}

func (historyCommand) Help() string {
	return `Examples:

	verify history state
	verify history state --format html > trends.html`
}

func (c *historyCommand) run(_ context.Context, j *job) error {
	return report.WriteHistory(j.stdout, c.Dir, report.Format(j.Format))
}
