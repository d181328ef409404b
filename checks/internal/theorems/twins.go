package theorems

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/prove"
	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/kernelml/lssvm"
	"example.com/embedverify/internal/kernelml/prep"
	"example.com/embedverify/internal/stats"
)

// A portrait is what universality says a two-class set shares with its twins.
type portrait struct {
	law         kernel.Law
	eigenvalues []float64
	eigenvector []float64 // the second one's entries, sorted
	accuracy    float64   // of the LS-SVM at γ = 1, leaving one out
}

func newPortrait(x *mat.Dense, class []int, bandwidth float64) (portrait, error) {
	n := len(class)
	k := mat.NewDense(n, n, nil)
	kernel.SquaredDistances(k, x)
	p := portrait{law: kernel.NewLaw(k)}

	kernel.RBF(k, k, bandwidth)
	values, vectors, err := kernel.Leading(k, 3)
	if err != nil {
		return p, err
	}
	p.eigenvalues, p.eigenvector = values, vectors.RawRowView(1)
	slices.Sort(p.eigenvector)
	y := lssvm.Signs(class)
	scores, err := lssvm.LeaveOneOut(k, y, 1)
	if err != nil {
		return p, err
	}
	p.accuracy, _ = lssvm.Accuracy(scores, lssvm.Thresholds(y), y)
	return p, nil
}

// A likeness compares a set with its twin.
type likeness struct {
	law, eigenvector, accuracy prove.Figure
	spectrum                   []prove.Figure
}

// universal returns the comparisons that hold for any concentrated set.
func (l likeness) universal() []prove.Figure {
	return append([]prove.Figure{l.eigenvector, l.accuracy}, l.spectrum...)
}

// compareWithTwin allows each figure a misfit: as a KS distance beyond the mean
// for two samples of one law, as an accuracy, and doubled as a share of an eigenvalue.
func compareWithTwin(x mat.Matrix, labels []string, bandwidth, misfit float64, rng *rand.Rand) (likeness, error) {
	set, err := prep.Prepare(x, labels, prep.Options{})
	if err != nil {
		return likeness{}, err
	}
	if set = set.Pair(); set == nil {
		return likeness{}, fmt.Errorf("the set does not have two classes of %d rows", prep.MinClass)
	}
	own, err := newPortrait(set.X, set.Class, bandwidth)
	if err != nil {
		return likeness{}, err
	}
	drawn := mat.DenseCopyOf(set.X)
	if err := set.Twins().Draw(drawn, rng); err != nil {
		return likeness{}, err
	}
	twin, err := newPortrait(drawn, set.Class, bandwidth)
	if err != nil {
		return likeness{}, err
	}
	ks := ksMean(len(set.Class)/2) + misfit
	l := likeness{
		law:         prove.Below("the distances' KS distance", own.law.KS(twin.law), ks).Pooled(),
		eigenvector: prove.Below("the eigenvector's KS distance", ksEitherSign(twin.eigenvector, own.eigenvector), ks).Pooled(),
		accuracy:    prove.Near("the LS-SVM's accuracy", own.accuracy, twin.accuracy, misfit).Pooled(),
	}
	for i, value := range own.eigenvalues {
		l.spectrum = append(l.spectrum, prove.Ratio(fmt.Sprintf("eigenvalue %d", i+1), value, twin.eigenvalues[i], 2*misfit).Pooled())
	}
	return l, nil
}

// ksEitherSign returns the KS distance from target of the sorted sample v or of its negative, whichever is less.
func ksEitherSign(v, target []float64) float64 {
	flipped := floats.ScaleTo(make([]float64, len(v)), -1, v)
	slices.Reverse(flipped)
	return min(stats.KS(flipped, target), stats.KS(v, target))
}
