package cli

import (
	"context"
	"fmt"

	"example.com/embedverify/generators/stores"
	"example.com/embedverify/report"
)

type inspectCommand struct {
	Files []string  `arg:"" name:"file" sep:"none" help:"Vectors: a file, several shards, a folder of them, a store, or - for standard input."`
	File  fileFlags `embed:""`
}

func (inspectCommand) Help() string {
	return `Gives the format, shape, type, norms and labels, and what was skipped, as a table or as JSON.

Examples:

	verify inspect vectors.npy
	verify inspect reviews.parquet --labels stars --format json`
}

func (c *inspectCommand) run(ctx context.Context, j *job) error {
	format := report.Format(j.Format)
	if format != report.Table && format != report.JSON {
		return fmt.Errorf("inspect writes a table or json, not %s", format)
	}
	s := j.settings()
	s.Sample = 1 // only the counts are shown, and they are of every row
	set, err := stores.Load(ctx, c.File.options(j, s), c.Files...)
	if err != nil {
		return err
	}
	j.warn(set.Summary.Warnings)
	return report.Inspect(j.stdout, set, format)
}
