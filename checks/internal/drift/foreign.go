package drift

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/dataset/summary"
	"example.com/embedverify/internal/kernelml/moments"
	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/queryfit"
	"example.com/embedverify/internal/rowcheck/diagnose"
	"example.com/embedverify/internal/stats"
)

const (
	// The directions in which rows vary show their model from fewestScored rows on, and mostScored settle it.
	fewestScored, mostScored = 20, 100
	// Rows that vary in every direction alike, as one synthetic topic does, show no model. A real one's fill under mostlyFilled of their dimensions.
	mostlyFilled = 0.7
	// Rows have a topic if their mean holds topicShare of their squared norm, beyond the 1/n that noise leaves.
	topicShare = 0.05
	// Rows lack what their corpus has if they lack half of it, as for search/queries.
	lacking = 0.5
	// A batch of which nearlyAll may be foreign is listed whole.
	nearlyAll = 0.8
)

// A mixture is the part of a batch that is from another space, where no cone shows it.
type mixture struct {
	share stats.Estimate
	// seen says what was counted.
	seen    string
	finding diagnose.Finding
}

// seekForeign scores the batch against the still rows, for where the cone is faint or absent.
func (b *batch) seekForeign(ctx context.Context, p *check.Pass, s *summary.Summary, still [][]float64, sampled map[int][]float64) error {
	if len(b.rows) < fewestOdd {
		return nil
	}
	values, err := b.read(ctx, s, sampled)
	if err != nil {
		if b.doubt = err.Error(); len(b.rows) >= fewestScored && !b.usual.HasCone() {
			b.unseen = b.doubt
		}
		return unlessTolerable(ctx, s, err)
	}
	corpus, scored := directions(still), slices.Sorted(maps.Keys(values))
	valuesOf := func(entries []int) (rows [][]float64) {
		for _, i := range entries {
			rows = append(rows, values[i])
		}
		return rows
	}
	// New rows and edited ones may come from different jobs. Together, those of one job show even a model whose axes are like the corpus's.
	for _, added := range []bool{true, false} {
		otherJob := func(i int) bool { return b.IsNew(i) != added }
		group := slices.DeleteFunc(slices.Clone(scored), otherJob)
		inside := slices.DeleteFunc(slices.Clone(group), func(i int) bool { return b.usual.Outside(b.Now.At(i)) })
		rows := valuesOf(group[:min(len(group), mostScored)])
		if len(rows) < fewestScored || b.usual.HasCone() && 2*len(inside) > len(group) {
			continue
		}
		if shaped, _ := shapeOf(rows); !shaped {
			continue
		}
		fit, err := queryfit.Measure(ctx, corpus, directions(rows), p.Settings.Seed)
		if err != nil {
			return err
		}
		if !fit.Blind && fit.Shortfall.Low > lacking {
			b.foreign = append(b.foreign, slices.DeleteFunc(slices.Clone(b.rows), otherJob)...)
		}
	}
	slices.Sort(b.foreign)
	scored = at(scored, queryfit.Distinct(directions(valuesOf(scored))))
	if len(scored) < queryfit.MinQueries {
		b.doubt = fmt.Sprintf("it takes %d distinct rows to tell, where the others lie in no cone", queryfit.MinQueries)
		return nil
	}
	rows := valuesOf(scored)
	m, err := queryfit.Unmix(corpus, queryfit.Batch{Vectors: directions(rows), LikeRows: true}, p.Settings.Seed)
	if err == nil {
		b.mixed = b.mixtureOf(m, scored, rows)
	}
	return err
}

func at[T any](items []T, places []int) (some []T) {
	for _, k := range places {
		some = append(some, items[k])
	}
	return some
}

// mixtureOf turns a count among some entries, which have the given rows, into a share of the batch.
func (b *batch) mixtureOf(m queryfit.Mixture, scored []int, rows [][]float64) mixture {
	n, all := len(scored), max(b.size(), len(scored))
	// Repeats are left to seekCopies. Rows that were not read, or that a baseline cannot show to be new, are like those that were.
	if b.Was.Whole() && n < queryfit.MaxQueries && 2*n > len(b.rows) {
		all = n
	}
	each := float64(all) / float64(n) / float64(max(b.size(), fewestInBatch))
	low := float64(n) * stats.SampledShare(int(m.Foreign.Low), n, all).Low
	x := mixture{
		share: stats.Estimate{Value: each * m.Foreign.Value, Low: each * min(low, m.Foreign.Value), High: each * m.Foreign.High}.Clip(0, 1),
		seen:  fmt.Sprintf("%d of the %d that were scored fit the earlier rows no better than a random direction", m.Poor, n),
	}
	if len(m.Suspects) < fewestOdd {
		x.share.Value, x.share.Low = 0, 0
		return x
	}
	// A mean and noise may be a new topic.
	if shaped, topic := shapeOf(at(rows, m.Suspects)); !shaped && topic {
		x.share.Value, x.share.Low = 0, 0
	}
	if x.share.Low == 0 {
		return x
	}
	x.finding = diagnose.Finding{Cause: diagnose.OtherSpace, Rows: at(scored, m.Likely), What: "the rows are new or edited, and " + x.seen}
	if m.Foreign.High >= nearlyAll*float64(n) {
		x.finding.Rows = b.rows
	} else {
		x.finding.Advice = "embed all of tonight's rows again with the corpus's model, since the list may lack some; look for a worker or a cache that has another"
	}
	return x
}

// read returns the values of a random part of the batch, by entry. If the sample holds too few, the input is read again.
func (b *batch) read(ctx context.Context, s *summary.Summary, sampled map[int][]float64) (map[int][]float64, error) {
	values, wanted := map[int][]float64{}, slices.Clone(b.rows[:min(len(b.rows), queryfit.MaxQueries)])
	for _, i := range b.rows {
		if sampled[i] != nil && len(values) < len(wanted) {
			values[i] = sampled[i]
		}
	}
	if len(values) == len(wanted) {
		return values, nil
	}
	slices.SortFunc(wanted, func(i, j int) int { return cmp.Compare(b.Now.At(i).Row, b.Now.At(j).Row) })
	again := map[int][]float64{}
	err := s.Pick(ctx, b.Now.Rows(wanted), func(r summary.Row) {
		if r.Width() == s.Dims && r.Norm() > 0 {
			again[wanted[len(again)]] = slices.Clone(r.Values)
		}
	})
	switch {
	case err == nil && len(again) == len(wanted):
		return again, nil
	case err == nil && 2*len(values) >= min(len(wanted), mostScored):
		return values, nil
	}
	return nil, cmp.Or(err, errors.New("the input cannot be read twice"))
}

// shapeOf reports whether three or more rows vary more in some directions than in others, and whether they share a mean.
func shapeOf(rows [][]float64) (shaped, topic bool) {
	n, dims := float64(len(rows)), len(rows[0])
	z, mean := moments.Centred(mat.NewDense(len(rows), dims, slices.Concat(rows...)), nil, 0)
	trace, square := moments.Traces(z)
	common := floats.Dot(mean, mean) - trace/n
	return trace*trace < mostlyFilled*float64(dims)*square, common > topicShare*(common+trace)
}

func directions(rows [][]float64) [][]float32 {
	units := make([][]float32, len(rows))
	for i, row := range rows {
		units[i] = make([]float32, len(row))
		f32.Narrow(units[i], row, 1/summary.Row{Values: row}.Norm())
	}
	return units
}
