package predict

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/stats/seed"
)

func outcome(t *testing.T, s check.Settings, set *generators.Set, grid Grid) (out *check.Outcome, byID map[string]check.Measure) {
	t.Helper()
	s.Seed, s.Twins = 1, check.MinTwins
	out, err := Accuracy(t.Context(), s, set, grid)
	if err != nil {
		t.Fatal(err)
	}
	byID = map[string]check.Measure{}
	for _, m := range out.Measures {
		byID[m.ID] = m
	}
	return out, byID
}

// The classifier is that of TestPredictCoversAKnownLearningCurve. It reaches the
// probit z at n = 4p/(g⁴/4z² − g²), and never passes Φ(g/2), which is 89.4%.
func TestTargetOnAKnownLearningCurve(t *testing.T) {
	const p, gap, pilots = 150, 2.5, 10
	grid, z := oneClassifier(100, 1, 100), distuv.UnitNormal.Quantile(0.8)
	want := 4 * p / (math.Pow(gap, 4)/(4*z*z) - gap*gap)
	grid.Target = 0.8
	var asked []float64
	for k := range uint64(pilots) {
		out, byID := outcome(t, check.Settings{}, gaussianPilot(k, [2]int{200, 200}, p, gap), grid)
		m := byID["predict/rows-needed"]
		if m.High == nil || !slices.IsSorted([]float64{*m.Low, m.Value, *m.High}) || !strings.HasPrefix(out.Answers[0], "To reach 80%") {
			t.Fatalf("got %+v, and the answer %q", m, out.Answers)
		}
		asked = append(asked, m.Value)
	}
	// Nine in ten would leave four or more short once in 80 runs.
	if slices.Sort(asked); asked[3] < want || asked[pilots/2] > 3*want {
		t.Errorf("it takes %.0f rows, and the answers are %v", want, asked)
	}
	for target, why := range map[float64]string{0.89: "Label more rows", 0.99: "well below it"} {
		grid.Target = target
		out, byID := outcome(t, check.Settings{}, gaussianPilot(1, [2]int{200, 200}, p, gap), grid)
		if _, found := byID["predict/rows-needed"]; found || !strings.HasPrefix(out.Answers[0], "This pilot cannot tell") || !strings.Contains(out.Answers[0], why) {
			t.Errorf("for %g the answer is %q", target, out.Answers)
		}
	}
}

// The classes differ along an axis of little variance, which takes many rows to find.
// Unlimited rows reach Φ(2) = 97.7%.
func TestAPilotThatCannotShowMoreRulesNothingOut(t *testing.T) {
	set := gaussianPilot(1, [2]int{60, 60}, 300, 4)
	set.X.(*mat.Dense).Apply(func(_, j int, v float64) float64 { return v / math.Sqrt(float64((j+299)%300+1)) / 2 }, set.X)
	out, _ := outcome(t, check.Settings{}, set, Grid{TrainSizes: []int{100000}, Target: 0.97})
	if !strings.Contains(out.Measures[0].Note, "cannot show more") || !strings.HasPrefix(out.Answers[0], "This pilot cannot tell") {
		t.Errorf("the note is %q, and the answer %q", out.Measures[0].Note, out.Answers)
	}
}

// Class a has its mean at 2·ea, so with unlimited rows the accuracy is ∫ φ(u) Φ(u + 2)³ du = 82.3%.
func TestAllClassesApproachTheBayesRate(t *testing.T) {
	m := generators.Mixture{Dims: 20}
	for a := range 4 {
		m.Classes = append(m.Classes, generators.Class{Rows: 100, Mean: append(make([]float64, a), 2)})
	}
	const pilots = 8
	var mean float64
	for k := range uint64(pilots) {
		set, err := m.Sample(seed.Rand(k, "classes"))
		if err != nil {
			t.Fatal(err)
		}
		grid := oneClassifier(1e6, 100, 4)
		grid.AllClasses = true
		out, byID := outcome(t, check.Settings{}, set, grid)
		if mean += byID["predict/accuracy"].Value / pilots; byID["predict/accuracy"].Threshold != nil || byID["predict/majority"].Value != 0.25 {
			t.Fatalf("got %+v", out.Measures)
		}
	}
	// One pilot is off by about 2 points, so the mean by 0.7.
	if math.Abs(mean-0.823) > 0.02 {
		t.Errorf("the mean forecast is %.3f", mean)
	}
}

