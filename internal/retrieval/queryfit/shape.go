package queryfit

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/internal/linalg"
)

const (
	// Rows whose effective dimension is whiteFill of their dimension vary in every direction alike, as noise and whitened rows do.
	whiteFill = 0.8
	// It takes fewestShaped vectors to show a shape, and one beyond the classAxes that the means of a few classes would span.
	fewestShaped, classAxes = 12, 6
	// A vector is in the rows' cone if its correlation with their mean is coneCorrelation, and coneDeviations of a random one's.
	// Unrelated public models reach 0.25, where both have one large axis. Rows have a cone if their mean's norm is that high too.
	coneCorrelation, coneDeviations = 0.4, 4
)

func meanOf(rows [][]float32) []float64 {
	mean := make([]float64, len(rows[0]))
	for _, x := range rows {
		for j, v := range x {
			mean[j] += float64(v)
		}
	}
	floats.Scale(1/float64(len(rows)), mean)
	return mean
}

// inCone reports which vectors point along the rows' mean. A cosine would not do: any two sets of counts have a large one.
func inCone(rows, batch [][]float32) []bool {
	axis, inside := meanOf(rows), make([]bool, len(batch))
	p := float64(len(axis))
	floats.AddConst(-stat.Mean(axis, nil), axis)
	norm, least := floats.Norm(axis, 2), max(coneCorrelation, coneDeviations/math.Sqrt(p))
	for i, x := range batch {
		var product, sum, squares float64
		for j, v := range x {
			product, sum, squares = product+float64(v)*axis[j], sum+float64(v), squares+float64(v)*float64(v)
		}
		inside[i] = norm >= coneCorrelation && product*inverseRoot(squares-sum*sum/p) >= least*norm
	}
	return inside
}

// shared returns the largest eigenvalues of some vectors' Gram matrix, their eigenvectors, and the matrix.
func shared(x *mat.Dense, count int) (values []float64, axes, gram *mat.Dense, err error) {
	n, _ := x.Dims()
	gram = mat.NewDense(n, n, nil)
	linalg.Gram(gram, x)
	values, axes, err = linalg.Lanczos(n, count, func(dst, x []float64) { linalg.MulVec(dst, gram, x) })
	return values, axes, gram, err
}

// shapeless reports whether some vectors, but for the axes that they share most, are like noise, or are too few to say.
func shapeless(vectors [][]float32) (bool, error) {
	if len(vectors) < fewestShaped {
		return true, nil
	}
	count := min(len(vectors)/3, classAxes, len(vectors[0])/2)
	values, _, gram, err := shared(dense(vectors), count)
	if err != nil {
		return false, err
	}
	return fills(mat.Trace(gram)-floats.Sum(values), squaresOf(gram)-floats.Dot(values, values), len(vectors)-count, len(vectors[0])-count) > whiteFill, nil
}

// fills returns (tr C)²/tr C² as a share of the dimension, from the traces of a Gram matrix and its square, with m degrees of freedom.
func fills(trace, square float64, m, dims int) float64 {
	excess := square - trace*trace/float64(m)
	if excess <= 0 {
		return 1
	}
	return trace * trace / excess / float64(dims)
}

func squaresOf(m *mat.Dense) float64 { return linalg.Dot(m.RawMatrix().Data, m.RawMatrix().Data) }
