package checks_test

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
	"example.com/embedverify/generators/sample"
	"example.com/embedverify/internal/stats/seed"
)

var verdictSeeds = flag.Uint64("verdict.seeds", 1, "how many seeds the tests of known verdicts run")

func bundledSet(pick func(*sample.Sample) *generators.Set) setMaker {
	return func(t testing.TB, _ uint64) *generators.Set {
		s, err := sample.Load()
		if err != nil {
			t.Fatal(err)
		}
		return pick(s)
	}
}

// fewRows returns count random rows of a set.
func fewRows(set *generators.Set, count int, s uint64) *generators.Set {
	n, p := set.X.Dims()
	x, labels := mat.NewDense(count, p, nil), make([]string, count)
	for k, i := range seed.Rand(s, "few rows").Perm(n)[:count] {
		mat.Row(x.RawRowView(k), i, set.X)
		labels[k] = set.Labels[i]
	}
	return &generators.Set{X: x, Labels: labels}
}

// expectVerdicts takes, by id, a verdict or "not" and a verdict.
func expectVerdicts(t *testing.T, set *generators.Set, s checks.Settings, want map[string]string) {
	t.Helper()
	var only []string
	for id, verdict := range want {
		if verdict != "" {
			only = append(only, id)
		}
	}
	got := checkSet(t, set, s, only...)
	for _, id := range only {
		r, ok := got.results[id]
		verdict, negated := strings.CutPrefix(want[id], "not ")
		if r.Error != nil {
			t.Logf("seed %d, %d rows, %s: %s at %.3f [%.3f, %.3f]", s.Seed, r.Rows, id, r.Verdict, *r.Error, *r.Low, *r.High)
		}
		if !ok || (string(r.Verdict) == verdict) == negated {
			t.Errorf("seed %d, %s: %s, want %s: %s", s.Seed, id, r.Verdict, want[id], r.Note)
		}
	}
}

func TestKnownVerdicts(t *testing.T) {
	student := generators.PaperMixture(1100, 400, 4)
	student.Degrees = 3
	const pass, fail, notPass, notFail = "pass", "fail", "not pass", "not fail"
	for _, c := range []struct {
		name                              string
		make                              setMaker
		standardize                       bool
		tau, law, eigenvector, asymptotic string
	}{
		{"the paper's mixture", mixtureSet(generators.PaperMixture(1100, 400, 4)), false, pass, pass, pass, pass},
		{"4 dimensions", mixtureSet(generators.PaperMixture(1100, 4, 4)), false, fail, pass, pass, ""},
		{"close means", mixtureSet(generators.PaperMixture(1100, 400, 1.2)), false, pass, pass, pass, notFail},
		{"outliers", mixtureSet(generators.PaperMixture(1100, 400, 1.2), everyTwentiethShifted(1, 20)), false, "", "", fail, ""},
		{"Student t", mixtureSet(student), false, notPass, fail, "", ""},
		{"bundled GloVe", bundledSet(func(s *sample.Sample) *generators.Set { return s.GloVe }), false, pass, pass, pass, pass},
		{"bundled tf-idf", bundledSet(func(s *sample.Sample) *generators.Set { return s.TFIDF }), false, "", fail, notPass, ""},
		{"news spaCy", publicSet("news-christian-forsale/spacy300.npy"), true, pass, notFail, pass, pass},
		{"news tf-idf standardised", publicSet("news-christian-forsale/tfidf.npz"), true, "", notPass, "", fail},
		{"news tf-idf", publicSet("news-ibm-mac/tfidf.npz"), false, "", fail, notPass, ""},
		{"CLIP", publicSet("clip-coco/vectors.npy"), false, pass, pass, notFail, pass},
	} {
		t.Run(c.name, func(t *testing.T) {
			for s := uint64(1); s <= *verdictSeeds; s++ {
				set, settings := c.make(t, s), checks.Settings{Seed: s, Standardize: c.standardize}
				expectVerdicts(t, set, settings, map[string]string{
					"concentration/tau": c.tau, "concentration/law": c.law, "universality/eigenvector": c.eigenvector, "lssvm/asymptotic": c.asymptotic,
				})
				expectVerdicts(t, fewRows(set, 30, s), settings, map[string]string{
					"concentration/law": notPass, "universality/eigenvector": notPass, "lssvm/asymptotic": notPass,
				})
			}
		})
	}
}

