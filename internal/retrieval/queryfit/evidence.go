package queryfit

import (
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/internal/linalg"
)

const (
	// ridge is the share of the mean variance that is added in every direction, so that one which the rows lack by chance counts for little.
	ridge = 0.5
	// chanceDraws random directions give a statistic's mean to a twentieth of its deviation.
	chanceDraws = 400
	// Vectors of one model share a mean, and with it their luck. Two models' means span sharedAxes.
	sharedAxes = 2
	// Even a batch that shares its luck seldom does beyondChance deviations better than a random direction.
	beyondChance = 3
	// A close row counts for ofBest of its deviations on another subject, and for none if the rows are whitened.
	ofBest = 0.5
)

// A space is the Gaussian law of a corpus's rows, against which one vector can be told from a random direction.
type space struct {
	// rows is Z, which holds the rows' directions from their mean. Solved is Z(ZᵀZ + λ)⁻¹.
	rows, solved *mat.Dense
	// weights bring the rows to one norm, once they are whitened.
	weights  []float64
	whitened bool
	// chance holds the statistics of random directions, in deviations from their mean.
	chance          [Statistics][]float64
	mean, deviation [Statistics]float64
}

// evidence holds, for each vector, how many deviations it does better than a random direction.
type evidence struct {
	// general is what a vector shows on any subject, and best also counts a row that is close to it.
	general, best []float64
	// given is like best, but counts the axes that the batch shares too.
	given []float64
}

func dense(rows [][]float32) *mat.Dense {
	m := mat.NewDense(len(rows), len(rows[0]), nil)
	for i, x := range rows {
		to := m.RawRowView(i)
		for j, v := range x {
			to[j] = float64(v)
		}
	}
	return m
}

func newSpace(rows [][]float32, rng *rand.Rand) (*space, error) {
	n, p, mean := len(rows), len(rows[0]), meanOf(rows)
	s := &space{rows: dense(rows), weights: make([]float64, n)}
	for i := range n {
		z := s.rows.RawRowView(i)
		floats.Sub(z, mean)
		floats.Scale(inverseRoot(linalg.Dot(z, z)), z)
	}
	var short mat.Matrix = s.rows
	if p < n {
		short = s.rows.T()
	}
	size := min(n, p)
	root, inverse := mat.NewDense(size, size, nil), mat.NewDense(size, size, nil)
	linalg.LowerGram(root, short)
	linalg.Mirror(root)
	s.whitened = fills(mat.Trace(root), squaresOf(root), n-1, p) > whiteFill
	for i := range size {
		root.Set(i, i, root.At(i, i)+ridge*float64(n)/float64(p))
	}
	if err := linalg.Cholesky(root); err != nil {
		return nil, err
	}
	linalg.InvertLower(root)
	if linalg.GramOfLower(inverse, root); p < n {
		s.solved = linalg.Mul(s.rows, inverse)
	} else {
		s.solved = linalg.Mul(inverse, s.rows)
	}
	for i := range n {
		s.weights[i] = inverseRoot(linalg.Dot(s.rows.RawRowView(i), s.solved.RawRowView(i)))
	}
	random := mat.NewDense(chanceDraws, p, nil)
	random.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, random)
	s.deviation = [Statistics]float64{1, 1}
	s.chance = s.statistics(s.products(random))
	for k, values := range s.chance {
		s.mean[k], s.deviation[k] = stat.MeanStdDev(values, nil)
		s.deviation[k] = max(s.deviation[k], 0x1p-30)
		floats.AddConst(-s.mean[k], values)
		floats.Scale(1/s.deviation[k], values)
	}
	return s, nil
}

// inverseRoot returns 1/√x, or 0 if x is only rounding.
func inverseRoot(x float64) float64 {
	if x < 1e-12 {
		return 0
	}
	return 1 / math.Sqrt(x)
}

// products returns some vectors, and their products with the rows and with the solved rows.
func (s *space) products(x *mat.Dense) [3]*mat.Dense {
	return [...]*mat.Dense{x, linalg.Mul(x, s.rows.T()), linalg.Mul(x, s.solved.T())}
}

// statistics are in deviations. The gain is here xᵀΣ(Σ + λ)⁻¹x/xᵀx, which rises with the likelihood of x under the
// rows' law, and so is the most powerful test against a random direction. The best score is by the whitened cosine.
func (s *space) statistics(products [3]*mat.Dense) (z [Statistics][]float64) {
	n, _ := products[0].Dims()
	scores := make([]float64, len(s.weights))
	for i := range n {
		x, solved := products[0].RawRowView(i), products[2].RawRowView(i)
		floats.MulTo(scores, solved, s.weights)
		scale := inverseRoot(linalg.Dot(x, x))
		for k, value := range [Statistics]float64{
			Gain: linalg.Dot(products[1].RawRowView(i), solved) * scale * scale,
			Best: floats.Max(scores) / max(math.Sqrt(linalg.Dot(scores, scores)), 0x1p-60),
		} {
			z[k] = append(z[k], (value-s.mean[k])/s.deviation[k])
		}
	}
	return z
}

// weigh scores each vector without the axes that the batch shares most, so that the scores of foreign ones are independent.
// A gain that is far too low counts as a high one does: it is that of words which the rows lack.
func (s *space) weigh(batch [][]float32) (e evidence, err error) {
	products := s.products(dense(batch))
	given := s.statistics(products)
	_, axes, _, err := shared(products[0], sharedAxes)
	if err != nil {
		return e, err
	}
	for _, m := range products {
		linalg.Gemm(-1, axes.T(), linalg.Mul(axes, m), 1, m)
	}
	own := s.statistics(products)
	for i, gain := range own[Gain] {
		if gain < -beyondChance {
			gain = -gain
		}
		general := gain
		if !s.whitened {
			general = max(gain, ofBest*own[Best][i])
		}
		e.general, e.best = append(e.general, general), append(e.best, max(gain, own[Best][i]))
		e.given = append(e.given, max(math.Abs(given[Gain][i]), given[Best][i]))
	}
	return e, nil
}

// chanceUnder returns the share of random directions whose evidence is under a line.
func (s *space) chanceUnder(line float64) float64 {
	under := 0
	for i, gain := range s.chance[Gain] {
		if max(gain, s.chance[Best][i]) < line {
			under++
		}
	}
	return float64(under) / chanceDraws
}
