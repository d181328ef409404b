package main

import (
	"context"
	"fmt"
	"math"
	"slices"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/dataset/summary"
)

// A source is an input whose shards are read by a cluster.
type source struct {
	cluster *cluster
	shards  []shard
	// counted is what the summary saw of each shard.
	counted []seen
}

var _ summary.Spread[generators.Origin] = (*source)(nil)

// Scan reads the shards on this machine. It serves for queries, and for the first row of a corpus.
func (s *source) Scan(ctx context.Context, yield func(*generators.Row) error) (generators.Origin, error) {
	var parts generators.Shards
	for _, part := range s.shards {
		parts = append(parts, part)
	}
	return parts.Scan(ctx, yield)
}

func (s *source) Len() int { return len(s.shards) }

// everywhere does some work on every shard.
func (s *source) everywhere(ctx context.Context, w work, use func(*pass) error) error {
	return s.cluster.run(ctx, task{Shards: s.shards, Work: w}, upTo(len(s.shards)), use)
}

func (s *source) Count(ctx context.Context, o summary.Options, check func(summary.Shape, generators.Origin) error) (whole *summary.Builder, err error) {
	s.counted = make([]seen, len(s.shards))
	err = s.everywhere(ctx, counting{o}, func(p *pass) error {
		var saved []summary.Saved
		rows := 0
		for _, i := range p.items {
			saved, rows = append(saved, summary.Saved{Name: i.file, Rows: i.rows}), rows+i.rows
		}
		err := countable(rows)
		if err == nil {
			err = p.results(ctx, func(shard int, r *result) error {
				s.counted[shard] = r.Seen
				return check(r.Seen.Shape, r.Origin)
			})
		}
		if err == nil {
			whole, err = summary.Gather(ctx, s.cluster, saved)
		}
		return err
	})
	return whole, err
}

// countable refuses more rows than the table of sketches can number, with its 32 bits.
func countable(rows int) error {
	if uint64(rows) > math.MaxUint32 {
		return fmt.Errorf("the shards hold %d rows, and a run takes at most %d; check a part of the shards at a time", rows, uint32(math.MaxUint32))
	}
	return nil
}

func (s *source) TakeBack(ctx context.Context, rows [][]int, from *summary.Builder) error {
	return s.pick(ctx, rows, func(p *pass) error {
		var picked []string
		for _, i := range p.items {
			picked = append(picked, i.file)
		}
		return summary.Withdraw(ctx, s.cluster, picked, from)
	})
}

func (s *source) Pick(ctx context.Context, rows [][]int, take func(summary.Row)) error {
	return s.pick(ctx, rows, func(p *pass) error {
		return p.values(ctx, func(_ int, value []byte) error {
			picked, err := decode[[]summary.Row](value)
			for _, row := range *picked {
				take(row)
			}
			return err
		})
	})
}

// pick reads the shards for which rows are listed, if there are any.
func (s *source) pick(ctx context.Context, rows [][]int, use func(*pass) error) error {
	some := slices.DeleteFunc(upTo(len(rows)), func(shard int) bool { return len(rows[shard]) == 0 })
	if len(some) == 0 {
		return nil
	}
	return s.cluster.run(ctx, task{Shards: s.shards, Work: picking{rows}}, some, use)
}

func (s *source) Sift(ctx context.Context, sieve summary.Sieve) (rows []int, err error) {
	first := s.firstRows()
	err = s.again(ctx, sifting{sieve}, func(shard int, value []byte) error {
		picked, err := decode[[]int](value)
		for _, row := range *picked {
			rows = append(rows, first[shard]+row)
		}
		return err
	})
	return rows, err
}

// again does some work on every shard, which must be as it was counted, and gives take the results in order.
func (s *source) again(ctx context.Context, w work, take func(shard int, value []byte) error) error {
	return s.everywhere(ctx, w, func(p *pass) error {
		if err := p.results(ctx, func(shard int, r *result) error {
			if r.Seen != s.counted[shard] {
				return fmt.Errorf("%s has changed since it was read", s.shards[shard].Path)
			}
			return nil
		}); err != nil {
			return err
		}
		return p.values(ctx, take)
	})
}

// firstRows returns the number of each shard's first row.
func (s *source) firstRows() []int {
	first := make([]int, len(s.counted))
	for i := 1; i < len(first); i++ {
		first[i] = first[i-1] + s.counted[i-1].Rows
	}
	return first
}
