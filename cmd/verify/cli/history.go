package cli

import (
	"context"

	"example.com/embedverify/internal/dataset/history"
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

func (c *historyCommand) run(ctx context.Context, j *job) error {
	runs, err := history.Runs(ctx, c.Dir, j.cluster)
	if err != nil {
		return err
	}
	return report.WriteHistory(j.stdout, c.Dir, runs, report.Format(j.Format))
}
