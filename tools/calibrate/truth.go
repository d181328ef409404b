package main

import (
	"errors"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/internal/stats/seed"
)

// A truth holds what each metric estimates, by the metric's name.
type truth map[string]float64

// setTruth works out the metrics of a source whose sets have references, from draws
// that no check sees. A Gaussian source is its own twin, so its gaps are exactly 0.
func (s study) setTruth(from source, gaussian bool, runs int) (truth, error) {
	rng := seed.Rand(s.seed, "truth of "+from.name)
	var before, after []draw
	for range runs {
		in, err := from.draw(rng)
		if err != nil {
			return nil, err
		}
		before, after = append(before, drawOf(in.Reference)), append(after, drawOf(in.Set))
	}
	p, err := newPopulation(before)
	if err != nil {
		return nil, err
	}
	own, err := trainOn(before)
	drifted, errDrifted := trainOn(after)
	normal, twin, errTwin := before, own, error(nil)
	if !gaussian {
		normal = p.gaussian(rng)
		twin, errTwin = trainOn(normal)
	}
	if err := errors.Join(err, errDrifted, errTwin); err != nil {
		return nil, err
	}
	t, formula := truth{"health/near-copies": 0, "measure close-copies": 0}, p.closedForm() // The rows are independent.
	t.addDistances(p, normal)
	t.addDrift(rng, before, after)
	t["drift/index"] = 1 - t["measure shared-index"]
	t["drift/accuracy"] = max(0, own.tuned-drifted.tuned)
	t["measure accuracy"], t["measure balanced-accuracy"] = own.tuned, own.balanced
	t["lssvm/twin"], t["lssvm/twin gamma=1000"] = math.Abs(own.ridged-twin.ridged), math.Abs(own.tuned-twin.tuned)
	t["lssvm/asymptotic"] = math.Abs(own.ridged - formula.Accuracy())
	t["lssvm/scores"] = max(ksFrom(own.scores[0], formula.Scores()[0].CDF), ksFrom(own.scores[1], formula.Scores()[1].CDF))
	t["universality/clustering"] = math.Abs(own.clustering - twin.clustering)
	mirrored := floats.ScaleTo(make([]float64, len(twin.entries)), -1, twin.entries)
	t["universality/eigenvector"] = min(ksBetween(own.entries, twin.entries), ksBetween(own.entries, mirrored))
	for k, value := range own.values {
		t["universality/spectrum"] = max(t["universality/spectrum"], math.Abs(value-twin.values[k])/twin.values[min(k, 1)])
	}
	return t, t.addLearners(before, normal, gaussian)
}

func (t truth) addLearners(draws, normal []draw, gaussian bool) error {
	for name, l := range map[string]learner{"logistic": newtonLogistic, "svm": marginSVM, "k-means": twoMeans, "neighbours": fiveNeighbours} {
		if t["universality/learners "+name] = 0; gaussian {
			continue
		}
		own, err := l.accuracy(draws)
		twin, errTwin := l.accuracy(normal)
		if err := errors.Join(err, errTwin); err != nil {
			return err
		}
		t["universality/learners "+name] = math.Abs(own - twin)
	}
	return nil
}

func (t truth) addDistances(p *population, normal []draw) {
	total := floats.Sum(p.all.variances)
	t["measure tau"] = 2 * total / float64(len(p.all.variances))
	for _, d := range p.draws { // The metric describes the rows at hand, and so depends on their number.
		var c mat.SymDense
		stat.CovarianceMatrix(&c, d.x, nil)
		t["measure effective-dimension"] += math.Pow(c.Trace()/mat.Norm(&c, 2), 2) / float64(len(p.draws))
	}
	t["concentration/lipschitz"], t["health/dead-dims"] = p.tailExcess(), p.deadShare()

	all, within := pairs(p.draws)
	theirs, _ := pairs(normal)
	t["concentration/law"] = ksBetween(all, theirs)
	for _, squares := range within {
		for i, v := range squares {
			squares[i] = math.Sqrt(v)
		}
		mean, sd := stat.MeanStdDev(squares, nil)
		t["concentration/tau"] = max(t["concentration/tau"], sd/mean)
	}
	// With u = (t − τ)/2, the kernel is a multiple of exp(−u), and its quadratic of 1 − u + u²/2.
	var entries, gaps []float64
	for _, square := range all {
		u := square/(2*total) - 1
		entries, gaps = append(entries, math.Exp(-u)), append(gaps, math.Abs(math.Exp(-u)-1+u-u*u/2))
	}
	t["universality/kernel-shape"] = stat.Mean(gaps, nil) / stat.StdDev(entries, nil)
}

func (t truth) addDrift(rng *rand.Rand, before, after []draw) {
	old, _ := pairs(before)
	ratios, _ := pairs(after)
	floats.Div(ratios, old)
	ratios = sorted(ratios)
	low, high := ratios[len(ratios)/40], ratios[len(ratios)*39/40]
	t["drift/distances"] = (high - low) / (high + low)

	directions := func(d draw) *mat.Dense {
		x := mat.DenseCopyOf(d.x)
		for i := range d.class {
			unitLength(nil, i, x.RawRowView(i))
		}
		return x
	}
	for k, was := range before {
		now, n := after[k], len(was.class)
		t["drift/neighbours"] += (1 - shareKept(squared(was.x, was.x), squared(now.x, now.x))) / float64(len(before))
		stale, fresh, mixed := directions(was), directions(now), directions(now)
		for _, i := range rng.Perm(n)[:n/2] {
			mixed.SetRow(i, stale.RawRowView(i))
		}
		t["measure shared-index"] += shareKept(squared(fresh, fresh), squared(fresh, mixed)) / float64(len(before))
	}
}
