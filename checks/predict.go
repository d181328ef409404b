package checks

import (
	"context"

	"example.com/embedverify/checks/internal/predict"
	"example.com/embedverify/generators"
)

// A Grid lists the classifiers that [Predict] is asked about: every combination of
// a training size, a γ and a bandwidth σ².
type Grid struct {
	// TrainSizes defaults to a learning curve, up to about ten times the pilot.
	TrainSizes []int
	// If Gammas or Bandwidths is empty, it is searched, and only the best value is reported.
	Gammas, Bandwidths []float64
	// AllClasses asks about one classifier for each class against the rest, the
	// highest score winning, and not about two classes alone.
	AllClasses bool
	// Target, if not 0, is an accuracy. The outcome's answer and the measure "predict/rows-needed" then say
	// how many rows reach it nine times in ten. If the pilot cannot tell, the answer says so, and there is no measure.
	Target float64
	// Classifier defaults to [LSSVM].
	Classifier Classifier
}

// A Classifier is a kind of classifier that [Predict] knows.
type Classifier = predict.Classifier

const (
	// LSSVM is the least-squares SVM with the RBF kernel.
	LSSVM = predict.LSSVM
	// Logistic is L2-regularised logistic regression, with its penalty chosen by
	// cross-validation. It is multinomial for more than two classes, and takes no γ or bandwidth.
	Logistic = predict.Logistic
)

// Validate reports the first value that is out of range.
func (g Grid) Validate() error { return predict.Grid(g).Validate() }

// Predict forecasts the accuracy of each
// classifier of the grid, from the labelled rows of pilot. No classifier of the size
// asked for is trained, so that size may be larger than the pilot.
//
// Each forecast is a measure "predict/accuracy", with a 99% interval and, for an LS-SVM on two classes,
// the threshold to use. It is the mean over training sets, for classes in the pilot's
// proportions. The larger class, or the first of s.Classes, has label −1. The
// outcome has no results; its warnings say when the forecasts are less sure.
func Predict(ctx context.Context, s Settings, pilot *generators.Set, grid Grid) (*Outcome, error) {
	return predict.Accuracy(ctx, s, pilot, predict.Grid(grid))
}
