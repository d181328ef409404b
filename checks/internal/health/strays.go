package health

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/finding"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/rowcheck/diagnose"
	"example.com/embedverify/internal/rowcheck/outlier"
	"example.com/embedverify/internal/stats"
)

var _ = check.Register(check.Check{
	ID: "health/strays", Unit: check.Share, Tolerance: 0.01,
	Gate: check.Gate{Topic: check.Soundness, Error: check.Rule{Rows: check.Counted, SameModel: true, Optional: true}},
	Doc: check.Doc{
		Claim: "Hardly any row is as far from all the others as a random vector is.",
		Method: "The share of sampled rows whose largest cosine with another is under 5/√p, which is what chance gives, and under 0.7 of what is usual, and " +
			"whose mean squared cosine with the others is under a fifth of what is usual. Usual is the upper quartile. Outliers must stand apart, so the error " +
			"leaves out three for each row that is nearly one, and is 0 if under five remain. The interval is binomial. The check is skipped if a tenth of " +
			"the rows are nearly outliers, or if most of a hundred random vectors would go unseen, as among Gaussian rows.",
		Tolerance: "1%: public sets have none, but a real corpus may hold a few texts that are like no other.",
		Failure: "Random placeholders, unwritten memory or misread bytes stand in for some rows. " +
			"A PASS does not rule out rows from a second model, which are close to each other: drift/rows sees those.",
	},
	Run: checkStrays,
}, check.Detector{Stage: check.Alone, Detect: blameStrays})

const (
	// The check speaks only if it would find leastPower of random vectors, and under mostFringe of the rows are nearly outliers.
	leastPower, mostFringe = 0.5, 0.1
	// A tail has up to twice as many rows past the limit as in the fringe, give or take a few. So tailPerFringe
	// are left out for each row of the fringe, and it takes fewestApart to remain.
	tailPerFringe, fewestApart = 3, 5
)

// cloudRows bounds the square matrix of cosines, whatever --sample is.
const cloudRows = 2500

// cloudOf returns the cloud of some evenly spaced rows of the sample, with their numbers in the input.
func cloudOf(set *generators.Set) (*outlier.Cloud, []int) {
	x := set.X.(*mat.Dense) // as denseSample has seen
	n := x.RawMatrix().Rows
	rows, numbers := make([][]float64, min(n, cloudRows)), make([]int, min(n, cloudRows))
	for k := range rows {
		i := k * n / len(rows)
		rows[k], numbers[k] = x.RawRowView(i), set.Summary.Index[i]
	}
	return outlier.NewCloud(rows), numbers
}

func checkStrays(ctx context.Context, p *check.Pass) error {
	set, err := denseSample(ctx, p)
	if err != nil {
		return err
	}
	cloud, rows := cloudOf(set)
	if len(cloud.Outliers) == 0 && stats.SampledShare(0, len(rows), set.Summary.Usable).High > p.Tolerance {
		return check.Inapplicable(fmt.Sprintf("none of %d rows is an outlier, but that is too few to speak for the rest; raise --sample", len(rows)))
	}
	power := cloud.Power(p.Rand("random vectors"))
	if power < leastPower || float64(cloud.Fringe) > mostFringe*float64(len(rows)) {
		return check.Inapplicable("these rows are too much like random vectors for one to stand out")
	}
	apart := max(0, len(cloud.Outliers)-tailPerFringe*cloud.Fringe)
	if apart < fewestApart {
		apart = 0
	}
	f := finding.Of(stats.SampledShare(apart, len(rows), set.Summary.Usable), len(rows))
	f.Measured, f.Advice = new(float64(len(cloud.Outliers))/float64(len(rows))), diagnose.Strays.Advice()
	f.Note = fmt.Sprintf("%d of %d rows are outliers; %.0f%% of random vectors would be", len(cloud.Outliers), len(rows), 100*power)
	p.Report(f)
	return nil
}

func blameStrays(ctx context.Context, p *check.Pass, d *diagnose.Diagnosis) error {
	set, err := denseSample(ctx, p)
	if err != nil {
		return err
	}
	cloud, sampled := cloudOf(set)
	c := diagnose.Finding{Cause: diagnose.Strays, What: "the vector is as far from every other as a random one"}
	s := set.Summary
	entries := s.Sketches.Entries(sampled)
	if len(sampled) < s.Records() {
		// The rows have been read once, so an input that cannot be read again is no error.
		if c.Rows, err = s.Sift(ctx, cloud); err != nil {
			c.Rows, c.Seen, c.Partial = nil, slices.Collect(maps.Values(entries)), "the rest could not be read again"
		}
	}
	for _, k := range cloud.Outliers {
		c.Rows = append(c.Rows, entries[sampled[k]])
	}
	c.Rows = slices.Compact(slices.Sorted(slices.Values(c.Rows)))
	d.Add(c)
	return nil
}
