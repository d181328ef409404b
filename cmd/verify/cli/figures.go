package cli

import (
	"context"
	"errors"
	"fmt"
	"os"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators/sample"
	"example.com/embedverify/generators/stores"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/report"
)

type figuresCommand struct {
	Files []string  `arg:"" optional:"" name:"file" sep:"none" help:"A set of your own, in place of the bundled sample."`
	Dir   string    `placeholder:"DIR" help:"Folder to write the figures to. Required."`
	File  fileFlags `embed:""`
	Set   setFlags  `embed:""`
}

func (figuresCommand) Help() string {
	return `From the bundled sample it draws the figures of both papers; from a file, Figures 1 to 5 of Couillet et al.

Examples:

	verify figures --dir figures
	verify figures --dir figures vectors.npy --labels labels.txt`
}

func (c *figuresCommand) run(ctx context.Context, j *job) error {
	s := c.Set.settings(j)
	if c.Dir == "" {
		return errors.New("figures needs a folder to write to; give --dir DIR")
	}
	if info, err := os.Stat(c.Dir); err == nil && !info.IsDir() {
		return fmt.Errorf("--dir %s is a file, not a folder", c.Dir)
	}
	if c.Files == nil && c.File.Labels != nil {
		return errors.New("--labels needs a file of vectors")
	}
	if err := s.Validate(); err != nil {
		return err
	}
	figures, err := c.draw(ctx, j, s)
	if err != nil {
		return err
	}
	paths, err := report.SaveFigures(c.Dir, figures)
	for _, path := range paths {
		fmt.Fprintln(j.stdout, display.Text(path))
	}
	return err
}

func (c *figuresCommand) draw(ctx context.Context, j *job, s checks.Settings) ([]checks.Figure, error) {
	defer j.progress.clear()
	if c.Files != nil {
		set, err := stores.Load(ctx, c.File.options(j, s), c.Files...)
		if err != nil {
			return nil, err
		}
		drawn, err := checks.Figures(ctx, s, set)
		if err == nil {
			j.warn(drawn[0].Warnings)
		}
		return drawn, err
	}
	bundled, err := sample.Load()
	if err != nil {
		return nil, err
	}
	figures, err := checks.Figures(ctx, s, bundled.GloVe, bundled.TFIDF)
	if err != nil {
		return nil, err
	}
	j.warn(figures[0].Warnings)
	sensing, err := checks.SensingFigures(ctx, s, bundledWords(bundled))
	return append(figures, sensing...), err
}
