package theorems

import (
	"context"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/prove"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/kernelml/kernel"
	"example.com/embedverify/internal/kernelml/learners"
)

var _ = check.Register(prove.Theorem("universality/image-learners",
	check.Doc{
		Claim: "Common learners are as accurate on the image of a Gaussian mixture under a Lipschitz network as on its twin.",
		Method: "The learners are those of universality/learners: logistic regression, the margin SVM, k-means and five nearest neighbours. " +
			"Mixtures go through ReLU and tanh networks of one to three layers, and the first two classes of each image are compared " +
			"with a rotation twin. Each learner has a control, in which every 10th row is moved far along the gap between the class means. " +
			"That widens the twin's classes until they overlap, and leaves the other rows as they were.",
		Tolerance: "3 points. Fourth moments, which a twin does not share, move an accuracy by about 1/(4√p), as in universality/lipschitz-images, and p is 64 or so.",
		Failure:   "The twins, the networks or a learner are wrong. The classes of real vectors hold clusters, which these do not: see universality/learners.",
	},
	prove.Claim[*generators.Set]{Name: "lipschitz", Cases: generators.LipschitzSets(), Count: 96, Premise: "two classes and 32 dimensions", Try: imageLearners},
	learnerControl(learners.Logistic), learnerControl(learners.SVM), learnerControl(learners.KMeans), learnerControl(learners.Neighbours),
))

func imageLearners(ctx context.Context, s *generators.Set, rng *rand.Rand) ([]prove.Figure, error) {
	class, count := classesOf(s)
	_, p := s.X.Dims()
	if count < 2 || p < 32 {
		return nil, nil
	}
	n, _ := slices.BinarySearch(class, 2)
	return learnersOnTwin(ctx, &generators.Set{X: s.X.(*mat.Dense).Slice(0, n, 0, p), Labels: s.Labels[:n]}, rng)
}

func learnerControl(l learners.Learner) prove.Claim[mixtureCase] {
	try := func(ctx context.Context, s mixtureCase, rng *rand.Rand) ([]prove.Figure, error) {
		set, err := s.mixture().Sample(rng)
		if err != nil {
			return nil, err
		}
		x := set.X.(*mat.Dense)
		for i := 0; i < s.n; i += 10 {
			floats.Scale(10, x.RawRowView(i)[:1])
		}
		figures, err := learnersOnTwin(ctx, set, rng)
		if err != nil {
			return nil, err
		}
		return figures[l : l+1], nil
	}
	return prove.Claim[mixtureCase]{Name: "outliers: " + l.String(), Control: true, Cases: rapid.Just(mixtureCase{n: 120, p: 16, norm: 2}), Count: 8, Try: try}
}

// learnersOnTwin returns a figure for each learner, on a set of two classes.
func learnersOnTwin(ctx context.Context, set *generators.Set, rng *rand.Rand) (figures []prove.Figure, _ error) {
	twin, err := generators.Twin(rng, set)
	if err != nil {
		return nil, err
	}
	class, _ := classesOf(set)
	task := learners.Task{Distances: mat.NewDense(len(class), len(class), nil), Class: class}
	for i := range class {
		task.Rows = append(task.Rows, i)
	}
	var accuracies [2][learners.Count]float64
	for i, s := range []*generators.Set{set, twin} {
		task.X = s.X.(*mat.Dense)
		kernel.SquaredDistances(task.Distances, task.X)
		if accuracies[i], err = task.Accuracies(ctx); err != nil {
			return nil, err
		}
	}
	for l := range learners.Count {
		figures = append(figures, prove.Near("the accuracy of "+l.String(), accuracies[0][l], accuracies[1][l], 0.03).Pooled())
	}
	return figures, nil
}
