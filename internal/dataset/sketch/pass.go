package sketch

import (
	"context"
	"errors"
	"iter"
	"sort"

	"example.com/embedverify/internal/dataset/remote"
	"example.com/embedverify/internal/parallel"
)

// Rows are what a pass goes over: a [Table], which is then the part's Now, or a [Matching].
type Rows interface{ paired() *Matching }

func (l *Table) paired() *Matching    { return &Matching{Now: l} }
func (m *Matching) paired() *Matching { return m }

// A Part is the entries whose keys lie in one range. A pass may look at no others, since a worker has no others.
type Part struct {
	*Matching
	number int
	// Its entries are from up to to in Now, and earlierFrom up to earlierTo in Was.
	from, to, earlierFrom, earlierTo int
	sent, sentEarlier                []int
	onWorker                         bool
}

// Entries yields the part's entries of Now.
func (p *Part) Entries(yield func(int, *Entry) bool) {
	for i := p.from; i < p.to && yield(i, p.Now.At(i)); i++ {
	}
}

// Send returns the number of an entry of Now, and has the entry and its partners travel with the result. A result
// should send every entry that it names: to look at one that was not sent, the caller must fetch its whole part.
func (p *Part) Send(i int) int {
	if p.onWorker {
		p.sent = append(p.sent, i)
	}
	return i
}

// Pass returns the way to apply a function to each part of some rows, and is for package variables. It yields the results in order.
//
// The parts are taken in parallel: here or, if the table lies with workers, there. So the function must use nothing but its
// arguments, which it may not change, and only their exported fields. If the workers fail, the results end early and [Table.Err] says why.
func Pass[A, R any](name string, do func(*Part, A) R) func(Rows, A) iter.Seq[R] {
	p := newPass(name, func(_ context.Context, _ remote.Files, part *Part, args A) (R, error) { return do(part, args), nil })
	stopped := errors.New("no more results are wanted")
	return func(rows Rows, args A) iter.Seq[R] {
		return func(yield func(R) bool) {
			m, ctx := rows.paired(), context.Background()
			if m.Now.Err() != nil {
				return
			} else if m.isAway() {
				ctx = m.Now.away.ctx
			}
			err := p.run(ctx, nil, m, args, func(result R) error {
				if !yield(result) {
					return stopped
				}
				return nil
			})
			switch {
			case err == nil || errors.Is(err, stopped):
			case m.isAway():
				m.Now.away.fail(err)
			default:
				panic(err) // It was one, on another goroutine.
			}
		}
	}
}

// List is [Pass] for a function that lists some entries of each part. It returns them all.
func List[A any](name string, list func(*Part, A) []int) func(Rows, A) []int {
	pass := Pass(name, list)
	return func(rows Rows, args A) (all []int) {
		for some := range pass(rows, args) {
			all = append(all, some...)
		}
		return all
	}
}

// Filter is [List] for the entries that pass a test.
func Filter[A any](name string, test func(A, *Entry) bool) func(Rows, A) []int {
	return List(name, func(p *Part, args A) (rows []int) {
		for i, e := range p.Entries {
			if test(args, e) {
				rows = append(rows, p.Send(i))
			}
		}
		return rows
	})
}

type pass[A, R any] struct {
	do   func(context.Context, remote.Files, *Part, A) (R, error)
	task remote.Task[job[A], reply[R]]
}

type job[A any] struct {
	Tables tables
	Args   A
}

type reply[R any] struct {
	Result R
	Sent   delivery
}

func newPass[A, R any](name string, do func(context.Context, remote.Files, *Part, A) (R, error)) pass[A, R] {
	return pass[A, R]{do, remote.Define(name, func(ctx context.Context, files remote.Files, j job[A], k int) (r reply[R], err error) {
		p, err := j.Tables.open(ctx, files, k)
		if err != nil {
			return r, err
		}
		defer p.close()
		if r.Result, err = do(ctx, files, p, j.Args); err == nil {
			r.Sent, err = j.Tables.deliver(ctx, files, p)
		}
		return r, err
	})}
}

// run gives take the result of each part. Files are for a pass that runs here.
func (p pass[A, R]) run(ctx context.Context, files remote.Files, m *Matching, args A, take func(R) error) error {
	if m.isAway() {
		t, matchings := tablesOf(m, m.Now.matchedAway())
		return p.task(ctx, m.Now.away.workers, job[A]{t, args}, len(t.Now.Files), func(r reply[R]) error {
			return errors.Join(r.Sent.unload(m.Now, matchings), take(r.Result))
		})
	}
	parts := PartsFor(m.Now.Len())
	results := make([]R, parts)
	err := parallel.For(ctx, parts, func(_, k int) (err error) {
		part := &Part{Matching: m, number: k, from: m.Now.start(k, parts), to: m.Now.start(k+1, parts)}
		if m.Was != nil {
			part.earlierFrom, part.earlierTo = m.Was.start(k, parts), m.Was.start(k+1, parts)
		}
		results[k], err = p.do(ctx, files, part, args)
		return err
	})
	for k := 0; k < parts && err == nil; k++ {
		err = take(results[k])
	}
	return err
}

// start returns the first entry of a part, or the number of entries for the part after the last.
func (l *Table) start(k, parts int) int {
	return sort.Search(l.Len(), func(i int) bool { return remote.RangeOf(l.At(i).Key, parts) >= k })
}
