package main

import (
	"cmp"
	"context"
	"errors"
	"math"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/kernelml/moments"
	"example.com/embedverify/internal/kernelml/prep"
	"example.com/embedverify/internal/stats/seed"
	"example.com/embedverify/theory"
)

// A study is a grid of classifiers, forecast from pilots of some sets.
type study struct {
	name  string
	files []string
	// minority, if set, is the share to which the second class is first cut down.
	minority float64
	// allClasses keeps every class, and not only the two largest.
	allClasses bool
	// copies, if set, replaces each row by so many noisy copies, which stay
	// together in a pilot or a training set.
	copies int
	// grouped lets the forecast seek near-copies. Other rows are split one by one, and so are forecast one by one.
	grouped bool
	// Pilots have the set's proportions, to the nearest row. Without any, the pilot is the whole set.
	pilotRows, pilots  int
	sizes              []int
	gammas, bandwidths []float64
}

// A comparison is one forecast beside the classifiers that were trained.
type comparison struct {
	forecast checks.Measure
	// measured is the mean accuracy at the recommended threshold, best that at
	// the best threshold in hindsight, and single each classifier's own.
	measured, best float64
	single         []float64
	// The two rivals: the closed form, and the pilot's leave-one-out accuracy.
	closedForm, pilotsOwn float64
}

func (s study) compare(ctx context.Context, set *generators.Set, runSeed uint64) ([]comparison, error) {
	pair, err := s.prepare(set, nil)
	if err != nil {
		return nil, err
	}
	rng := seed.Rand(runSeed, s.name+"/"+set.Name)
	if s.minority > 0 {
		rows, _ := split(rng, pair.Class, 1, []int{pair.Sizes[0], int(float64(pair.Sizes[0]) * s.minority / (1 - s.minority))})
		if pair, err = s.prepare(subset(pair, rows), pair.Names); err != nil {
			return nil, err
		}
	}
	copies := max(1, s.copies)
	if copies > 1 {
		if pair, err = s.prepare(noisyCopies(rng, pair, copies), pair.Names[:2]); err != nil {
			return nil, err
		}
	}
	trained := newTrainer(pair, copies, runSeed)
	var all []comparison
	for range max(1, s.pilots) {
		rows, _ := split(rng, pair.Class, copies, classCounts(pair, cmp.Or(s.pilotRows, len(pair.Class))))
		found, err := s.comparePilot(ctx, subset(pair, rows), trained)
		if err != nil {
			return nil, err
		}
		all = append(all, found...)
	}
	return all, nil
}

func (s study) comparePilot(ctx context.Context, set *generators.Set, trained *trainer) ([]comparison, error) {
	pilot, err := s.prepare(set, trained.set.Names[:2])
	if err != nil {
		return nil, err
	}
	// The twins only decide a warning, so the fewest will do.
	out, err := checks.Predict(ctx, checks.Settings{Classes: pilot.Names[:2], Twins: 3, Ungrouped: !s.grouped}, set,
		checks.Grid{TrainSizes: s.sizes, Gammas: s.gammas, Bandwidths: s.bandwidths, AllClasses: s.allClasses})
	if err != nil {
		return nil, err
	}
	var found []comparison
	for _, m := range out.Measures {
		if m.ID != "predict/accuracy" {
			continue
		}
		c := comparison{forecast: m, closedForm: closedForm(pilot, m)}
		if c.pilotsOwn, err = leaveOneOut(pilot, m.Gamma, m.Bandwidth); err != nil {
			return nil, err
		}
		scores, err := trained.scores(classifier{m.TrainSize, m.Gamma, m.Bandwidth})
		if err != nil {
			return nil, err
		}
		c.measured, c.single = scores.accuracy(*cmp.Or(m.Threshold, new(0.0)))
		c.best = max(c.measured, scores.best)
		found = append(found, c)
	}
	return found, nil
}

// closedForm returns what the paper's formula says of a classifier, or NaN for more than two classes.
func closedForm(pilot *prep.Set, m checks.Measure) float64 {
	if len(pilot.Sizes) > 2 {
		return math.NaN()
	}
	estimated, counts := theory.Moments(moments.Estimate(pilot.X, pilot.Class)), classCounts(pilot, m.TrainSize)
	estimated.Along = [2]float64{max(0, estimated.Along[0]), max(0, estimated.Along[1])}
	return bestAccuracy(theory.LSSVM{Moments: estimated, Kernel: theory.RBF(prep.Tau, m.Bandwidth), N1: counts[0], N2: counts[1], Gamma: m.Gamma})
}

// bestAccuracy returns the closed form's accuracy at the threshold that suits
// its own laws best, since the classifiers that it is compared with have theirs chosen too.
func bestAccuracy(l theory.LSSVM) (best float64) {
	laws, share := l.Scores(), float64(l.N2)/float64(l.N1+l.N2)
	for u := -6.0; u <= 6; u += 0.01 {
		t := l.Threshold() + u*laws[0].Sigma
		best = max(best, (1-share)*laws[0].CDF(t)+share*laws[1].Survival(t))
	}
	return best
}

func (s study) prepare(set *generators.Set, classes []string) (*prep.Set, error) {
	all, err := prep.Prepare(set.X, set.Labels, prep.Options{Classes: classes})
	if err != nil {
		return nil, err
	}
	pair := all.Pair()
	switch {
	case pair == nil:
		return nil, errors.New("the set does not have two classes")
	case s.allClasses:
		return all, nil
	}
	return pair, nil
}
