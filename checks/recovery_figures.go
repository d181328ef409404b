package checks

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

// SensingFigures redraws the plots of Arora et al. (2018) for some word vectors:
// recovery, real against random signals, the hyperplane share and, if the
// documents have labels, accuracy, each against the dimension.
//
// A table has one dimension, so the lower ones are its projections on its own
// leading directions. The settings' Sample is 200 documents by default.
func SensingFigures(ctx context.Context, s Settings, words *Words) (figures []Figure, err error) {
	if words == nil {
		return nil, errors.New("no word vectors to draw")
	}
	s.Sample = cmp.Or(s.Sample, 200)
	draw := Check{ID: "recovery/figures", Needs: NeedsWords, Run: func(ctx context.Context, p *Pass) (err error) {
		p.reported = true
		figures, err = drawSensing(ctx, p)
		return err
	}}
	if _, err := Run(ctx, []Check{draw}, s, Input{Words: words}); err != nil {
		return nil, err
	}
	return figures, nil
}

// A vectorFamily is word vectors in any dimension up to the input's.
type vectorFamily struct {
	name string
	at   func(dims int) *mat.Dense
}

func drawSensing(ctx context.Context, p *Pass) ([]Figure, error) {
	c, s, err := corpusAndBags(ctx, p)
	if err != nil {
		return nil, err
	}
	families := []vectorFamily{{"Rademacher", func(dims int) *mat.Dense { return c.rademacher(p, dims) }}}
	if c.table != nil {
		at, err := leadingDirections(c.table)
		if err != nil {
			return nil, err
		}
		families = slices.Insert(families, 0, vectorFamily{"table", at})
	}
	var dims []int
	for fifths := range 5 {
		dims = append(dims, max(1, c.dims*(fifths+1)/5))
	}
	dims = slices.Compact(dims)
	plot := func(title, y string) Plot { return Plot{Title: title, XLabel: "dimension", YLabel: y} }
	exact, f1 := plot("Documents recovered exactly", "share"), plot("Words recovered from documents", "F1")
	signalsExact, signalsF1 := plot("Random signals recovered exactly", "share"), plot("Entries recovered from random signals", "F1")
	faces := plot("Documents with a supporting hyperplane", "share")
	plots, signals := []*Plot{&exact, &f1, &signalsExact, &signalsF1, &faces}, s.randomSignals(p)
	for i, family := range families {
		for _, each := range plots {
			each.Series = append(each.Series, Series{Name: family.name})
		}
		for _, d := range dims {
			words, x := family.at(d), float64(d)
			documents, errDocuments := s.read(ctx, p, "documents", words, true)
			random, errRandom := signals.read(ctx, p, "random signals", words, false)
			supported, errSupported := s.faces(ctx, p, "hyperplanes", words)
			if err := cmp.Or(errDocuments, errRandom, errSupported); err != nil {
				return nil, err
			}
			extendShares(&exact.Series[i], x, documentShare(documents.exact))
			extendShares(&f1.Series[i], x, documentMean(documents.f1, 0))
			extendShares(&signalsExact.Series[i], x, documentShare(random.exact))
			extendShares(&signalsF1.Series[i], x, documentMean(random.f1, 0))
			extendShares(&faces.Series[i], x, documentShare(supported))
		}
	}
	exact.Series = append(exact.Series, s.predictedSeries(dims, solverMethod(p.Settings.Solver).NonNegative))
	faces.Series = append(faces.Series, s.predictedSeries(dims, true))
	figures := []Figure{
		{"arora-1-recovery", []Plot{exact, f1}},
		{"arora-2-signals", []Plot{exact, signalsExact, f1, signalsF1}},
		{"arora-3-hyperplanes", []Plot{faces}},
	}
	accuracy, err := plotCompressedAccuracy(ctx, p, c, families, dims)
	if _, unlabelled := errors.AsType[inapplicable](err); unlabelled {
		return figures, nil
	}
	return append(figures, Figure{"arora-4-accuracy", []Plot{accuracy}}), err
}

func (s bagSample) predictedSeries(dims []int, nonNegative bool) Series {
	series, chances := Series{Name: "predicted", Mark: Dashed}, s.predicted(nonNegative)
	for _, d := range dims {
		extendShares(&series, float64(d), documentShare(chances(d)))
	}
	return series
}

// leadingDirections returns a function that projects the rows on their leading
// singular vectors, and restores their length.
func leadingDirections(words *mat.Dense) (func(dims int) *mat.Dense, error) {
	_, d := words.Dims()
	moments := mat.NewDense(d, d, nil)
	linalg.Gram(moments, words.T())
	_, axes, err := linalg.EigenSym(moments)
	return func(dims int) *mat.Dense {
		m := linalg.Mul(words, axes.Slice(0, dims, 0, d).T())
		toUnitRows(m)
		return m
	}, err
}

// plotCompressedAccuracy takes the last family, the random one, on to higher
// dimensions, where it nears the uncompressed bags.
func plotCompressedAccuracy(ctx context.Context, p *Pass, c *wordCorpus, families []vectorFamily, dims []int) (Plot, error) {
	const highest = 3200
	plot := Plot{Title: "Accuracy of logistic regression", XLabel: "dimension", YLabel: "accuracy", LogX: true}
	task, err := newTextTask(p, c)
	if err != nil {
		return plot, err
	}
	for i, family := range families {
		for d := 2 * c.dims; i == len(families)-1 && d <= min(highest, maxSensingEntries/len(c.words)); d *= 2 {
			dims = append(dims, d)
		}
		series := Series{Name: family.name}
		for _, d := range dims {
			right, err := task.validate(ctx, p, "accuracy", task.compressed(family.at(d)))
			if err != nil {
				return plot, err
			}
			extendShares(&series, float64(d), documentShare(right))
		}
		plot.Series = append(plot.Series, series)
	}
	right, err := task.validate(ctx, p, "accuracy", task.uncompressed())
	full := Series{Name: "uncompressed", Mark: Dashed}
	for _, d := range []int{dims[0], slices.Max(dims)} {
		extendShares(&full, float64(d), documentShare(right))
	}
	plot.Series = append(plot.Series, full)
	return plot, err
}