// The checks that TestKnownVerdicts does not show failing.
func TestEachCheckOfASetRejectsSomething(t *testing.T) {
	halfShrunk := func(_ *rand.Rand, i int, row []float64) {
		if i%2 == 0 {
			floats.Scale(0.1, row)
		}
	}
	spiked := generators.Mixture{Dims: 50, Classes: []generators.Class{{Rows: 600, Covariance: generators.Covariance{Shape: generators.Spiked, Param: 300}}}}
	for _, c := range []struct {
		make setMaker
		ids  []string
	}{
		{mixtureSet(generators.PaperMixture(600, 100, 1.2), halfShrunk), []string{"concentration/lipschitz", "universality/spectrum"}},
		// A few far rows along the class axis spread the twins' classes into each other.
		{mixtureSet(generators.PaperMixture(600, 100, 2), everyTwentiethShifted(0, 20)), []string{"lssvm/twin", "lssvm/scores"}},
		// Along another axis, they give the twins a direction that outweighs the classes.
		{mixtureSet(generators.PaperMixture(600, 100, 5), everyTwentiethShifted(1, 40)), []string{"universality/clustering"}},
		{mixtureSet(spiked), []string{"universality/kernel-shape"}},
		{mixtureSet(generators.PaperMixture(300, 20, 0.5)), []string{"lssvm/accuracy"}},
	} {
		want := map[string]string{}
		for _, id := range c.ids {
			want[id] = "fail"
		}
		for s := uint64(1); s <= *verdictSeeds; s++ {
			expectVerdicts(t, c.make(t, s), checks.Settings{Seed: s, MinAccuracy: 0.9}, want)
		}
	}
}

// The rows lie at the corners of a cube, and a corner's class is its parity, so both
// classes have the same moments, and the twins' classes cannot be told apart.
// At γ = 1 the classifier is too nearly linear to do much better.
func TestTheUsersMachineIsComparedWithTheTwins(t *testing.T) {
	const n = 800
	corners := mixtureSet(generators.PaperMixture(n, 12, 0), func(rng *rand.Rand, i int, row []float64) {
		parity := 1.2 * float64(2*(2*i/n)-1)
		for j := range 2 {
			sign := float64(2*rng.IntN(2) - 1)
			row[j], parity = row[j]/2+1.2*sign, parity*sign
		}
		row[2] = row[2]/2 + parity
	})
	for s := uint64(1); s <= *verdictSeeds; s++ {
		set := corners(t, s)
		got := checkSet(t, set, checks.Settings{Seed: s, Gamma: 300, Bandwidth: 0.5, Ungrouped: true}, "lssvm/twin", "lssvm/accuracy")
		tuned, accuracy := got.results["lssvm/twin gamma=300"], got.measures["accuracy"].Value
		if tuned.Verdict != checks.Failed || math.Abs(*tuned.Measured-accuracy) > 1e-12 {
			t.Errorf("seed %d: %s at %.3f, and the user's classifier has %.3f", s, tuned.Verdict, *tuned.Measured, accuracy)
		}
		plain := checkSet(t, set, checks.Settings{Seed: s, Gamma: 1}, "lssvm/twin").results
		if r := plain["lssvm/twin"]; len(plain) != 1 || *r.Error != *got.results["lssvm/twin"].Error || r.Verdict == checks.Failed {
			t.Errorf("seed %d: --gamma 1 gives %d results, and the error %.3f", s, len(plain), *r.Error)
		}
	}
}

