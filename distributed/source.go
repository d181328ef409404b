package main

import (
	"context"
	"fmt"
	"math"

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
	all := make([]int, len(s.shards))
	for i := range all {
		all[i] = i
	}
	return s.cluster.run(ctx, task{s.shards, w}, all, use)
}

func (s *source) Count(ctx context.Context, o summary.Options, take func(*summary.Builder, generators.Origin) error) error {
	s.counted = make([]seen, len(s.shards))
	return s.everywhere(ctx, counting{o}, func(p *pass) error {
		rows := 0
		for _, i := range p.items {
			rows += i.rows
		}
		if err := countable(rows); err != nil {
			return err
		}
		return p.each(ctx, func(shard int, r *result) error {
			var part summary.Builder
			if err := part.UnmarshalBinary(r.Value); err != nil {
				return err
			}
			s.counted[shard] = r.Seen
			return take(&part, r.Origin)
		})
	})
}

// countable refuses more rows than the table of sketches can number, with its 32 bits.
func countable(rows int) error {
	if uint64(rows) > math.MaxUint32 {
		return fmt.Errorf("the shards hold %d rows, and a run takes at most %d; check a part of the shards at a time", rows, uint32(math.MaxUint32))
	}
	return nil
}

func (s *source) Pick(ctx context.Context, rows [][]int, take func(summary.Row)) error {
	var some []int
	for shard, listed := range rows {
		if len(listed) > 0 {
			some = append(some, shard)
		}
	}
	if some == nil {
		return nil
	}
	return s.cluster.run(ctx, task{s.shards, picking{rows}}, some, func(p *pass) error {
		return p.each(ctx, func(_ int, r *result) error {
			picked, err := decode[[]summary.Row](r.Value)
			for _, row := range *picked {
				take(row)
			}
			return err
		})
	})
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
		return p.each(ctx, func(shard int, r *result) error {
			if r.Seen != s.counted[shard] {
				return fmt.Errorf("%s has changed since it was read", s.shards[shard].Path)
			}
			return take(shard, r.Value)
		})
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
