package diagnose

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/dataset/summary"
	"example.com/embedverify/internal/rowcheck/movement"
	"example.com/embedverify/internal/testenv"
)

func counted(t *testing.T, x *mat.Dense) *summary.Summary {
	t.Helper()
	ids := make([]string, x.RawMatrix().Rows)
	for i := range ids {
		ids[i] = fmt.Sprint("doc", i)
	}
	drawn, err := summary.Of(t.Context(), summary.Table{X: x, IDs: ids}, summary.Options{})
	if err != nil {
		t.Fatal(err)
	}
	return drawn.Summary
}

func TestMovesAreDiagnosed(t *testing.T) {
	const n, p = 400, 96
	was, other := testenv.Gaussian(1, n, p), testenv.Gaussian(2, n, p)
	top, earlier := floats.Norm(was.RawMatrix().Data, math.Inf(1)), counted(t, was)
	from := func(x *mat.Dense, source func(i int) int) func(i, j int, v float64) float64 {
		return func(i, j int, _ float64) float64 { return x.At(source(i), j) }
	}
	each := func(f func(float64) float64) func(i, j int, v float64) float64 {
		return func(_, _ int, v float64) float64 { return f(v) }
	}
	for _, c := range []struct {
		cause       Cause
		first, rows int
		note        string
		value       func(i, j int, v float64) float64
	}{
		{WrongIDs, 300, 95, "from row 300 on, each id has the vector of the id five later", from(was, func(i int) int { return i + 5 })},
		{WrongIDs, 1, 399, "next to them", from(was, func(i int) int { return i ^ 1 })},
		{WrongIDs, 1, 399, "up to 7 rows away", from(was, func(i int) int { return i ^ 7 })},
		{WrongIDs, 0, n, "other ids", from(was, func(i int) int { return i / 8 * 8 })},
		{OneVector, 100, 12, "in rows 100 to 111, one vector", from(other, func(int) int { return 0 })},
		{Strays, 0, 100, "as random ones are", from(other, func(i int) int { return i })},
		{Strays, 0, 100, "spread evenly", func(i, j int, _ float64) float64 { return (1 + math.Erf(other.At(i, j)/math.Sqrt2)) / 2 }},
		{Strays, 40, 3, "bytes are misread", func(i, j int, _ float64) float64 { return other.At(i, j) * 1e20 }},
		{OtherSpace, 0, 30, "the opposite way", each(func(v float64) float64 { return -v })},
		{OtherSpace, 0, n, "as after a rotation", func(i, j int, _ float64) float64 { return was.At(i, (j+1)%p) }},
		{Lengths, 0, 300, "3 times what it was", each(func(v float64) float64 { return 3 * v })},
		{Overflow, 0, n, "clipped", each(func(v float64) float64 { return max(-1.5, min(v, 1.5)) })},
		{Overflow, 0, n, "wrapped", each(func(v float64) float64 { return float64(uint8(int(v * 127 / top))) })},
		{RowsChanged, 0, n, "only the signs", each(func(v float64) float64 { return math.Copysign(0.1, v) })},
		{RowsChanged, 0, n, "too few levels", each(func(v float64) float64 { return math.Round(v * 3 / top) })},
		{RowsChanged, 0, 50, "no more telling cause fits", func(i, j int, v float64) float64 { return v + 0.3*other.At(i, j) }},
		{DeadDims, 0, n, "dimension 7", func(_, j int, v float64) float64 { return v * min(1, math.Abs(float64(j-7))) }},
	} {
		now := mat.DenseCopyOf(was)
		for i := c.first; i < c.first+c.rows; i++ {
			for j := range p {
				now.Set(i, j, c.value(i, j, was.At(i, j)))
			}
		}
		if c.first == 300 {
			now = now.Slice(0, c.first+c.rows, 0, p).(*mat.Dense)
		}
		set := counted(t, now)
		d, moved := New(set, nil), movement.Compare(sketch.Match(set.Sketches, earlier.Sketches), movement.Options{})
		d.Moved(moved)
		d.Changed(moved)
		found := d.Summaries()
		if len(found) != 1 || found[0].Cause != c.cause || !strings.Contains(found[0].Note, c.note) {
			t.Errorf("found %v, want %s: %s", found, c.cause, c.note)
		}
		if listed := slices.Collect(d.BadRows); len(listed) < c.rows*7/8 || listed[0].Row < c.first || listed[len(listed)-1].Row >= c.first+c.rows {
			t.Errorf("%s (%s): %d rows are listed, for %d from row %d", c.cause, c.note, len(listed), c.rows, c.first)
		}
	}
}

func TestTwoFaultsAreToldApartThoughSomeRowsLieBetween(t *testing.T) {
	const n, p, random, slight = 400, 96, 100, 40
	was, other := testenv.Gaussian(1, n, p), testenv.Gaussian(2, n, p)
	now := mat.DenseCopyOf(was)
	for i := range random {
		now.SetRow(i, other.RawRowView(i))
	}
	for k := range slight {
		floats.AddScaled(now.RawRowView(random+k), 0.2+math.Pow(float64(k)/slight, 4), other.RawRowView(random+k))
	}
	set := counted(t, now)
	d, moved := New(set, nil), movement.Compare(sketch.Match(set.Sketches, counted(t, was).Sketches), movement.Options{})
	d.Moved(moved)
	d.Changed(moved)
	if found := d.Summaries(); len(found) != 2 || found[0].Cause != Strays || found[1].Cause != RowsChanged || found[1].Rows < slight*9/10 {
		t.Errorf("found %v", found)
	}
}
