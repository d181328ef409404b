package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/textio"

	"example.com/embedverify/internal/dataset/remote"
)

// A pass is a job that has finished.
type pass struct {
	// prefix begins the names of its files.
	prefix string
	// items are in order.
	items []item
}

// An item's file holds its value. That of a shard has its [result] beside it.
type item struct {
	number, rows int
	file         string
}

// run does some items of a task, whose numbers rise, and calls use before the results are removed.
func (c *cluster) run(ctx context.Context, t task, items []int, use func(*pass) error) error {
	p := &pass{prefix: c.Prefix() + "-"}
	defer c.removeAll(context.WithoutCancel(ctx), p.prefix)
	if err := save(ctx, p.prefix+"task", t); err != nil {
		return fmt.Errorf("--work_dir: %w", err)
	}
	if _, err := c.execute(ctx, p.graph(t.Work, items)); err != nil {
		return cmp.Or(ctx.Err(), p.firstError(ctx), fmt.Errorf("the Beam job failed: %w", err))
	}
	// Beam reports no error for a job that was cancelled.
	if err := p.list(ctx, items); err != nil {
		return fmt.Errorf("the Beam job did not finish: %w", err)
	}
	return use(p)
}

func (p *pass) graph(w work, items []int) *beam.Pipeline {
	pipeline, s := beam.NewPipelineWithRoot()
	// Without the reshuffle, the one worker that makes the list would do all of it.
	spread := beam.Reshuffle(s, beam.CreateList(s, items))
	// With √n groups, no worker merges more than √n values.
	names, values := beam.ParDo2(s, &workFn{Prefix: p.prefix, Groups: int(math.Sqrt(float64(len(items))))}, spread)
	textio.Write(s, address(p.prefix+"done"), names)
	if m, ok := w.(merging); ok {
		groups := beam.DropKey(s, beam.CombinePerKey(s, m.merger(), values))
		beam.ParDo0(s, &saveFn{p.prefix + "merged"}, beam.Combine(s, m.merger(), groups))
	}
	return pipeline
}

// firstError returns that of the first item that left one, or nil.
func (p *pass) firstError(ctx context.Context) error {
	names, _ := store{}.startingWith(ctx, p.prefix+"error-")
	for _, name := range names {
		if message, err := (store{}).Read(ctx, name); err == nil {
			return errors.New(string(message))
		}
	}
	return nil
}

// list finds the results, and makes sure that there is exactly one for each item.
func (p *pass) list(ctx context.Context, items []int) error {
	text, err := store{}.Read(ctx, p.prefix+"done")
	if err != nil {
		return err
	}
	for name := range strings.FieldsSeq(string(text)) {
		found := item{file: p.prefix + name}
		if _, err := fmt.Sscanf(name, itemName, &found.number, &found.rows, new(string)); err != nil {
			return fmt.Errorf("%s: %w", found.file, err)
		}
		p.items = append(p.items, found)
	}
	slices.SortFunc(p.items, func(a, b item) int { return cmp.Compare(a.number, b.number) })
	if !slices.EqualFunc(p.items, items, func(i item, number int) bool { return i.number == number }) {
		return fmt.Errorf("it should have left one result for each of %d items, and left %d in all", len(items), len(p.items))
	}
	return nil
}

// each gives take, in order, the file of each item that has a suffix.
func (p *pass) each(ctx context.Context, suffix string, take func(number int, data []byte) error) error {
	for some := range slices.Chunk(p.items, atOnce) {
		var data [atOnce][]byte
		var errs [atOnce]error
		inTurns(len(some), func(k int) { data[k], errs[k] = store{}.Read(ctx, some[k].file+suffix) })
		for k, i := range some {
			if err := cmp.Or(ctx.Err(), errs[k]); err != nil {
				return err
			}
			if err := take(i.number, data[k]); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p *pass) values(ctx context.Context, take func(number int, value []byte) error) error {
	return p.each(ctx, "", take)
}

func (p *pass) results(ctx context.Context, take func(shard int, r *result) error) error {
	return p.each(ctx, resultSuffix, func(shard int, data []byte) error {
		r, err := remote.Decode[result](data)
		if err != nil {
			return err
		}
		return take(shard, &r)
	})
}

// mergedIn returns the value that a pass of [merging] work came to.
func mergedIn[T any](ctx context.Context, p *pass) (*T, error) {
	return load[T](ctx, p.prefix+"merged")
}
