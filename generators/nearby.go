package generators

import (
	"context"
	"os"
	"slices"

	"example.com/embedverify/internal/dataset/summary"
	"example.com/embedverify/internal/memory"
	"example.com/embedverify/internal/parallel"
)

// nearby makes the passes in this process.
type nearby struct {
	parts Shards
	watch func(int, *Row)
	// counted holds the files of each part that has been counted.
	counted [][]File
}

// maxOpenShards bounds memory: each shard that is being read has a sample of its own.
const maxOpenShards = 4

func (n *nearby) Len() int { return len(n.parts) }

func (n *nearby) Count(ctx context.Context, o summary.Options, check func(summary.Shape, Origin) error) (*summary.Builder, error) {
	width, before := max(1, min(parallel.Workers(len(n.parts)), maxOpenShards)), 0
	whole, limit := summary.New(o), memory.Limit(ctx)
	if n.watch != nil {
		width = 1
	}
	for group := range slices.Chunk(n.parts, width) {
		counted, scans := make([]*summary.Builder, len(group)), make([]scanned, len(group))
		scan := inline[summary.Gauge]
		if parallel.Workers(len(group)+1) > len(group) {
			scan = relay[summary.Gauge]
		}
		err := parallel.For(ctx, len(group), func(_, i int) (err error) {
			part, at := summary.New(o), before
			counted[i] = part
			scans[i], err = scan(ctx, group[i], gauge, func(r *Row, g summary.Gauge) error {
				if n.watch != nil {
					n.watch(at, r)
				}
				at++
				part.AddGauged(summaryRow(r), g, r.Label)
				return part.Afford(limit)
			})
			return err
		})
		if err != nil {
			return nil, err
		}
		for i, read := range scans {
			if err := check(counted[i].Shape(), read.Origin); err != nil {
				return nil, err
			}
			whole.Merge(counted[i])
			n.counted, before = append(n.counted, read.Files), before+read.rows
		}
	}
	return whole, nil
}

func gauge(r *Row) summary.Gauge { return summaryRow(r).Gauge() }

func (n *nearby) TakeBack(ctx context.Context, rows [][]int, from *summary.Builder) error {
	w := from.Withdrawal()
	err := n.Pick(ctx, rows, w.Add)
	from.TakeBack(w)
	return err
}

// Pick passes over a part that cannot be read twice. Those of its rows that
// earlier parts have too then weigh more than others in the variances.
func (n *nearby) Pick(ctx context.Context, rows [][]int, take func(summary.Row)) error {
	for i, listed := range rows {
		if scan := again(n.parts[i:i+1], n.counted[i]); scan != nil {
			if err := summary.Pick(ctx, scan, listed, take); err != nil {
				return err
			}
		}
	}
	return nil
}

// again returns the way to scan some parts once more, or nil if one is or may be a pipe: to open that a second time would wait for ever.
func again(parts Shards, files []File) summary.Scan {
	known := !slices.ContainsFunc(parts, func(part Source) bool { _, says := part.(rereader); return !says })
	if known && slices.ContainsFunc(parts, func(part Source) bool { return !part.(rereader).Rereads() }) {
		return nil
	}
	for _, f := range files {
		if info, err := os.Stat(f.Name); !known && (err != nil || !info.Mode().IsRegular() && !info.IsDir()) {
			return nil
		}
	}
	return func(ctx context.Context, yield func(summary.Row) error) error {
		_, err := parts.Scan(ctx, func(r *Row) error { return yield(summaryRow(r)) })
		return err
	}
}

// A rereader is a source that knows whether it can be scanned twice.
type rereader interface{ Rereads() bool }
