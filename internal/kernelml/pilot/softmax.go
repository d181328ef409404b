package pilot

import (
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

// A softmax minimises the cross-entropy of the rows outside one fold, plus penalty·‖W‖²/2, by
// preconditioned conjugate gradients. W has a row for each class.
type softmax struct {
	x           *mat.Dense
	class, fold []int
	penalty     float64
	// inverse is that of the Hessian, if every row had the usual curvature.
	inverse *mat.Dense
}

const (
	// usualCurvature is p(1 − p) for a row that is given its class with a chance of 0.9.
	usualCurvature = 0.09
	// A fit ends when a step gains less than this share of the objective, or after mostSteps.
	leastGain, mostSteps = 1e-4, 200
	// A step that was halved so often moves the weights by less than rounding.
	mostHalvings = 60
)

// setPenalty takes the lower triangle of xᵀx.
func (m *softmax) setPenalty(gram *mat.Dense, penalty float64) error {
	width, _ := gram.Dims()
	root := linalg.New(width, width)
	for i := range width {
		floats.ScaleTo(root.RawRowView(i)[:i+1], usualCurvature, gram.RawRowView(i)[:i+1])
		root.RawRowView(i)[i] += penalty
	}
	if err := linalg.Cholesky(root); err != nil {
		return err
	}
	linalg.InvertLower(root)
	m.penalty, m.inverse = penalty, linalg.New(width, width)
	linalg.GramOfLower(m.inverse, root)
	return nil
}

// fit moves w to the minimum without one fold, and returns the scores of all the rows.
func (m *softmax) fit(w *mat.Dense, heldOut int) *mat.Dense {
	count, width := w.Dims()
	scores, residuals, direction := m.scores(w), mat.NewDense(len(m.class), count, nil), mat.NewDense(count, width, nil)
	value := m.objective(residuals, w, scores, heldOut)
	var lastGradient *mat.Dense
	var lastSlope float64
	for range mostSteps {
		gradient := linalg.Mul(residuals.T(), m.x)
		floats.AddScaled(data(gradient), m.penalty, data(w))
		scaled := linalg.Mul(gradient, m.inverse)
		slope, kept := floats.Dot(data(scaled), data(gradient)), 0.0
		if lastGradient != nil { // Polak and Ribière's rule
			kept = max(0, slope-floats.Dot(data(scaled), data(lastGradient))) / lastSlope
		}
		floats.AddScaledTo(data(direction), data(scaled), kept, data(direction))
		lastGradient, lastSlope = gradient, slope

		change := m.scores(direction)
		step := floats.Dot(data(gradient), data(direction)) / m.curvature(residuals, direction, change, heldOut)
		if !(slope > 0) {
			break
		}
		move := func(by float64) float64 {
			floats.AddScaled(data(w), -by, data(direction))
			floats.AddScaled(data(scores), -by, data(change))
			return m.objective(residuals, w, scores, heldOut)
		}
		next := move(step)
		for k := 0; next > value && k < mostHalvings; k++ {
			step /= 2
			next = move(-step)
		}
		if value-next < leastGain*value {
			break
		}
		value = next
	}
	return scores
}

func data(a *mat.Dense) []float64 { return a.RawMatrix().Data }

func (m *softmax) scores(w *mat.Dense) *mat.Dense { return linalg.Mul(m.x, w.T()) }

// objective also writes each training row's chances, less 1 for its own class.
func (m *softmax) objective(residuals, w, scores *mat.Dense, heldOut int) float64 {
	sum := m.penalty * floats.Dot(data(w), data(w)) / 2
	for i, c := range m.class {
		if row := residuals.RawRowView(i); m.fold[i] != heldOut {
			sum += crossEntropy(row, scores.RawRowView(i), c)
			row[c]--
		}
	}
	return sum
}

// curvature returns the objective's second derivative along a direction, which moves the scores by change.
func (m *softmax) curvature(residuals, direction, change *mat.Dense, heldOut int) float64 {
	sum := m.penalty * floats.Dot(data(direction), data(direction))
	for i, own := range m.class {
		if m.fold[i] == heldOut {
			continue
		}
		var mean, square float64
		for c, chance := range residuals.RawRowView(i) {
			d := change.At(i, c) - change.At(i, own) // 0 for the class whose residual is not its chance
			mean, square = mean+chance*d, square+chance*d*d
		}
		sum += square - mean*mean
	}
	return sum
}
