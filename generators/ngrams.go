package generators

import (
	"math"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// ProductVectors returns the vector of each n-gram, as Arora et al. (2018) make
// it: the element-wise product of its words' vectors, times dims^((n−1)/2).
// An n-gram lists rows of words. There must be one at least, and none empty.
func ProductVectors(words *mat.Dense, grams [][]int) *mat.Dense {
	_, dims := words.Dims()
	out := mat.NewDense(len(grams), dims, nil)
	for i, gram := range grams {
		row := out.RawRowView(i)
		floats.ScaleTo(row, math.Pow(float64(dims), float64(len(gram)-1)/2), words.RawRowView(gram[0]))
		for _, w := range gram[1:] {
			floats.Mul(row, words.RawRowView(w))
		}
	}
	return out
}

// ConvolutionVectors is like [ProductVectors], but composes words as Plate
// (1995) does: by circular convolution.
func ConvolutionVectors(words *mat.Dense, grams [][]int) *mat.Dense {
	count, dims := words.Dims()
	fft, spectra := fourier.NewFFT(dims), make([][]complex128, count)
	out, product := mat.NewDense(len(grams), dims, nil), make([]complex128, dims/2+1)
	for i, gram := range grams {
		for f := range product {
			product[f] = complex(1/float64(dims), 0)
		}
		for _, w := range gram {
			if spectra[w] == nil {
				spectra[w] = fft.Coefficients(nil, words.RawRowView(w))
			}
			for f, c := range spectra[w] {
				product[f] *= c
			}
		}
		fft.Sequence(out.RawRowView(i), product)
	}
	return out
}
