package main

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/theory"
)

// A population is so many rows of a source that their moments stand for its own.
type population struct {
	draws   []draw
	classes [2]moments
	all     moments
}

// moments are those of some rows. Root holds the principal axes as columns, the
// largest last, each times its standard deviation.
type moments struct {
	rows, covariance, root *mat.Dense
	mean, variances        []float64
}

func newPopulation(draws []draw) (*population, error) {
	var values [2][]float64
	for _, d := range draws {
		for i, c := range d.class {
			values[c] = append(values[c], d.x.RawRowView(i)...)
		}
	}
	p, dims := &population{draws: draws}, draws[0].x.RawMatrix().Cols
	return p, errors.Join(p.classes[0].measure(values[0], dims), p.classes[1].measure(values[1], dims), p.all.measure(slices.Concat(values[:]...), dims))
}

func (m *moments) measure(values []float64, dims int) error {
	m.rows, m.root = mat.NewDense(len(values)/dims, dims, values), new(mat.Dense)
	for j := range dims {
		m.mean = append(m.mean, stat.Mean(mat.Col(nil, j, m.rows), nil))
	}
	var covariance mat.SymDense
	var eigen mat.EigenSym
	if stat.CovarianceMatrix(&covariance, m.rows, nil); !eigen.Factorize(&covariance, true) {
		return errors.New("the covariance has no eigenvectors")
	}
	m.covariance, m.variances = mat.DenseCopyOf(&covariance), eigen.Values(nil)
	eigen.VectorsTo(m.root)
	m.root.Apply(func(_, j int, v float64) float64 { return v * math.Sqrt(max(0, m.variances[j])) }, m.root)
	return nil
}

// gaussian returns as many draws, of normal rows with the population's class moments.
func (p *population) gaussian(rng *rand.Rand) (draws []draw) {
	z := make([]float64, len(p.all.mean))
	for _, d := range p.draws {
		x := mat.NewDense(len(d.class), len(z), nil)
		for i, c := range d.class {
			clear(z)
			noisy(1)(rng, i, z)
			linalg.MulVec(x.RawRowView(i), p.classes[c].root, z)
			floats.Add(x.RawRowView(i), p.classes[c].mean)
		}
		draws = append(draws, draw{x, d.class})
	}
	return draws
}

// closedForm returns the paper's classifier for one draw, at the population's moments.
func (p *population) closedForm() theory.LSSVM {
	total := floats.Sum(p.all.variances) // τ is 2 once this is divided out
	gap := mat.NewVecDense(len(p.all.mean), floats.SubTo(make([]float64, len(p.all.mean)), p.classes[1].mean, p.classes[0].mean))
	trace := func(a, b int) float64 {
		return mat.Trace(linalg.Mul(p.classes[a].covariance, p.classes[b].covariance)) / (total * total)
	}
	m := theory.Moments{MeanGap: mat.Dot(gap, gap) / total, Cross: trace(0, 1)}
	for a, c := range p.classes {
		m.Trace[a], m.Square[a], m.Along[a] = floats.Sum(c.variances)/total, trace(a, a), mat.Inner(gap, c.covariance, gap)/(total*total)
	}
	size := func(a int) int { return p.classes[a].rows.RawMatrix().Rows / len(p.draws) }
	return theory.LSSVM{Moments: m, Kernel: theory.RBF(2, 1), N1: size(0), N2: size(1), Gamma: 1}
}

// tailExcess is the error of concentration/lipschitz, from the population's own axes, medians and ‖C‖.
func (p *population) tailExcess() (worst float64) {
	var strays [4][]float64
	for _, c := range p.classes {
		n, dims := c.rows.Dims()
		along := linalg.Mul(c.rows, c.root)
		for k := range strays {
			values := make([]float64, n)
			for i := range values {
				if values[i] = floats.Distance(c.rows.RawRowView(i), c.mean, 2); k > 0 {
					values[i] = along.At(i, dims-k) / math.Sqrt(c.variances[dims-k])
				}
			}
			median := sorted(values)[n/2]
			for _, v := range values {
				strays[k] = append(strays[k], math.Abs(v-median)/math.Sqrt(c.variances[dims-1]))
			}
		}
	}
	for _, stray := range strays {
		for t := 1.25; t <= 6; t += 0.25 {
			beyond := floats.Count(func(v float64) bool { return v > t }, stray)
			worst = max(worst, float64(beyond)/float64(len(stray))-2*math.Exp(-t*t/2))
		}
	}
	return worst
}

// deadShare returns the share of the columns that never vary.
func (p *population) deadShare() (share float64) {
	for j := range p.all.mean {
		if column := mat.Col(nil, j, p.all.rows); slices.Min(column) == slices.Max(column) {
			share++
		}
	}
	return share / float64(len(p.all.mean))
}

// pairs returns the squared distances of some pairs of rows from different draws: of all, and within each class.
// The pairs are the same for any draws of one shape.
func pairs(draws []draw) (all []float64, within [2][]float64) {
	rng := rand.New(rand.NewPCG(1, 1))
	for k, a := range draws {
		b := draws[(k+1)%len(draws)]
		for range 2 * len(a.class) {
			i, j := rng.IntN(len(a.class)), rng.IntN(len(b.class))
			d := floats.Distance(a.x.RawRowView(i), b.x.RawRowView(j), 2)
			if all = append(all, d*d); a.class[i] == b.class[j] {
				within[a.class[i]] = append(within[a.class[i]], d*d)
			}
		}
	}
	return all, within
}
