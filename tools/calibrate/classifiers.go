package main

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/internal/linalg"
)

// classifiers is what the kernel methods do on average, each trained on one draw and tested on the next.
type classifiers struct {
	// values are the kernel matrix's four leading eigenvalues, and entries those of all its second eigenvectors, times √n.
	values, entries []float64
	// The accuracies of spectral clustering, and of the LS-SVM at γ = 1 and at γ = 1000.
	clustering, ridged, tuned, balanced float64
	// scores are those at γ = 1, by class.
	scores [2][]float64
}

func trainOn(draws []draw) (*classifiers, error) {
	m, weight := &classifiers{values: make([]float64, 4)}, 1/float64(len(draws))
	for k, train := range draws {
		test := draws[(k+1)%len(draws)]
		within, across := kernels(train, test)
		if err := m.addSpectrum(within, train.class, weight); err != nil {
			return nil, err
		}
		scores, err := testScores(within, across, train.class, 1000)
		if err != nil {
			return nil, err
		}
		plain, balanced := shareRight(scores, test.class)
		m.tuned, m.balanced = m.tuned+weight*plain, m.balanced+weight*balanced

		if scores, err = testScores(within, across, train.class, 1); err != nil {
			return nil, err
		}
		threshold := -1.0
		for i, c := range test.class {
			m.scores[c] = append(m.scores[c], scores[i])
			threshold += 2 * float64(c) / float64(len(scores))
		}
		floats.AddConst(-threshold, scores)
		plain, _ = shareRight(scores, test.class)
		m.ridged += weight * plain
	}
	return m, nil
}

func (m *classifiers) addSpectrum(k *mat.Dense, class []int, weight float64) error {
	values, vectors, err := linalg.Lanczos(len(class), len(m.values), func(dst, x []float64) { linalg.SymMulVec(dst, k, x) })
	if err != nil {
		return err
	}
	floats.AddScaled(m.values, weight, values)
	// An eigenvector has no sign of its own. Each is given that of its skewness.
	second := vectors.RawRowView(1)
	floats.Scale(math.Copysign(math.Sqrt(float64(len(class))), stat.Skew(second, nil)), second)
	m.entries = append(m.entries, second...)
	right, _ := shareRight(second, class)
	m.clustering += weight * max(right, 1-right)
	return nil
}
