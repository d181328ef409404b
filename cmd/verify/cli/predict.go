package cli

import (
	"context"
	"errors"
	"slices"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators/stores"
)

type predictCommand struct {
	Files      []string          `arg:"" name:"file" sep:"none" help:"The pilot's vectors."`
	Classifier checks.Classifier `group:"Classifier" enum:"lssvm,logistic" default:"lssvm" help:"The RBF LS-SVM, or logistic regression with a cross-validated L2 penalty: ${enum}."`
	TrainSize  []int             `group:"Classifier" placeholder:"N" help:"Training sizes (default: a learning curve)."`
	Gamma      []float64         `group:"Classifier" placeholder:"G" help:"The LS-SVM's inverse regularisers (default: the best one)."`
	Bandwidth  []float64         `group:"Classifier" placeholder:"S2" help:"The LS-SVM's kernel bandwidths σ² (default: the best one)."`
	AllClasses bool              `group:"Classifier" help:"Forecast for all the classes (default: the two largest)."`
	Target     float64           `group:"Classifier" placeholder:"X" help:"Say how many labelled rows reach this accuracy, such as 0.9, nine times in ten."`
	File       fileFlags         `embed:""`
	Group      groupFlags        `embed:""`
	Set        setFlags          `embed:""`
}

func (predictCommand) Help() string {
	return `Examples:

	verify predict pilot.npy --labels labels.txt
	verify predict pilot.npy --labels labels.txt --train-size 1000,10000 --gamma 1,1000
	verify predict pilot.npy --labels labels.txt --classifier logistic --all-classes --target 0.9`
}

func (c *predictCommand) run(ctx context.Context, j *job) error {
	if c.File.Labels == nil {
		return errors.New("predict needs class labels; give --labels FILE or --labels COLUMN")
	}
	s := c.Set.settings(j)
	o := c.File.options(j, s)
	c.Group.apply(&s, &o.Options)
	grid := checks.Grid{
		Classifier: c.Classifier, TrainSizes: c.TrainSize, Gammas: c.Gamma, Bandwidths: c.Bandwidth, AllClasses: c.AllClasses, Target: c.Target,
	}
	p, err := j.start(ctx, s, slices.Concat(c.Files, tagFiles(o.Options)))
	if err := errors.Join(grid.Validate(), err); err != nil {
		return err
	}
	set, err := stores.Load(ctx, o, c.Files...)
	if err != nil {
		return err
	}
	outcome, err := checks.Predict(ctx, s, set, grid)
	if err != nil {
		return err
	}
	p.Add(outcome, checks.Input{Set: set})
	return j.deliver(ctx, p)
}
