package figures

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/recovery"
	"example.com/embedverify/internal/linalg"
)

// Arora draws the figures that checks.SensingFigures describes.
func Arora(ctx context.Context, s check.Settings, words *check.Words) (figures []check.Figure, err error) {
	if words == nil {
		return nil, errors.New("no word vectors to draw")
	}
	s.Sample = cmp.Or(s.Sample, 200)
	_, err = check.Do(ctx, "recovery/figures", s, check.Input{Words: words}, func(p *check.Pass) (err error) {
		figures, err = drawSensing(ctx, p)
		return err
	})
	return figures, err
}

// A vectorFamily is word vectors in any dimension up to the input's.
type vectorFamily struct {
	name string
	at   func(dims int) recovery.Vectors
}

func drawSensing(ctx context.Context, p *check.Pass) ([]check.Figure, error) {
	c, s, err := recovery.CorpusAndBags(ctx, p)
	if err != nil {
		return nil, err
	}
	families := []vectorFamily{{"Rademacher", func(dims int) recovery.Vectors { return c.Rademacher(p, dims) }}}
	if c.Table != nil {
		at, err := leadingDirections(c.Table)
		if err != nil {
			return nil, err
		}
		families = slices.Insert(families, 0, vectorFamily{"table", at})
	}
	var dims []int
	for fifths := range 5 {
		dims = append(dims, max(1, c.Dims*(fifths+1)/5))
	}
	dims = slices.Compact(dims)
	plot := func(title, y string) check.Plot { return check.Plot{Title: title, XLabel: "dimension", YLabel: y} }
	exact, f1 := plot("Documents recovered exactly", "share"), plot("Words recovered from documents", "F1")
	signalsExact, signalsF1 := plot("Random signals recovered exactly", "share"), plot("Entries recovered from random signals", "F1")
	faces := plot("Documents with a supporting hyperplane", "share")
	plots, signals := []*check.Plot{&exact, &f1, &signalsExact, &signalsF1, &faces}, s.RandomSignals(p)
	for i, family := range families {
		for _, each := range plots {
			each.Series = append(each.Series, check.Series{Name: family.name})
		}
		for _, d := range dims {
			words, x := family.at(d), float64(d)
			documents, errDocuments := s.Read(ctx, p, "documents", words, true)
			random, errRandom := signals.Read(ctx, p, "random signals", words, false)
			supported, errSupported := s.Faces(ctx, p, "hyperplanes", words)
			if err := cmp.Or(errDocuments, errRandom, errSupported); err != nil {
				return nil, err
			}
			recovery.ExtendShares(&exact.Series[i], x, documents.Exact.Share())
			recovery.ExtendShares(&f1.Series[i], x, documents.F1.Mean())
			recovery.ExtendShares(&signalsExact.Series[i], x, random.Exact.Share())
			recovery.ExtendShares(&signalsF1.Series[i], x, random.F1.Mean())
			recovery.ExtendShares(&faces.Series[i], x, supported.Share())
		}
	}
	exact.Series = append(exact.Series, predictedSeries(s, dims, recovery.Solver(p.Settings.Solver).NonNegative))
	faces.Series = append(faces.Series, predictedSeries(s, dims, true))
	figures := []check.Figure{
		{Name: "arora-1-recovery", Plots: []check.Plot{exact, f1}},
		{Name: "arora-2-signals", Plots: []check.Plot{exact, signalsExact, f1, signalsF1}},
		{Name: "arora-3-hyperplanes", Plots: []check.Plot{faces}},
	}
	accuracy, err := plotCompressedAccuracy(ctx, p, c, families, dims)
	if _, unlabelled := errors.AsType[check.Inapplicable](err); unlabelled {
		return figures, nil
	}
	return append(figures, check.Figure{Name: "arora-4-accuracy", Plots: []check.Plot{accuracy}}), err
}

func predictedSeries(s recovery.Bags, dims []int, nonNegative bool) check.Series {
	series, chances := check.Series{Name: "predicted", Mark: check.Dashed}, s.Predicted(nonNegative)
	for _, d := range dims {
		recovery.ExtendShares(&series, float64(d), recovery.DocumentShare(chances(d)))
	}
	return series
}

// leadingDirections returns a function that projects the rows on their leading
// singular vectors, and restores their length.
func leadingDirections(words *mat.Dense) (func(dims int) recovery.Vectors, error) {
	_, d := words.Dims()
	moments := mat.NewDense(d, d, nil)
	linalg.Gram(moments, words.T())
	_, axes, err := linalg.EigenSym(moments)
	return func(dims int) recovery.Vectors {
		m := linalg.Mul(words, axes.Slice(0, dims, 0, d).T())
		recovery.ToUnitRows(m)
		return recovery.Fixed(m)
	}, err
}

// plotCompressedAccuracy takes the last family, the random one, on to higher
// dimensions, where it nears the uncompressed bags.
func plotCompressedAccuracy(ctx context.Context, p *check.Pass, c *recovery.Corpus, families []vectorFamily, dims []int) (check.Plot, error) {
	const highest = 3200
	plot := check.Plot{Title: "Accuracy of logistic regression", XLabel: "dimension", YLabel: "accuracy", LogX: true}
	task, err := recovery.NewTextTask(p, c)
	if err != nil {
		return plot, err
	}
	for i, family := range families {
		for d := 2 * c.Dims; i == len(families)-1 && d <= min(highest, recovery.MaxEntries/len(c.Words)); d *= 2 {
			dims = append(dims, d)
		}
		series := check.Series{Name: family.name}
		for _, d := range dims {
			right, err := task.Compressed(ctx, p, "accuracy", family.at(d))
			if err != nil {
				return plot, err
			}
			recovery.ExtendShares(&series, float64(d), right.Share())
		}
		plot.Series = append(plot.Series, series)
	}
	right, err := task.Uncompressed(ctx, p, "accuracy")
	full := check.Series{Name: "uncompressed", Mark: check.Dashed}
	for _, d := range []int{dims[0], slices.Max(dims)} {
		recovery.ExtendShares(&full, float64(d), right.Share())
	}
	plot.Series = append(plot.Series, full)
	return plot, err
}