func TestCopiesOfRandomLabelsForecastChance(t *testing.T) {
	const items, copies = 100, 3
	set, rng := gaussianPilot(1, [2]int{items / 2, items / 2}, 40, 0), seed.Rand(1, "copies")
	x := mat.NewDense(copies*items, 40, nil)
	x.Apply(func(i, j int, _ float64) float64 { return set.X.At(i%items, j) + 0.1*rng.NormFloat64() }, x)
	found := &generators.Set{X: x, Labels: slices.Repeat(set.Labels, copies)}
	given, grid := *found, oneClassifier(300, 1000, 1)
	for i := range copies * items {
		given.Groups = append(given.Groups, string(rune('a'+i%items)))
	}
	_, originals := outcome(t, check.Settings{}, set, oneClassifier(100, 1000, 1))
	width := func(m check.Measure) float64 { return *m.High - m.Value }
	for _, grouped := range []*generators.Set{found, &given} {
		out, byID := outcome(t, check.Settings{}, grouped, grid)
		m := byID["predict/accuracy"]
		if *m.Low > 0.5 || width(m) < 0.9*width(originals[m.ID]) || byID["predict/group-size"].Value != copies {
			t.Errorf("the forecast is %.3f [%.3f, %.3f], from groups of %g", m.Value, *m.Low, *m.High, byID["predict/group-size"].Value)
		}
		if !strings.Contains(strings.Join(out.Warnings, "\n"), "--groups none") {
			t.Errorf("the warnings are %q", out.Warnings)
		}
	}
	if _, byID := outcome(t, check.Settings{Ungrouped: true}, found, grid); byID["predict/accuracy"].Value < 0.9 {
		t.Errorf("one row at a time, the forecast is %.3f", byID["predict/accuracy"].Value)
	}
	given.Groups = given.Labels
	if _, err := Accuracy(t.Context(), check.Settings{}, &given, grid); err == nil || !strings.Contains(err.Error(), "finer --groups") {
		t.Errorf("a group for each class gave the error %v", err)
	}
}

// Half a point is a small part of the interval, and about what chance moves one rung from the next.
func TestTheSearchFindsWhatTryingEveryClassifierWould(t *testing.T) {
	set := gaussianPilot(1, [2]int{260, 260}, 60, 1)
	set.X.(*mat.Dense).Apply(func(_, j int, v float64) float64 { return v * math.Pow(float64(60-j), -0.5) }, set.X)
	curve, _ := predictions(t, set, Grid{})
	for _, m := range []check.Measure{curve[1], curve[len(curve)-2]} {
		all, _ := predictions(t, set, Grid{TrainSizes: []int{m.TrainSize}, Gammas: []float64{1, 10, 100, 1e3, 1e4}, Bandwidths: usualBandwidths()})
		for _, rival := range all {
			if rival.Value > m.Value+0.005 && *rival.Low > *m.Low+0.005 {
				t.Errorf("%s gives %.3f, and %s %.3f", m.Case, m.Value, rival.Case, rival.Value)
			}
		}
	}
}

func TestTheAnswerKeepsThePilotsPenalty(t *testing.T) {
	const rows = 200
	set := gaussianPilot(1, [2]int{120, 80}, 150, 2.5)
	_, byID := outcome(t, check.Settings{}, set, Grid{TrainSizes: []int{rows}, Target: 0.84})
	own, m := byID["predict/accuracy"], byID["predict/rows-needed"]
	if ratio := (m.Value / m.Gamma) / (rows / own.Gamma); m.Value <= rows || ratio < 0.9 || ratio > 1 || m.Bandwidth != own.Bandwidth {
		t.Errorf("the pilot's own classifier is %+v, and the answer's %+v", own, m)
	}
}

// At γ = 1 and a wide kernel, all the scores lie within a hundredth of the mean training label.
func TestTheAnswerHoldsForRowsInOtherProportions(t *testing.T) {
	const p, gap, bandwidth, target = 50, 3, 100, 0.85
	grid := oneClassifier(100, 1, bandwidth)
	grid.Target = target
	out, byID := outcome(t, check.Settings{}, gaussianPilot(1, [2]int{160, 140}, p, gap), grid)
	_, tail, _ := strings.Cut(out.Answers[0], `as "b" if it is over the mean training label `)
	offset, err := strconv.ParseFloat(strings.NewReplacer("plus ", "", "minus ", "-").Replace(strings.TrimSuffix(tail, ".")), 64)
	if err != nil {
		t.Fatal(out.Answers, err)
	}
	half := int(byID["predict/rows-needed"].Value) / 2
	train, test := gaussianPilot(2, [2]int{half, half}, p, gap), gaussianPilot(3, [2]int{1000, 1000}, p, gap)
	kernel := func(rows *generators.Set) *mat.Dense {
		k := mat.NewDense(len(rows.Labels), 2*half, nil)
		k.Apply(func(i, j int, _ float64) float64 {
			distance := floats.Distance(mat.Row(nil, i, rows.X), mat.Row(nil, j, train.X), 2)
			return math.Exp(-distance * distance / ((2*p + gap*gap/2.0) * bandwidth))
		}, k)
		return k
	}
	// The penalty dwarfs the kernel, so the weights are the labels over n, and a score is measured from the training rows' mean score.
	labels := mat.NewVecDense(2*half, slices.Concat(slices.Repeat([]float64{-1}, half), slices.Repeat([]float64{1}, half)))
	var own, scores mat.VecDense
	own.MulVec(kernel(train), labels)
	scores.MulVec(kernel(test), labels)
	var right float64
	for i, label := range test.Labels {
		if score := (scores.AtVec(i) - mat.Sum(&own)/float64(2*half)) / float64(2*half); (score > offset) == (label == "b") {
			right++
		}
	}
	// One answer in ten falls a point or two short. A threshold that kept to the pilot's mean label would give 50%.
	const shortfall = 0.06
	if accuracy := right / float64(len(test.Labels)); accuracy < target-shortfall {
		t.Errorf("%q reaches %.3f", out.Answers[0], accuracy)
	}
}
