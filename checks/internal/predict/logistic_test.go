package predict

import (
	"math"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/distuv"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/stats/seed"
)

// With C = I the best penalty is a large one, which scores a row by its product with Δμ̂: the accuracy is Φ(g²/2√(g² + 4p/n)).
func TestLogisticFollowsAKnownLearningCurve(t *testing.T) {
	const p, gap, pilots = 60, 2.0, 12
	grid := Grid{TrainSizes: []int{100, 2000}, Classifier: Logistic}
	var bias [2]float64
	for k := range uint64(pilots) {
		forecasts, _ := predictions(t, gaussianPilot(k, [2]int{100, 100}, p, gap), grid)
		for i, m := range forecasts {
			bias[i] += (m.Value - distuv.UnitNormal.CDF(gap*gap/(2*math.Sqrt(gap*gap+4*p/float64(m.TrainSize))))) / pilots
			if m.Threshold != nil || m.Gamma != 0 || !strings.Contains(m.Case, "logistic") {
				t.Fatalf("got %+v", m)
			}
		}
	}
	// One forecast is off by about 2.5 points, so the mean by 0.7.
	if math.Abs(bias[0]) > 0.025 || math.Abs(bias[1]) > 0.025 {
		t.Errorf("the biases are %.3f", bias)
	}
}

// Three classes lie in a row, six deviations apart. Least squares never chooses the middle one, and logistic regression does.
func TestLogisticIsNotLeastSquares(t *testing.T) {
	m := generators.Mixture{Dims: 5}
	for a := range 3 {
		m.Classes = append(m.Classes, generators.Class{Rows: 80, Mean: []float64{6 * float64(a)}})
	}
	set, err := m.Sample(seed.Rand(1, "classes"))
	if err != nil {
		t.Fatal(err)
	}
	forecasts, _ := predictions(t, set, Grid{TrainSizes: []int{1000}, AllClasses: true, Classifier: Logistic})
	if forecasts[0].Value < 0.97 {
		t.Errorf("the forecast is %.3f, and the Bayes rate 0.998", forecasts[0].Value)
	}
}

func TestLogisticSeesNoCurvedBoundary(t *testing.T) {
	set := gaussianPilot(1, [2]int{100, 100}, 40, 0)
	second := set.X.(*mat.Dense).Slice(100, 200, 0, 40).(*mat.Dense)
	second.Scale(1.5, second)
	out, byID := outcome(t, check.Settings{}, set, Grid{TrainSizes: []int{400}, Target: 0.8, Classifier: Logistic})
	if m := byID["predict/accuracy"]; m.Value > 0.65 || !strings.HasPrefix(out.Answers[0], "This pilot cannot tell") {
		t.Errorf("the forecast is %.3f, and the answer %q", m.Value, out.Answers)
	}
}
