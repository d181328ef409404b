package main

import (
	"context"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
)

// A departure is a way of breaking one check's claim, in growing sizes.
type departure struct {
	// id is the check's, and then its case if that is not the first.
	id, what string
	sizes    []float64
	at       func(size float64) source
}

func (d departure) breaks(c checks.Check) bool { return strings.Fields(d.id)[0] == c.ID }

func departures(n int) []departure {
	const p = 100
	flat := mixture(n, p, generators.Covariance{}, 0.5, 0.5)
	broken := func(by func(float64) edit) func(float64) source {
		return func(size float64) source { return sets("", flat, by(size)) }
	}
	overwritten := func(value float64) func(float64) source {
		return broken(func(percent float64) edit {
			return func(_ *rand.Rand, i int, row []float64) {
				if float64(i) < percent*float64(n)/100 {
					copy(row, slices.Repeat([]float64{value}, p))
				}
			}
		})
	}
	spiked := func(percent float64) source {
		return sets("", mixture(n, p, generators.Covariance{Shape: generators.Spiked, Param: p * percent / (100 - percent)}, 0.5, 0.5))
	}
	drifted := func(sd float64) source { return withDrift(sets("", flat), noisy(sd)) }
	outliers := func(norm float64, axis int) func(float64) source {
		return func(by float64) source { return sets("", generators.PaperMixture(n, p, norm), shifted(axis, by)) }
	}
	// Outliers on the wrong side cost logistic regression about what they cost it in the twins. It ignores those on the right side.
	far := func(by float64) source { return sets("", generators.PaperMixture(n, p, 1.2), outwards(0, by)) }
	topical := func(by float64) source { return sets("", flat, topics(n, 20, by)) }
	shared := func(percent float64) source { return corpora("", n, percent) }
	const (
		copied  = "% of words that copy another's vector"
		spike   = "% of the variance put in one direction"
		lengths = "sd of the log of a random factor on each row"
		across  = "shift of 1 row in 20 across the class axis, in sd"
		along   = "shift of 1 row in 20 along the class axis, in sd"
		noise   = "sd of noise added, as a share of the rows' own"
	)
	noises := []float64{0.05, 0.075, 0.1, 0.15, 0.2, 0.3, 0.5, 0.75, 1, 1.5, 2, 3}
	shifts := []float64{4, 6, 8, 10, 12, 15, 20, 25, 30, 40}
	copies := []float64{0.25, 0.5, 1, 2, 5, 10}
	percents := []float64{10, 20, 30, 40, 50, 60, 70, 80, 90}
	return slices.Concat(rowDepartures(n), searchDepartures(n), []departure{
		{"health/finite", "% of rows NaN", []float64{0.1, 1}, overwritten(math.NaN())},
		{"health/zero-rows", "% of rows zero", []float64{1, 1.1, 2}, overwritten(0)},
		{"health/duplicates", "% of rows made equal", []float64{5, 5.2, 6}, overwritten(1)},
		{"health/collapse", spike, []float64{60, 70, 75, 80, 90}, spiked},
		{"concentration/tau", spike, percents, spiked},
		{"concentration/law", lengths, []float64{0.06, 0.08, 0.1, 0.12, 0.15, 0.2}, broken(unevenLengths)},
		{"concentration/lipschitz", lengths, []float64{0.1, 0.15, 0.2, 0.25, 0.3, 0.4}, broken(unevenLengths)},
		{"universality/eigenvector", across, shifts, outliers(1.2, 1)},
		{"universality/spectrum", across, shifts, outliers(1.2, 1)},
		{"universality/clustering", across + ", at ‖μ‖ = 4", shifts, outliers(4, 1)},
		{"universality/kernel-shape", spike, percents, spiked},
		{"universality/learners logistic", "shift of 1 row in 20 away from the class boundary, in sd", shifts, far},
		{"universality/learners svm", along, shifts, outliers(1.2, 0)},
		{"universality/learners k-means", across + ", at ‖μ‖ = 4", shifts, outliers(4, 1)},
		{"universality/learners neighbours", "distance of 20 topics a class from its centre, in sd", []float64{2, 3, 4, 5, 6, 8}, topical},
		{"lssvm/twin", along, shifts, outliers(1.2, 0)},
		{"lssvm/twin gamma=1000", along, shifts, outliers(1.2, 0)},
		{"lssvm/asymptotic", along, shifts, outliers(1.2, 0)},
		{"lssvm/scores", along, shifts, outliers(1.2, 0)},
		{"lssvm/accuracy", noise + ", with a floor of 80%", noises, broken(noisy)},
		{"recovery/documents", copied, copies, shared},
		{"recovery/hyperplane", copied, copies, shared},
		{"recovery/coherence", copied, []float64{1, 1.25, 2}, shared},
		{"recovery/accuracy", copied, []float64{2, 5, 10, 20, 30, 40, 50}, shared},
		{"recovery/length", "% of documents with 3 words, which 19 dimensions barely hold; the rest have 1", percents, atTheTransition(n)},
		{"recovery/random-signals", "% of documents with 1 word, in 4 dimensions, where random signs repeat; the rest have 5", []float64{10, 12, 15, 20, 30}, evenlySpread(n)},
		{"drift/neighbours", noise, noises, drifted},
		{"drift/distances", lengths, []float64{0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.6}, func(sd float64) source { return withDrift(sets("", flat), unevenLengths(sd)) }},
		{"drift/accuracy", noise, noises, drifted},
		{"drift/index", noise, noises, drifted},
	})
}

// rejects reports whether the check fails at least 95% of the sets that depart by the given size.
func (s study) rejects(ctx context.Context, d departure, size float64, runs int) (bool, error) {
	id, variant, _ := strings.Cut(d.id, " ")
	list, err := checks.Select(checks.All(), []string{id}, nil)
	if err != nil {
		return false, err
	}
	from, misses := d.at(size), 0
	from.name = fmt.Sprint(d.id, size)
	// Stating its default tolerance gives a verdict to a check that would otherwise only measure.
	settings := checks.Settings{Sample: 1000, MinAccuracy: 0.8, Search: halving(), Tolerances: map[string]float64{id: list[0].Tolerance}}
	const batch = 4
	for first := 0; first < runs && misses <= runs/20; first += batch {
		outs, err := s.outcomes(ctx, list, settings, from, first, min(batch, runs-first))
		if err != nil {
			return false, err
		}
		for _, out := range outs {
			judged := slices.IndexFunc(out.Results, func(r checks.Result) bool { return variant == "" || r.Case == variant })
			if out.Results[judged].Verdict != checks.Failed {
				misses++
			}
		}
	}
	return misses <= runs/20, nil
}

// power prints the smallest departure that each check rejects 95 times in 100.
func (s study) power(ctx context.Context, w io.Writer) error {
	list, err := checks.Select(checks.All(), s.only, nil)
	if err != nil {
		return err
	}
	printHeader(w, "check", "departure", "not rejected", "rejected")
	for _, d := range departures(1000) {
		if !slices.ContainsFunc(list, d.breaks) {
			continue
		}
		missed, caught := "–", "–"
		for _, size := range d.sizes {
			ok, err := s.rejects(ctx, d, size, s.runs(100))
			if err != nil {
				return err
			}
			if ok {
				caught = fmt.Sprint(size)
				break
			}
			missed = fmt.Sprint(size)
		}
		printRow(w, "`"+d.id+"`", d.what, missed, caught)
	}
	return nil
}
