// Package pilot reads off a labelled pilot what the learning curve is predicted
// from: how kernel ridge regression scores each row at a given penalty, and how
// much of that score is owed to the luck of the training rows. It feeds
// predictions, and so shares nothing with the measurements but linear algebra.
package pilot

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
)

// A Pilot is a set of rows in classes. Its fits share their matrices, so it is
// not safe for concurrent use.
type Pilot struct {
	class []int
	sizes []float64
	// groups lists the rows of every group, those of one row included, and joined those of two or more.
	groups, joined [][]int
	// clusters is another partition, for Fit.Clustered.
	clusters                 [][]int
	squared, factor, inverse *mat.Dense
}

// New returns the pilot of the rows x, in classes 0, 1 and so on. Groups lists
// the rows that are not independent of each other, and none may hold them all.
func New(x *mat.Dense, class []int, groups [][]int) *Pilot {
	n := len(class)
	p := &Pilot{class: class, squared: linalg.New(n, n), factor: linalg.New(n, n), inverse: linalg.New(n, n)}
	p.joined, p.groups, p.sizes = groups, partition(n, groups), make([]float64, slices.Max(class)+1)
	p.clusters = p.groups
	for _, c := range class {
		p.sizes[c]++
	}
	linalg.Gram(p.squared, x)
	lengths := make([]float64, n)
	for i := range lengths {
		lengths[i] = p.squared.At(i, i)
	}
	for i, length := range lengths {
		row := p.squared.RawRowView(i)
		floats.AddScaledTo(row, lengths, -2, row)
		floats.AddConst(length, row)
	}
	return p
}

// WithClusters gives the pilot another list of groups, which decides only Fit.Clustered. Nil leaves it the groups.
func (p *Pilot) WithClusters(clusters [][]int) *Pilot {
	if len(clusters) > 0 {
		p.clusters = partition(len(p.class), clusters)
	}
	return p
}

// A Kernel is a pilot under a kernel that depends on the distance between rows, and is 1 at 0.
type Kernel struct {
	// Variance is that of the rows in the kernel's feature space.
	Variance float64

	pilot *Pilot
	// entries writes the kernel's values at some squared distances.
	entries func(dst, squared []float64)
	means   []float64 // of each row of the kernel matrix
}

// Under returns the pilot under the kernel exp(−‖xi − xj‖²/2σ²), whose σ² is the bandwidth.
func (p *Pilot) Under(bandwidth float64) *Kernel {
	return p.kernel(func(dst, squared []float64) { linalg.Exp(dst, squared, -0.5/bandwidth) })
}

// Linear returns the pilot under the kernel 1 − ‖xi − xj‖²/2. Once centred, that is the rows' Gram matrix.
func (p *Pilot) Linear() *Kernel {
	return p.kernel(func(dst, squared []float64) { floats.AddConst(1, floats.ScaleTo(dst, -0.5, squared)) })
}

func (p *Pilot) kernel(entries func(dst, squared []float64)) *Kernel {
	n := len(p.class)
	means, row := make([]float64, n), make([]float64, n)
	for i := range means {
		entries(row, p.squared.RawRowView(i))
		means[i] = floats.Sum(row) / float64(n)
	}
	return &Kernel{1 - floats.Sum(means)/float64(n), p, entries, means}
}

// partition returns the groups, and then each other row as a group of its own.
func partition(n int, groups [][]int) [][]int {
	all, joined := slices.Clone(groups), make([]bool, n)
	for _, i := range slices.Concat(groups...) {
		joined[i] = true
	}
	for i := range n {
		if !joined[i] {
			all = append(all, []int{i})
		}
	}
	return all
}

// resolvent returns H, which lasts until the pilot's next fit. Adding 11ᵀ/M to the
// centred kernel matrix makes it invertible along the ones vector, and changes nothing across it.
func (k *Kernel) resolvent(penalty float64) (*mat.Dense, error) {
	p, m := k.pilot, float64(len(k.means))
	for i, mean := range k.means {
		row := p.factor.RawRowView(i)[:i+1]
		k.entries(row, p.squared.RawRowView(i)[:i+1])
		floats.Sub(row, k.means[:i+1])
		floats.AddConst(1-k.Variance-mean+1/m, row)
		row[i] += penalty
	}
	if err := linalg.Cholesky(p.factor); err != nil {
		return nil, err
	}
	linalg.InvertLower(p.factor)
	linalg.GramOfLower(p.inverse, p.factor)
	floats.AddConst(-1/(m*(1+penalty)), p.inverse.RawMatrix().Data)
	return p.inverse, nil
}
