package testenv

import (
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"
)

// Gaussian returns an n × p matrix of standard normal entries.
func Gaussian(seed uint64, n, p int) *mat.Dense {
	rng, data := rand.New(rand.NewPCG(seed, 0)), make([]float64, n*p)
	for i := range data {
		data[i] = rng.NormFloat64()
	}
	return mat.NewDense(n, p, data)
}
