package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"math"
	"runtime"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/dataset/remote"
	"example.com/embedverify/internal/dataset/summary"
)

func init() {
	register.DoFn4x1[context.Context, int, func(string), func(int, []byte), error](&workFn{})
	register.DoFn2x1[context.Context, []byte, error](&saveFn{})
	register.Emitter1[string]()
	register.Emitter2[int, []byte]()
}

// A task is one pass. It lies in a file, since runners limit the size of a job's graph.
type task struct {
	// Its items are shards, with the work for each, or else those of a call.
	Shards []shard
	Work   work
	Call   *remote.Call
}

// A result is what the work item of a shard leaves beside its value.
type result struct {
	Origin generators.Origin
	Seen   seen
}

// seen describes the rows that a work item read.
type seen struct {
	summary.Shape
	// Digest is a hash of each row's first value: enough to notice a shard that was written again.
	Digest uint64
}

// A watched shard fills in a result as it is read.
type watched struct {
	shard
	*result
}

func (w watched) Scan(ctx context.Context, yield func(*generators.Row) error) (o generators.Origin, err error) {
	s := &w.Seen
	w.Origin, err = w.shard.Scan(ctx, func(r *generators.Row) error {
		if s.Rows++; s.Dims == 0 {
			s.Dims, s.Sparse = cmp.Or(r.Dims, len(r.Values)), r.Dims > 0
		}
		if len(r.Values) > 0 {
			s.Digest = s.Digest*0x9e3779b97f4a7c15 + math.Float64bits(r.Values[0])
		}
		return yield(r)
	})
	return w.Origin, err
}

// running admits one item for each processor. A runner may start many more at once, which would only take memory.
var running = make(chan struct{}, runtime.GOMAXPROCS(0))

// workFn does one work item.
type workFn struct {
	Prefix string
	// Groups is how many ways the values are merged at first.
	Groups int

	task *task
}

// ProcessElement emits the name of its value or, if that merges, of its result and the value itself.
//
// A runner may run an item twice, even at once, and keeps what one attempt emits. So each
// attempt writes files of its own, and only those whose name was emitted are ever read.
func (f *workFn) ProcessElement(ctx context.Context, number int, done func(string), merge func(int, []byte)) (err error) {
	if f.task == nil {
		if f.task, err = load[task](ctx, f.Prefix+"task"); err != nil {
			return err
		}
	}
	running <- struct{}{}
	defer func() { <-running }()
	var r result
	value, err := f.task.do(ctx, number, &r)
	name := fmt.Sprintf(itemName, number, r.Seen.Rows, rand.Text())
	_, merges := f.task.Work.(merging)
	if err == nil && f.task.Call == nil {
		err = save(ctx, f.Prefix+name+resultSuffix, r)
	}
	if err == nil && !merges {
		err = store{}.Write(ctx, f.Prefix+name, value)
	}
	if err != nil {
		return f.explain(ctx, number, err)
	}
	if done(name); merges {
		merge(number%f.Groups, value)
	}
	return nil
}

func (t *task) do(ctx context.Context, number int, r *result) (value []byte, err error) {
	if t.Call != nil {
		return t.Call.Do(ctx, store{}, number)
	}
	err = retried(ctx, func() (err error) {
		*r = result{}
		value, err = t.Work.do(ctx, number, watched{t.Shards[number], r})
		return err
	})
	return value, err
}

// itemName holds the item's number, how many rows of a shard were read, and the attempt.
const itemName, resultSuffix = "item-%d-%d-%s", "-result"

// explain leaves an error where the driver finds it, since runners bury it in their own.
func (f *workFn) explain(ctx context.Context, number int, err error) error {
	if shards := f.task.Shards; shards != nil && !mentions(err, shards[number].Files) {
		err = fmt.Errorf("%s: %w", shards[number].Path, err)
	}
	if ctx.Err() == nil { // or it was another item that failed
		_ = store{}.Write(ctx, fmt.Sprintf("%serror-%09d", f.Prefix, number), []byte(err.Error())) // the runner's account is the fallback
	}
	return err
}

func mentions(err error, files []string) bool {
	for _, file := range files {
		if strings.Contains(err.Error(), file) {
			return true
		}
	}
	return false
}

// saveFn writes the value that all the others were merged into.
type saveFn struct{ Name string }

func (f *saveFn) ProcessElement(ctx context.Context, value []byte) error {
	return store{}.Write(ctx, f.Name, value)
}
