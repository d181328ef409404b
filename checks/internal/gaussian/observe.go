package gaussian

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/kernelml/learners"
	"example.com/embedverify/internal/kernelml/lssvm"
	"example.com/embedverify/internal/kernelml/prep"
	"example.com/embedverify/internal/linalg"
)

// The things that can be read off a kernel matrix.
const (
	readLaw check.Parts = 1 << iota
	readEigen
	readClustering
	readAccuracy
	readTuned
	readLearners
)

// An observation is what was read off a set, or off one of its twins.
type observation struct {
	law       kernel.Law
	deviation kernel.Deviation
	// The leading eigenpairs of K, for all rows and for the two-class pair.
	eigen, pairEigen eigenpairs
	// Of the two-class pair: the accuracy of spectral clustering, and the LS-SVM's
	// leave-one-out accuracy and scores less thresholds, at γ = 1.
	clustering, accuracy float64
	margins              []float64
	// tuned is the pair's leave-one-out accuracy under the user's classifier.
	tuned float64
	// learners holds the pair's accuracy under each common learner.
	learners [learners.Count]float64
}

// An observer reads observations off sets of one shape, reusing its buffers.
type observer struct {
	reads     check.Parts
	set, pair *prep.Set // pair is nil without two classes
	k, block  *mat.Dense
	pairRows  []int // where the pair's rows are in k
	// intact is set if the last observation left the pair's kernel matrix, at bandwidth 1.
	intact bool
}

func newObserver(reads check.Parts, set, pair *prep.Set) *observer {
	o := &observer{reads: reads, set: set, pair: pair, k: linalg.New(len(set.Rows), len(set.Rows))}
	if pair == nil {
		o.reads &^= readClustering | readAccuracy | readTuned | readLearners
		return o
	}
	members := prepared.Members(set)
	o.pairRows = slices.Sorted(slices.Values(slices.Concat(members[0], members[1])))
	if pair != set && reads&(readClustering|readAccuracy|readTuned) != 0 {
		o.block = linalg.New(len(pair.Rows), len(pair.Rows))
	}
	return o
}

// observe reads the lower triangle of the squared distances t, which may be o.k.
func (o *observer) observe(t *mat.Dense) (seen observation, err error) {
	if o.reads&readLaw != 0 {
		seen.law, seen.deviation = kernel.NewLaw(t), kernel.LargestDeviation(t, prep.Tau)
	}
	if o.block != nil {
		kernel.LowerBlock(o.block, t, o.pairRows)
		kernel.LowerRBF(o.block, o.block, o.pair.Scale/o.set.Scale)
	}
	whole := o.reads &^ (readLaw | readLearners)
	if o.block != nil {
		whole &= readEigen
	}
	if whole != 0 {
		kernel.LowerRBF(o.k, t, 1)
	}
	if whole&(readEigen|readClustering) != 0 {
		if seen.eigen, err = leadingPairs(o.k); err != nil {
			return seen, err
		}
	}
	err = o.observePair(&seen)
	return seen, err
}

func (o *observer) observePair(seen *observation) (err error) {
	k := o.k
	seen.pairEigen = seen.eigen
	if o.block != nil {
		k = o.block
	}
	if o.reads&readClustering != 0 {
		if o.block != nil {
			if seen.pairEigen, err = leadingPairs(k); err != nil {
				return err
			}
		}
		seen.clustering = kernel.Cluster(seen.pairEigen.vectors.RawRowView(1), o.pair.Class)
	}
	if o.reads&readAccuracy != 0 {
		y := lssvm.Signs(o.pair.Class)
		if seen.margins, _, o.intact = lssvm.ByQuadrature(k, y, 1); !o.intact {
			if seen.margins, err = lssvm.ByInverse(lssvm.Scratch{Dense: k}, y, 1); err != nil {
				return err
			}
		}
		floats.Sub(seen.margins, lssvm.Thresholds(y))
		seen.accuracy, _ = lssvm.Accuracy(seen.margins, nil, y)
	}
	return nil
}
