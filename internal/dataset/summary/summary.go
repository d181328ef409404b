// Package summary takes stock of a set's rows in one pass, and samples them.
//
// A row is usable if it is finite, not zero, and the first of its exact repeats.
// Rows are numbered from 0 across all shards, null ones included.
package summary

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/dataset/spill"
)

// A Summary is what one pass learned about all the rows of an input.
type Summary struct {
	// Rows counts the vectors, and Nulls the records that have none.
	Rows, Nulls, Dims int
	// Usable counts the rows that the sample was drawn from.
	Usable int
	// NonFinite includes the null rows. A row is in at most one of the three.
	NonFinite, Zero, Repeats Offenders
	// Sum is that of all the values in finite rows, and Head the first row's first five values.
	Sum  float64
	Head []float64
	// Norms describes the norms of the finite rows.
	Norms Norms
	// Labels counts the rows of each class, repeats included. It is nil if no row has a label.
	Labels map[string]int
	// Unlabelled counts the rows that lack a label.
	Unlabelled int
	// Fingerprint depends on the values, the labels and their order, but not on
	// the file format, the shards or the seed. It is not a cryptographic hash.
	Fingerprint string
	// Drawing holds the seed and the size with which the sample was drawn.
	Drawing Options
	// Index gives the number of each row of the sample.
	Index []int

	// Variance holds each column's variance, over the usable rows.
	Variance []float64
	// Sketch stands in for all the usable rows where they are dense and too many
	// to keep, and is otherwise nil. Each centred row is added, with a random sign,
	// to one random row of it, so SketchᵀSketch is unbiased for their scatter matrix.
	Sketch *mat.Dense

	// Sketches has an entry for every record, with its id and group.
	Sketches *sketch.Table

	// copies lists the rows that repeat an earlier one, by their vectors.
	copies *spill.Table[copied]

	// Again, if set, reads the rows once more: see [Summary.Sift].
	Again Scan
	// Pick gives take the rows with some numbers, which rise. It passes over those that cannot be read again.
	Pick func(ctx context.Context, rows []int, take func(Row)) error
	// SiftThere, if set, is [Spread.Sift].
	SiftThere func(context.Context, Sieve) ([]int, error)

	// Source is filled in by the file readers.
	Source
}

// A Source says where the rows came from, and how they were read.
type Source struct {
	Files []File
	// Format is a name for --input-format, and DType the stored type, such as "float16".
	Format, DType string
	// Column names the column, key, member or tensor that was taken, if there was a choice.
	Column string
	// Skipped lists the columns, keys, members and tensors that were not.
	Skipped  []string
	Warnings []string
	// Metric and IndexKind are those of a store.
	Metric, IndexKind string
}

// A File is one shard, and how many records it holds.
type File struct {
	Name string
	Rows int
}

// Norms are the least, mean and greatest Euclidean norm.
type Norms struct{ Min, Mean, Max float64 }

// Offenders counts the rows that have some fault.
type Offenders struct {
	Count int
	// First holds the numbers of the first few.
	First []int
}

// Records counts all the rows, null or not.
func (s *Summary) Records() int { return s.Rows + s.Nulls }

// Sift reads the input again, and returns, rising, the entries of the dense rows that a sieve picks out.
// It is an error if the input cannot be read twice, or no longer holds the rows that were counted.
func (s *Summary) Sift(ctx context.Context, sieve Sieve) (_ []int, err error) {
	var rows []int
	switch {
	case s.SiftThere != nil:
		rows, err = s.SiftThere(ctx, sieve)
	case s.Again == nil:
		err = errors.New("the input cannot be read twice")
	default:
		rows, err = Sift(ctx, s.reread, sieve)
	}
	if err != nil {
		return nil, err
	}
	return slices.Sorted(maps.Values(s.Sketches.Entries(rows))), nil
}

func (s *Summary) reread(ctx context.Context, yield func(Row) error) error {
	// A sum over the rows does not depend on the order in which the table of sketches has them.
	mark := func(row int, norm float64) uint64 { return mix(math.Float64bits(norm) + mix(uint64(row))) }
	var sum uint64
	for i := range s.Sketches.Len() {
		if e := s.Sketches.At(i); e.FiniteNonZero() {
			sum += mark(int(e.Row), e.Norm)
		}
	}
	at, changed := 0, errors.New("the input has changed since it was read")
	err := s.Again(ctx, func(r Row) error {
		if at == s.Records() || r.Width() > 0 && r.Width() != s.Dims {
			return changed
		}
		if norm := r.Norm(); norm > 0 {
			sum -= mark(at, norm)
		}
		at++
		return cmp.Or(yield(r), ctx.Err())
	})
	if err == nil && (at < s.Records() || sum != 0) {
		return changed
	}
	return err
}

// Locate names a row for a person: "17", or "17 of b.npy" if there are several shards.
func (s *Summary) Locate(row int) string {
	if len(s.Files) > 1 {
		for _, f := range s.Files {
			if row < f.Rows {
				return fmt.Sprintf("%d of %s", row, f.Name)
			}
			row -= f.Rows
		}
	}
	return fmt.Sprint(row)
}
