package main

import (
	"context"
	"slices"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/dataset/summary"
	"example.com/embedverify/internal/rowcheck/agreement"
)

var _ agreement.Spread = (*source)(nil)

func (s *source) Score(ctx context.Context, m *agreement.Model, batch []int) (*agreement.Tally, error) {
	all := &agreement.Tally{}
	return all, s.again(ctx, scoring{m, batch, s.firstRows()}, func(_ int, value []byte) error {
		tally, err := decode[agreement.Tally](value)
		all.Merge(tally)
		return err
	})
}

func (s *source) Fill(ctx context.Context, window []agreement.Row) error {
	first, rows := s.firstRows(), make([][]int, len(s.shards))
	for _, r := range window {
		after, _ := slices.BinarySearch(first, r.Number+1)
		rows[after-1] = append(rows[after-1], r.Number-first[after-1])
	}
	return s.Pick(ctx, rows, func(r summary.Row) {
		window[0] = agreement.Row{Number: window[0].Number, Text: r.Text, Values: r.Values, Index: r.Index, Sparse: r.Sparse}
		window = window[1:]
	})
}

// scoring asks how well each row's text fits its vector.
type scoring struct {
	Model        *agreement.Model
	Batch, First []int
}

func (w scoring) do(ctx context.Context, shard int, rows generators.Source) ([]byte, error) {
	number := w.First[shard] - 1
	tally, err := w.Model.Score(ctx, func(yield func(agreement.Row) error) error {
		return scanOf(rows)(ctx, func(r summary.Row) error {
			number++
			_, isNew := slices.BinarySearch(w.Batch, number)
			return yield(agreement.Row{Number: number, Text: r.Text, Values: r.Values, Index: r.Index, Sparse: r.Sparse, New: isNew})
		})
	})
	if err != nil {
		return nil, err
	}
	return encode(tally)
}
