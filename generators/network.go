package generators

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"pgregory.net/rapid"

	"example.com/embedverify/internal/linalg"
)

// An Activation is the 1-Lipschitz function that follows each layer of a [Network].
type Activation string

const (
	// ReLU is max(0, x).
	ReLU Activation = "relu"
	// Tanh is the hyperbolic tangent.
	Tanh Activation = "tanh"
)

// A Network is a random feed-forward network of known Lipschitz constant. The
// image of a Gaussian vector under it is concentrated, but not Gaussian.
type Network struct {
	activation Activation
	layers     []*mat.Dense // inputs × outputs
	lipschitz  float64
}

// NewNetwork draws a network with the given widths, the input's first. Each
// layer is a Haar-distributed orthonormal frame times a gain that keeps the
// entries' size, so the layer's norm is that gain by construction.
func NewNetwork(rng *rand.Rand, activation Activation, widths ...int) (*Network, error) {
	if activation != ReLU && activation != Tanh {
		return nil, fmt.Errorf("the activation must be %s or %s, not %q", ReLU, Tanh, activation)
	}
	if len(widths) < 2 || slices.Min(widths) < 1 {
		return nil, errors.New("a network needs two or more widths, each at least 1")
	}
	n := &Network{activation: activation, lipschitz: 1}
	for i, out := range widths[1:] {
		in := widths[i]
		w, err := haarFrame(rng, in, out)
		if err != nil {
			return nil, err
		}
		gain := math.Sqrt(float64(max(in, out)) / float64(in))
		if activation == ReLU {
			gain *= math.Sqrt2
		}
		floats.Scale(gain, w.RawMatrix().Data)
		n.layers, n.lipschitz = append(n.layers, w), n.lipschitz*gain
	}
	return n, nil
}

// haarFrame returns a random matrix whose shorter side is orthonormal.
func haarFrame(rng *rand.Rand, rows, cols int) (*mat.Dense, error) {
	data := make([]float64, rows*cols)
	for i := range data {
		data[i] = rng.NormFloat64()
	}
	w := mat.NewDense(min(rows, cols), max(rows, cols), data)
	if err := linalg.Orthonormalize(w); err != nil {
		return nil, err
	}
	if rows > cols {
		return mat.DenseCopyOf(w.T()), nil
	}
	return w, nil
}

// Lipschitz returns an L with ‖f(x) − f(y)‖ ≤ L‖x − y‖ for all x and y, to
// rounding error. It is the product of the layers' norms, not an estimate.
func (n *Network) Lipschitz() float64 { return n.lipschitz }

// String gives the activation and the widths, as in "relu network [8 16 8]".
func (n *Network) String() string {
	widths := []int{n.layers[0].RawMatrix().Rows}
	for _, w := range n.layers {
		widths = append(widths, w.RawMatrix().Cols)
	}
	return fmt.Sprintf("%s network %v", n.activation, widths)
}

// Apply returns the image of s, with the same labels. Its X is a [*mat.Dense].
func (n *Network) Apply(s *Set) (*Set, error) {
	_, p := s.X.Dims()
	if in, _ := n.layers[0].Dims(); in != p {
		return nil, fmt.Errorf("the network takes %d dimensions, not %d", in, p)
	}
	x := s.X
	for _, w := range n.layers {
		y := linalg.Mul(x, w)
		n.activate(y.RawMatrix().Data)
		x = y
	}
	return &Set{Name: fmt.Sprintf("%s image of %s", n.activation, s.Name), X: x, Labels: s.Labels}, nil
}

func (n *Network) activate(v []float64) {
	if n.activation == ReLU {
		for i, x := range v {
			v[i] = max(0, x)
		}
		return
	}
	for i, x := range v {
		v[i] = min(x, 20) // where tanh is 1 to rounding error
	}
	linalg.Exp(v, v, 2)
	for i, e := range v {
		v[i] = (e - 1) / (e + 1)
	}
}

// Networks is the rapid generator of networks on dims dimensions, with 1 to 3
// layers that are each from half as wide to twice as wide as the input.
func Networks(dims int) *rapid.Generator[*Network] {
	return seededDraws(func(t *rapid.T, rng *rand.Rand) (*Network, error) {
		widths := rapid.SliceOfN(rapid.SampledFrom([]int{dims, (dims + 1) / 2, 2 * dims}), 1, 3).Draw(t, "widths")
		activation := rapid.SampledFrom([]Activation{ReLU, Tanh}).Draw(t, "activation")
		return NewNetwork(rng, activation, append([]int{dims}, widths...)...)
	})
}

// LipschitzSets is the rapid generator of the images of [GaussianSets] under [Networks].
func LipschitzSets() *rapid.Generator[*Set] {
	return seededDraws(func(t *rapid.T, rng *rand.Rand) (*Set, error) {
		m := Mixtures().Draw(t, "mixture")
		s, err := m.Sample(rng)
		if err != nil {
			return nil, err
		}
		return Networks(m.Dims).Draw(t, "network").Apply(s)
	})
}
