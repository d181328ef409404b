package lssvm

import (
	"fmt"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

// LeaveOneOut returns each row's score under the classifier trained on the other
// rows, with the ridge held at n/γ. With H = S⁻¹ − S⁻¹11ᵀS⁻¹/1ᵀS⁻¹1, that
// score is yi − (Hy)i/Hii.
//
// Where the ridge dominates the kernel, as at γ = 1, it takes O(n²) time. The
// scores are then within 1% of their spread, and each is on the right side of
// its threshold.
func LeaveOneOut(k Kernel, y []float64, gamma float64) ([]float64, error) {
	if scores, _, ok := ByQuadrature(k, y, gamma); ok {
		return scores, nil
	}
	return ByInverse(k, y, gamma)
}

// ByInverse finds the exact leave-one-out scores, in O(n³) time.
func ByInverse(k Kernel, y []float64, gamma float64) ([]float64, error) {
	s, err := invert(k, gamma)
	if err != nil {
		return nil, err
	}
	return s.leaveOneOut(y), nil
}

// LeaveOneOutAll returns the class that each row is given by the classifiers
// trained on the other rows, one for each class against the rest, the highest
// score winning. For two classes that is one classifier with threshold 0.
func LeaveOneOutAll(k *mat.Dense, class []int, count int, gamma float64) ([]int, error) {
	given, _, err := LeaveGroupsOut(k, class, count, gamma, nil)
	return given, err
}

// LeaveGroupsOut is [LeaveOut] for one grouping.
func LeaveGroupsOut(k Kernel, class []int, count int, gamma float64, groups [][]int) (grouped, single []int, err error) {
	given, err := LeaveOut(k, class, count, gamma, groups)
	if err != nil {
		return nil, nil, err
	}
	return given[1], given[0], nil
}

// LeaveOut returns the classes of [LeaveOneOutAll], and then for each grouping those from
// classifiers that saw no row of the row's group. A grouping lists the rows of each group,
// and no group may hold them all. A row that it does not list keeps its class from the
// grouping before. With the ridge held at n/γ, group G scores yG − (HGG)⁻¹(Hy)G.
func LeaveOut(k Kernel, class []int, count int, gamma float64, groupings ...[][]int) ([][]int, error) {
	s, err := invert(k, gamma)
	if err != nil {
		return nil, err
	}
	n := len(class)
	y, alpha, scores := mat.NewDense(n, count, nil), mat.NewDense(n, count, nil), mat.NewDense(n, count, nil)
	labels := make([]float64, n)
	for c := range count {
		for i := range labels {
			labels[i] = -1
			if class[i] == c {
				labels[i] = 1
			}
		}
		m := s.fit(labels)
		y.SetCol(c, labels)
		alpha.SetCol(c, m.Alpha)
		scores.SetCol(c, s.withoutEach(labels, m))
	}
	given := [][]int{winners(scores)}
	for _, groups := range groupings {
		for _, rows := range groups {
			inverse, err := s.invertBlock(rows)
			if err != nil {
				return nil, fmt.Errorf("the LS-SVM at γ = %g has no solution without a group of %d rows: %w", gamma, len(rows), err)
			}
			for a, i := range rows {
				scores.SetRow(i, y.RawRowView(i))
				for b, j := range rows {
					linalg.Axpy(-inverse.At(a, b), alpha.RawRowView(j), scores.RawRowView(i))
				}
			}
		}
		given = append(given, winners(scores))
	}
	return given, nil
}

// winners returns the column of each row's highest score.
func winners(scores *mat.Dense) []int {
	n, _ := scores.Dims()
	given := make([]int, n)
	for i := range given {
		given[i] = floats.MaxIdx(scores.RawRowView(i))
	}
	return given
}

// invertBlock returns (HGG)⁻¹ for the rows G.
func (s *system) invertBlock(rows []int) (*mat.Dense, error) {
	h, total := s.block(rows), floats.Sum(s.ones)
	h.Apply(func(a, b int, v float64) float64 { return v - s.ones[rows[a]]*s.ones[rows[b]]/total }, h)
	return h, linalg.Invert(h)
}

func (s *system) leaveOneOut(y []float64) []float64 { return s.withoutEach(y, s.fit(y)) }

// withoutEach returns the leave-one-out scores, from the classifier that was fitted to all of y.
func (s *system) withoutEach(y []float64, m Machine) []float64 {
	scores, total := make([]float64, len(y)), floats.Sum(s.ones)
	for i, alpha := range m.Alpha {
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
