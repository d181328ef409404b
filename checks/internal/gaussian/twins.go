package gaussian

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/kernelml/learners"
	"example.com/embedverify/internal/kernelml/prep"
	"example.com/embedverify/internal/kernelml/twin"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/memory"
	"example.com/embedverify/internal/parallel"
	"example.com/embedverify/internal/stats"
	"example.com/embedverify/internal/stats/seed"
)

// observed is what the selected checks read off the set itself.
var observed = check.Shared[observation]{Compute: func(ctx context.Context, p *check.Pass) (observation, error) {
	s, err := prepared.Set.Get(ctx, p)
	if err != nil {
		return observation{}, err
	}
	t, err := prepared.Distances.Get(ctx, p)
	if err != nil {
		return observation{}, err
	}
	o := newObserver(p.Reads(), s, s.Pair())
	seen, err := o.observe(t)
	if err == nil && o.tunedTwins(p.Settings) > 0 {
		seen.tuned, err = o.tunedAccuracy(s.X, p.Settings)
	}
	if err == nil && o.reads&readLearners != 0 {
		seen.learners, err = o.learn(ctx, s.X, t)
	}
	return seen, err
}}

// A comparison is a set beside its Gaussian twins.
type comparison struct {
	set   *prep.Set
	own   observation
	twins []observation
	// tuned are the twins that the user's classifier was trained on.
	tuned []observation
	// distances are the set's own, squared, and gap is lawGap's result once it is known.
	distances *mat.Dense
	gap       *stats.Estimate
}

// twinMemory caps the bytes that twins use at once, whatever the number of processors.
const twinMemory = 1 << 30

// compared draws each twin once, and reads off it all that the selected checks need.
var compared = check.Shared[*comparison]{Compute: func(ctx context.Context, p *check.Pass) (*comparison, error) {
	s, err := prepared.Set.Get(ctx, p)
	if err != nil {
		return nil, err
	}
	c := &comparison{set: s, twins: make([]observation, p.Settings.Twins)}
	if c.distances, err = prepared.Distances.Get(ctx, p); err != nil {
		return nil, err
	}
	type scratch struct {
		*observer
		*twin.Drawer
		x *mat.Dense
	}
	n, width := s.X.Dims()
	source, tick := twin.ForDistances(s.X, s.Class, s.Origin), p.Counter("twins", len(c.twins))
	room := int(min(twinMemory, memory.Limit(ctx)/4))
	free := make(chan scratch, max(1, min(parallel.Workers(len(c.twins)), room/(8*n*(n+5*width)))))
	observeOwn := func() (err error) {
		c.own, err = observed.Get(ctx, p)
		return err
	}
	if cap(free) < parallel.Workers(len(c.twins)+1) { // there is no room to observe the set beside its twins
		if err := observeOwn(); err != nil {
			return nil, err
		}
	}
	for pair := s.Pair(); len(free) < cap(free); {
		o := newObserver(p.Reads(), s, pair)
		c.tuned = c.twins[:o.tunedTwins(p.Settings)]
		free <- scratch{o, source.Drawer(), linalg.New(n, width)}
	}
	return c, parallel.For(ctx, len(c.twins)+1, func(_, piece int) (err error) {
		if piece == 0 {
			return observeOwn()
		}
		i, w := piece-1, <-free
		defer func() { free <- w }()
		if err = ctx.Err(); err != nil {
			return err
		}
		if err = w.Draw(w.x, seed.Rand(p.Settings.Seed, "twin", i)); err != nil {
			return err
		}
		kernel.LowerDistances(w.k, w.x)
		var learnt [learners.Count]float64
		if w.reads&readLearners != 0 && i < learnerTwins(p.Settings) { // before the distances give way to the kernel
			linalg.Mirror(w.k)
			if learnt, err = w.learn(ctx, w.x, w.k); err != nil {
				return err
			}
		}
		if c.twins[i], err = w.observe(w.k); err == nil && i < len(c.tuned) {
			c.twins[i].tuned, err = w.tunedAccuracy(w.x, p.Settings)
		}
		c.twins[i].learners = learnt
		tick()
		return err
	})
}}

// overTwins returns a figure's mean over the twins, and the half-width of the
// 99% interval for that figure in one more Gaussian set with the same moments.
func overTwins(twins []observation, figure func(observation) float64) (mean, half float64) {
	values := make([]float64, len(twins))
	for i, twin := range twins {
		values[i] = figure(twin)
	}
	mean, sd := stat.MeanStdDev(values, nil)
	return mean, stats.Student(len(values)) * sd
}

// unseenShare is the share of n rows that a kind of row can hold and still be
// absent 1 time in 200. No interval on a share of rows can be narrower.
func unseenShare(n int) float64 { return math.Log(200) / float64(n) }
