package health

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/dataset/summary"
	"example.com/embedverify/internal/parallel"
	"example.com/embedverify/internal/rowcheck/agreement"
)

// textRows gives the rows of a set, with their texts, to the package agreement.
type textRows struct {
	// set is the sample of the input.
	input, set *generators.Set
	batch      []int
	// window gets copies of some consecutive rows in the middle of the input, as they pass.
	window []agreement.Row
}

func newTextRows(ctx context.Context, p *check.Pass) (*textRows, error) {
	set, err := prepared.Counted.Get(ctx, p)
	if err != nil {
		return nil, err
	}
	batch, err := prepared.Batch.Get(ctx, p)
	rows := set.Summary.Records()
	t := &textRows{p.Input.Set, set, batch, make([]agreement.Row, min(rows, agreement.WindowRows))}
	for i := range t.window {
		t.window[i].Number = (rows-len(t.window))/2 + i
	}
	return t, err
}

// rowsOf yields the rows of a set's matrix.
func rowsOf(s *generators.Set, yield func(agreement.Row) bool) {
	for i, r := range (summary.Table{X: s.X}).Rows {
		row := agreement.Row{Number: s.Row(i), Values: r.Values, Index: r.Index, Sparse: r.Sparse}
		if s.Texts != nil { // a sample has none if all are empty
			row.Text = s.Texts[i]
		}
		if !yield(row) {
			return
		}
	}
}

// sample yields as many rows of the sample as a model takes, evenly spaced.
func (t *textRows) sample(yield func(agreement.Row) bool) {
	i, n := 0, len(t.set.Summary.Index)
	rowsOf(t.set, func(r agreement.Row) bool {
		i++
		return i*agreement.MaxRows%n >= agreement.MaxRows || yield(r)
	})
}

// A textScan yields the rows of one shard.
type textScan = func(yield func(agreement.Row) error) error

// shards returns the scans that together yield every row that can still be read. Of a pipe, that is the sample.
func (t *textRows) shards(ctx context.Context) []textScan {
	counted := t.set.Summary
	if t.input.Whole == nil {
		return []textScan{func(yield func(agreement.Row) error) (err error) {
			rowsOf(t.input, func(r agreement.Row) bool {
				err = yield(r)
				return err == nil
			})
			return err
		}}
	}
	parts, ok := t.input.Whole.(generators.Shards)
	if !ok || len(parts) != len(counted.Files) {
		return []textScan{sourceScan(ctx, t.input.Whole, 0, counted.Records())}
	}
	scans, first := make([]textScan, len(parts)), 0
	for i, file := range counted.Files {
		scans[i], first = sourceScan(ctx, parts[i], first, file.Rows), first+file.Rows
	}
	return scans
}

func sourceScan(ctx context.Context, source generators.Source, first, rows int) textScan {
	return func(yield func(agreement.Row) error) error {
		changed, read := fmt.Errorf("the input changed while it was read: it no longer has the %d rows that were counted", rows), 0
		_, err := source.Scan(ctx, func(r *generators.Row) error {
			if read++; read > rows {
				return changed
			}
			return yield(agreement.Row{Number: first + read - 1, Text: r.Text, Values: r.Values, Index: r.Index, Sparse: r.Dims > 0})
		})
		if err == nil && read < rows {
			err = changed
		}
		if err != nil {
			return check.BadInput(err)
		}
		return nil
	}
}

// judge reads the rows once, fills the window, and returns the model's verdict, which is empty if it cannot tell.
func (t *textRows) judge(ctx context.Context, model *agreement.Model) (agreement.Verdict, error) {
	if spread, ok := t.input.Whole.(agreement.Spread); ok {
		if err := spread.Fill(ctx, t.window); err != nil || model.CannotTell != "" {
			return agreement.Verdict{}, err
		}
		tally, err := spread.Score(ctx, model, t.batch)
		if err != nil {
			return agreement.Verdict{}, err
		}
		return model.Judge(ctx, tally)
	}
	scans, passed := t.shards(ctx), errors.New("the window has passed")
	tallies := make([]*agreement.Tally, len(scans))
	err := parallel.For(ctx, len(scans), func(_, i int) (err error) {
		if model.CannotTell == "" {
			tallies[i], err = model.Score(ctx, func(yield func(agreement.Row) error) error {
				return scans[i](func(r agreement.Row) error {
					t.watch(r)
					_, r.New = slices.BinarySearch(t.batch, r.Number)
					return yield(r)
				})
			})
			return err
		}
		err = scans[i](func(r agreement.Row) error {
			if t.watch(r) {
				return passed
			}
			return ctx.Err()
		})
		if errors.Is(err, passed) {
			return nil
		}
		return err
	})
	if err != nil || model.CannotTell != "" {
		return agreement.Verdict{}, err
	}
	for _, tally := range tallies[1:] {
		tallies[0].Merge(tally)
	}
	return model.Judge(ctx, tallies[0])
}

// watch copies a row if it is of the window, and reports whether it lies beyond.
func (t *textRows) watch(r agreement.Row) (beyond bool) {
	at := r.Number - (t.set.Summary.Records()-len(t.window))/2
	if at >= 0 && at < len(t.window) {
		r.Text, r.Values, r.Index = strings.Clone(r.Text), slices.Clone(r.Values), slices.Clone(r.Index)
		t.window[at] = r
	}
	return at >= len(t.window)
}
