package theorems

import (
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/kernelml/lssvm"
	"example.com/embedverify/theory"
)

// closedForm returns the theory's classifier for a case.
func (s mixtureCase) closedForm() theory.LSSVM {
	pop, classes := s.population(), s.mixture().Classes
	f := theory.Kernel{F: 4, F1: s.slope, F2: 1}
	if s.bandwidth != 0 {
		f = theory.RBF(pop.tau, s.bandwidth)
	}
	return theory.LSSVM{Moments: pop.Moments, Kernel: f, N1: classes[0].Rows, N2: classes[1].Rows, Gamma: s.gamma}
}

// heldOut holds each row's label, and its score and threshold when it is left out.
type heldOut struct {
	y, scores, thresholds []float64
}

// heldOut scores the rows of a new sample, with the case's kernel.
func (s mixtureCase) heldOut(rng *rand.Rand) (heldOut, error) {
	set, err := s.sample(rng)
	if err != nil {
		return heldOut{}, err
	}
	t := set.squaredDistances()
	s.fillKernel(t, t)
	return s.score(t, set.class)
}

// fillKernel makes k the case's kernel matrix of the squared distances t, which may be k.
func (s mixtureCase) fillKernel(k, t *mat.Dense) {
	if s.bandwidth != 0 {
		kernel.RBF(k, t, s.bandwidth)
	} else {
		kernel.Quadratic(k, t, s.population().tau, 4, s.slope, 1)
	}
}

func (s mixtureCase) score(k *mat.Dense, class []int) (heldOut, error) {
	y := lssvm.Signs(class)
	scores, err := lssvm.LeaveOneOut(k, y, s.gamma)
	return heldOut{y: y, scores: scores, thresholds: lssvm.Thresholds(y)}, err
}

func (h heldOut) accuracy() float64 {
	plain, _ := lssvm.Accuracy(h.scores, h.thresholds, h.y)
	return plain
}

// margins returns the scores of each class, less their thresholds, sorted.
func (h heldOut) margins() (margins [2][]float64) {
	for i, y := range h.y {
		a := int(y+1) / 2
		margins[a] = append(margins[a], h.scores[i]-h.thresholds[i])
	}
	slices.Sort(margins[0])
	slices.Sort(margins[1])
	return margins
}

func drawMeanGap(t *rapid.T, s *mixtureCase, norms ...float64) {
	s.norm = drawFrom(t, "‖μ‖", norms...)
	s.covariance[0] = generators.Covariances().Draw(t, "covariance")
	s.covariance[1] = s.covariance[0]
}

// drawShapeGap correlates neighbouring entries one way in the first class, and the other way in the second.
func drawShapeGap(t *rapid.T, s *mixtureCase, rhos ...float64) {
	rho := drawFrom(t, "ρ", rhos...)
	s.covariance = [2]generators.Covariance{{Shape: generators.Toeplitz, Param: -rho}, {Shape: generators.Toeplitz, Param: rho}}
}