func TestLearnersAreComparedWithTheTwins(t *testing.T) {
	for s := uint64(1); s <= *verdictSeeds; s++ {
		for want, set := range map[checks.Verdict]*generators.Set{
			checks.Passed: mixtureSet(generators.PaperMixture(1000, 30, 2))(t, s),
			// A few far rows along the class axis spread the twins' classes into each other.
			checks.Failed: mixtureSet(generators.PaperMixture(600, 30, 2), func(_ *rand.Rand, i int, row []float64) {
				if i%10 == 0 {
					row[0] *= 12
				}
			})(t, s),
		} {
			got := checkSet(t, set, checks.Settings{Seed: s}, "universality/learners").results
			for _, learner := range []string{"logistic", "svm", "k-means", "neighbours"} {
				r := got["universality/learners "+learner]
				t.Logf("seed %d, %s: %.3f against %.3f, [%.3f, %.3f]", s, learner, *r.Measured, *r.Expected, *r.Low, *r.High)
				if r.Verdict != want {
					t.Errorf("seed %d, %s: %s, want %s", s, learner, r.Verdict, want)
				}
			}
		}
	}
}

func TestALimitThatFailsNamesThePremiseThatIsNotMet(t *testing.T) {
	spiked := generators.Mixture{Dims: 50, Classes: []generators.Class{{Rows: 600, Covariance: generators.Covariance{Shape: generators.Spiked, Param: 300}}}}
	got := checkSet(t, mixtureSet(spiked)(t, 1), checks.Settings{}, "concentration/tau")
	if norm := got.measures["spectral-norm"].Value; math.Abs(norm-50*301.0/350) > 1.5 {
		t.Errorf("the spectral norm is %g", norm)
	}
	for _, c := range []struct {
		mixture  generators.Mixture
		id, want string
	}{
		{spiked, "concentration/tau", "premise is not met: a covariance's spectral norm is 4"},
		{generators.PaperMixture(400, 50, 6), "lssvm/scores", "premise is not met: the classes are trivially separable"},
		{generators.PaperMixture(400, 3, 0.5), "concentration/tau", ""},
	} {
		r := checkSet(t, mixtureSet(c.mixture)(t, 1), checks.Settings{}, c.id).results[c.id]
		if r.Verdict != checks.Failed || !strings.Contains(r.Note, c.want) || c.want == "" && strings.Contains(r.Note, "premise") {
			t.Errorf("%s: %s: %s", c.id, r.Verdict, r.Note)
		}
	}
}

func TestManyClassesAreJudgedByTheirPair(t *testing.T) {
	m := generators.PaperMixture(400, 60, 1.2)
	m.Classes = append(m.Classes, generators.Class{Rows: 100, Mean: []float64{0, 9}, Covariance: generators.Covariance{Scale: 4}})
	all := mixtureSet(m)(t, 1)
	pair := &generators.Set{X: mat.DenseCopyOf(all.X).Slice(0, 400, 0, 60), Labels: all.Labels[:400]}
	ids := []string{"lssvm/asymptotic", "universality/clustering"}
	got, want := checkSet(t, all, checks.Settings{}, ids...), checkSet(t, pair, checks.Settings{}, ids...)
	for _, id := range ids {
		if g, w := got.results[id], want.results[id]; *g.Measured != *w.Measured || !strings.Contains(g.Note, `classes "0" and "1"`) {
			t.Errorf("%s: measured %g with a third class and %g without; note %q", id, *g.Measured, *w.Measured, g.Note)
		}
	}
}

func TestUnlabelledMixtureAsksForLabels(t *testing.T) {
	for norm, want := range map[float64]bool{0: false, 4: true} {
		set := mixtureSet(generators.PaperMixture(400, 50, norm))(t, 1)
		set.Labels = nil
		got := checkSet(t, set, checks.Settings{}, "concentration/tau", "lssvm/twin").results
		if note := got["concentration/tau"].Note; strings.Contains(note, "mixture; give --labels") != want {
			t.Errorf("‖μ‖ = %g: note %q", norm, note)
		}
		if r := got["lssvm/twin"]; r.Verdict != checks.Skipped || !slices.Contains(strings.Fields(r.Note), "--labels") {
			t.Errorf("without labels: %s, %q", r.Verdict, r.Note)
		}
	}
}
