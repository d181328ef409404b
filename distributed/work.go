package main

import (
	"context"
	"encoding/gob"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/register"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/dataset/summary"
	"example.com/embedverify/internal/memory"
	"example.com/embedverify/internal/retrieval/search"
	"example.com/embedverify/internal/rowcheck/outlier"
)

// Whatever travels between processes is known there by the name that it is given here.
func init() {
	for _, w := range []work{counting{}, picking{}, sifting{}, scoring{}, surveying{}, searching{}, searchingExactly{}} {
		gob.Register(w)
	}
	gob.Register(&outlier.Cloud{})
	register.Function2x2(mergeSurveys)
	register.Function2x2(mergeFound)
}

// Work is what a pass does with each shard. It calls what the command itself calls, and encodes the result.
type work interface {
	do(ctx context.Context, shard int, rows generators.Source) ([]byte, error)
}

type counting struct{ Options summary.Options }

func (w counting) do(ctx context.Context, _ int, rows generators.Source) ([]byte, error) {
	c, limit := summary.New(w.Options), memory.Limit(ctx)
	if _, err := rows.Scan(ctx, func(r *generators.Row) error { c.Add(summaryRow(r), r.Label); return c.Afford(limit) }); err != nil {
		return nil, err
	}
	return c.MarshalBinary()
}

type picking struct{ Rows [][]int }

func (w picking) do(ctx context.Context, shard int, rows generators.Source) ([]byte, error) {
	var picked []summary.Row
	if err := summary.Pick(ctx, scanOf(rows), w.Rows[shard], func(r summary.Row) { picked = append(picked, r.Clone()) }); err != nil {
		return nil, err
	}
	return encode(picked)
}

type sifting struct{ Sieve summary.Sieve }

func (w sifting) do(ctx context.Context, _ int, rows generators.Source) ([]byte, error) {
	picked, err := summary.Sift(ctx, scanOf(rows), w.Sieve)
	if err != nil {
		return nil, err
	}
	return encode(picked)
}

func scanOf(rows generators.Source) summary.Scan {
	return func(ctx context.Context, yield func(summary.Row) error) error {
		_, err := rows.Scan(ctx, func(r *generators.Row) error { return yield(summaryRow(r)) })
		return err
	}
}

func summaryRow(r *generators.Row) summary.Row {
	return summary.Row{Values: r.Values, Index: r.Index, Sparse: r.Dims > 0, Dims: r.Dims, ID: r.ID, Group: r.Group, Text: r.Text}
}

type searchingExactly struct{ Exact search.Exact }

func (w searchingExactly) do(ctx context.Context, _ int, rows generators.Source) ([]byte, error) {
	found, err := w.Exact.Neighbours(ctx, rows)
	if err != nil {
		return nil, err
	}
	return encode(found)
}

// Merging work has results that merge in any order, and so on the workers.
type merging interface {
	merger() func(a, b []byte) ([]byte, error)
}

type surveying struct{ Job *search.Job }

func (w surveying) do(ctx context.Context, _ int, rows generators.Source) ([]byte, error) {
	s, _, err := w.Job.Survey(ctx, rows)
	if err != nil {
		return nil, err
	}
	return encode(s)
}

type searching struct{ Job *search.Job }

func (w searching) do(ctx context.Context, _ int, rows generators.Source) ([]byte, error) {
	found, err := w.Job.Search(ctx, rows)
	if err != nil {
		return nil, err
	}
	return encode(found)
}

func (surveying) merger() func(a, b []byte) ([]byte, error) { return mergeSurveys }
func (searching) merger() func(a, b []byte) ([]byte, error) { return mergeFound }

func mergeSurveys(a, b []byte) ([]byte, error) { return merged(a, b, (*search.Survey).Merge) }
func mergeFound(a, b []byte) ([]byte, error)   { return merged(a, b, (*search.Found).Merge) }

// merged takes no bytes for no rows, since that is what Beam may begin with.
func merged[T any](a, b []byte, merge func(to, other *T)) ([]byte, error) {
	if len(a) == 0 || len(b) == 0 {
		return append(a, b...), nil
	}
	to, err := decode[T](a)
	if err != nil {
		return nil, err
	}
	other, err := decode[T](b)
	if err != nil {
		return nil, err
	}
	merge(to, other)
	return encode(to)
}
