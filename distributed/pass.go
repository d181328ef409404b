package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/textio"
)

// A cluster runs passes as Beam jobs. A job has no way to return a value, so each has a folder for its results.
type cluster struct {
	execute func(context.Context, *beam.Pipeline) (beam.PipelineResult, error)
	folder  string
	// temporary marks a folder that is this run's alone.
	temporary bool
}

// A pass is a job that has finished.
type pass struct {
	folder string
	// items is in the order of the shards.
	items []item
}

type item struct {
	shard, rows int
	file        string
}

// run does a task on some shards, whose numbers rise, and calls use before the results are removed.
func (c *cluster) run(ctx context.Context, t task, shards []int, use func(*pass) error) error {
	p := &pass{folder: strings.TrimSuffix(c.folder, "/") + "/pass-" + rand.Text()}
	defer removeFolder(context.WithoutCancel(ctx), p.folder)
	if err := retried(ctx, func() error { return save(ctx, p.folder+"/task", t) }); err != nil {
		return fmt.Errorf("--work_dir: %w", err)
	}
	if _, err := c.execute(ctx, p.graph(t.Work, shards)); err != nil {
		return cmp.Or(ctx.Err(), p.firstError(ctx), fmt.Errorf("the Beam job failed: %w", err))
	}
	// Beam reports no error for a job that was cancelled.
	if err := p.list(ctx, shards); err != nil {
		return fmt.Errorf("the Beam job did not finish: %w", err)
	}
	return use(p)
}

func (p *pass) graph(w work, shards []int) *beam.Pipeline {
	pipeline, s := beam.NewPipelineWithRoot()
	// Without the reshuffle, the one worker that makes the list would do all of it.
	items := beam.Reshuffle(s, beam.CreateList(s, shards))
	// With √n groups, no worker merges more than √n values.
	names, values := beam.ParDo2(s, &workFn{Folder: p.folder, Groups: int(math.Sqrt(float64(len(shards))))}, items)
	textio.Write(s, address(p.folder+"/done"), names)
	if m, ok := w.(merging); ok {
		groups := beam.DropKey(s, beam.CombinePerKey(s, m.merger(), values))
		beam.ParDo0(s, &saveFn{p.folder + "/merged"}, beam.Combine(s, m.merger(), groups))
	}
	return pipeline
}

// firstError returns that of the first shard that left one, or nil.
func (p *pass) firstError(ctx context.Context) error {
	names, _ := matches(ctx, p.folder+"/error-*")
	for _, name := range names {
		if message, err := load[string](ctx, name); err == nil {
			return errors.New(*message)
		}
	}
	return nil
}

// list finds the results, and makes sure that there is exactly one for each shard.
func (p *pass) list(ctx context.Context, shards []int) error {
	var text []byte
	err := retried(ctx, func() error {
		return read(ctx, p.folder+"/done", func(r io.Reader) (err error) {
			text, err = io.ReadAll(r)
			return err
		})
	})
	if err != nil {
		return err
	}
	for name := range strings.FieldsSeq(string(text)) {
		found := item{file: p.folder + "/" + name}
		if _, err := fmt.Sscanf(name, resultName, &found.shard, &found.rows, new(string)); err != nil {
			return fmt.Errorf("%s: %w", found.file, err)
		}
		p.items = append(p.items, found)
	}
	slices.SortFunc(p.items, func(a, b item) int { return cmp.Compare(a.shard, b.shard) })
	if !slices.EqualFunc(p.items, shards, func(i item, shard int) bool { return i.shard == shard }) {
		return fmt.Errorf("it should have left one result for each of %d shards, and left %d in all", len(shards), len(p.items))
	}
	return nil
}

// each gives take the results in order, with one in memory at a time.
func (p *pass) each(ctx context.Context, take func(shard int, r *result) error) error {
	for _, i := range p.items {
		r, err := load[result](ctx, i.file)
		if err = cmp.Or(ctx.Err(), err); err != nil {
			return err
		}
		if err := take(i.shard, r); err != nil {
			return err
		}
	}
	return nil
}

// mergedIn returns the value that a pass of [merging] work came to.
func mergedIn[T any](ctx context.Context, p *pass) (*T, error) {
	data, err := load[[]byte](ctx, p.folder+"/merged")
	if err != nil {
		return nil, err
	}
	return decode[T](*data)
}
