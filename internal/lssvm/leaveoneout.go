package lssvm

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// LeaveOneOut returns each row's score under the machine trained on the other
// rows, with the ridge held at n/γ. With H = S⁻¹ − S⁻¹11ᵀS⁻¹/1ᵀS⁻¹1, that
// score is yi − (Hy)i/Hii.
//
// Where the ridge dominates the kernel, as at γ = 1, it takes O(n²) time. The
// scores are then within 1% of their spread, and each is on the right side of
// its threshold.
func LeaveOneOut(k *mat.Dense, y []float64, gamma float64) ([]float64, error) {
	if scores, ok := byQuadrature(k, y, gamma); ok {
		return scores, nil
	}
	s, err := invert(k, gamma)
	if err != nil {
		return nil, err
	}
	return s.leaveOneOut(y), nil
}

// LeaveOneOutAll returns the class that each row is given by the machines
// trained on the other rows, one for each class against the rest, the highest
// score winning. For two classes that is one machine with threshold 0.
func LeaveOneOutAll(k *mat.Dense, class []int, count int, gamma float64) ([]int, error) {
	s, err := invert(k, gamma)
	if err != nil {
		return nil, err
	}
	n := len(class)
	given, best, y := make([]int, n), make([]float64, n), make([]float64, n)
	floats.AddConst(math.Inf(-1), best)
	for c := range count {
		for i := range y {
			y[i] = -1
			if class[i] == c {
				y[i] = 1
			}
		}
		for i, score := range s.leaveOneOut(y) {
			if score > best[i] {
				given[i], best[i] = c, score
			}
		}
	}
	return given, nil
}

func (s *system) leaveOneOut(y []float64) []float64 {
	scores, total := s.fit(y).Alpha, floats.Sum(s.ones)
	for i, alpha := range scores {
		scores[i] = y[i] - alpha/(s.diagonal[i]-s.ones[i]*s.ones[i]/total)
	}
	return scores
}

// Thresholds returns each row's leave-one-out threshold, the mean of the other
// labels. That is the paper's c2 − c1, which suits small γ only.
func Thresholds(y []float64) []float64 {
	t, sum := make([]float64, len(y)), floats.Sum(y)
	for i := range t {
		t[i] = (sum - y[i]) / float64(len(y)-1)
	}
	return t
}

// Accuracy returns the share of rows whose score is on their label's side of
// their threshold, and the mean of that share over the two classes. Nil
// thresholds are all 0.
func Accuracy(scores, thresholds, y []float64) (plain, balanced float64) {
	var right, size [2]float64
	for i, score := range scores {
		if thresholds != nil {
			score -= thresholds[i]
		}
		c := int(y[i]+1) / 2
		size[c]++
		if (score > 0) == (c == 1) {
			right[c]++
		}
	}
	return (right[0] + right[1]) / float64(len(y)), (right[0]/size[0] + right[1]/size[1]) / 2
}
