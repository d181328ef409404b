package main

import (
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/kernelml/lssvm"
	"example.com/embedverify/internal/kernelml/prep"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/stats/seed"
)

// Each kind of classifier is trained on about this many rows in all, which brings
// the error of its mean accuracy to about 0.3 points.
const trainedRows = 20000

type classifier struct {
	size             int
	gamma, bandwidth float64
}

// A trainer trains classifiers on random rows of a set, and scores the other rows.
type trainer struct {
	set       *prep.Set
	copies    int
	seed      uint64
	distances *mat.Dense
	known     map[classifier]*heldOut
}

// heldOut holds the sorted scores of two classes, for each training set. With more
// classes, the second has every row, and its score is 1 if it was given its own class.
type heldOut struct {
	scores [][2][]float64
	share  float64 // of the second class, in the whole set
	best   float64 // the mean accuracy at the best threshold
}

func newTrainer(set *prep.Set, copies int, seed uint64) *trainer {
	return &trainer{set, copies, seed, squaredDistances(set), map[classifier]*heldOut{}}
}

func squaredDistances(s *prep.Set) *mat.Dense {
	t := mat.NewDense(len(s.Class), len(s.Class), nil)
	kernel.SquaredDistances(t, s.X)
	return t
}

func (t *trainer) scores(m classifier) (*heldOut, error) {
	if h, ok := t.known[m]; ok {
		return h, nil
	}
	class, counts := t.set.Class, classCounts(t.set, m.size)
	for c, count := range counts {
		if count >= t.set.Sizes[c] {
			return nil, fmt.Errorf("training on %v rows of %v leaves none to test on", counts, t.set.Sizes)
		}
	}
	all := mat.NewDense(len(class), len(class), nil)
	kernel.RBF(all, t.distances, m.bandwidth)
	h, rng := &heldOut{share: 1}, seed.Rand(t.seed, "train", m.size)
	for range max(3, trainedRows/m.size/(len(counts)-1)) {
		train, test := split(rng, class, t.copies, slices.Clone(counts))
		scores, err := t.tryOn(all, train, test, m.gamma)
		if err != nil {
			return nil, err
		}
		slices.Sort(scores[0])
		slices.Sort(scores[1])
		h.scores = append(h.scores, scores)
	}
	if len(counts) == 2 {
		h.share = float64(t.set.Sizes[1]) / float64(len(class))
		for _, threshold := range slices.Concat(h.scores[0][0], h.scores[0][1]) {
			mean, _ := h.accuracy(threshold)
			h.best = max(h.best, mean)
		}
	}
	t.known[m] = h
	return h, nil
}

// tryOn trains on some rows of the kernel matrix, and returns the scores of others, as a heldOut holds them.
func (t *trainer) tryOn(all *mat.Dense, train, test []int, gamma float64) (scores [2][]float64, err error) {
	class, count := t.set.Class, len(t.set.Sizes)
	k, y := mat.NewDense(len(train), len(train), nil), make([]float64, len(train))
	kernel.Block(k, all, train)
	between := mat.NewDense(len(test), len(train), nil)
	between.Apply(func(a, b int, _ float64) float64 { return all.At(test[a], train[b]) }, between)
	byClass, column := mat.NewDense(len(test), count, nil), make([]float64, len(test))
	for c := range count {
		if count == 2 && c == 0 { // its classifier is the other's, negated
			continue
		}
		for a, i := range train {
			y[a] = sign(class[i] == c)
		}
		trained, err := lssvm.Train(k, y, gamma)
		if err != nil {
			return scores, err
		}
		linalg.MulVec(column, between, trained.Alpha)
		floats.AddConst(trained.B, column)
		byClass.SetCol(c, column)
	}
	for a, i := range test {
		if count == 2 {
			scores[class[i]] = append(scores[class[i]], byClass.At(a, 1))
		} else {
			scores[1] = append(scores[1], sign(floats.MaxIdx(byClass.RawRowView(a)) == class[i]))
		}
	}
	return scores, nil
}

func sign(positive bool) float64 {
	if positive {
		return 1
	}
	return -1
}

// accuracy returns the mean accuracy at a threshold, and that of each training set.
func (h *heldOut) accuracy(threshold float64) (mean float64, each []float64) {
	below := func(sorted []float64) float64 {
		count, _ := slices.BinarySearch(sorted, threshold)
		return float64(count) / float64(max(1, len(sorted)))
	}
	for _, scores := range h.scores {
		each = append(each, (1-h.share)*below(scores[0])+h.share*(1-below(scores[1])))
	}
	return stat.Mean(each, nil), each
}

// leaveOneOut returns the accuracy that cross-validation would quote for the
// pilot. For two classes, that is at the better of the two usual thresholds: 0 and the mean label.
func leaveOneOut(pilot *prep.Set, gamma, bandwidth float64) (float64, error) {
	k, y := squaredDistances(pilot), lssvm.Signs(pilot.Class)
	kernel.RBF(k, k, bandwidth)
	if len(pilot.Sizes) > 2 {
		given, err := lssvm.LeaveOneOutAll(k, pilot.Class, len(pilot.Sizes), gamma)
		var right float64
		for i, c := range given {
			right += max(0, sign(c == pilot.Class[i]))
		}
		return right / float64(len(y)), err
	}
	scores, err := lssvm.LeaveOneOut(k, y, gamma)
	if err != nil {
		return 0, err
	}
	atZero, _ := lssvm.Accuracy(scores, nil, y)
	atMean, _ := lssvm.Accuracy(scores, lssvm.Thresholds(y), y)
	return max(atZero, atMean), nil
}
