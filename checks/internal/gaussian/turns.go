package gaussian

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/stats"
)

// A turn rotates the second eigenvector by an angle towards eigenvector k.
type turn struct {
	k     int
	angle float64
}

// widest returns how far the second eigenvector may turn towards eigenvector k in 99 samples of 100.
//
// In the plane of two eigenvectors, the matrix less its trace is a vector of length
// gap/2, whose direction is twice their angle. Noise of length r turns it by up to
// asin(2r/gap). If r is the longer, it can point anywhere, and the two can change places.
func (e eigenpairs) widest(k int, shared *mat.Dense) float64 {
	coupling := stats.Z99 * e.noise(1, k, shared) * math.Sqrt(math.Abs(e.values[1]*e.values[k]))
	if gap := e.values[1] - e.values[k]; 2*coupling < gap {
		return math.Asin(2*coupling/gap) / 2
	}
	return math.Pi / 2
}

// turns returns rotations that span what the second eigenvector may undergo.
// They are wide where its eigenvalue has a close neighbour.
func (e eigenpairs) turns(shared *mat.Dense) (turns []turn) {
	for k := 2; k < len(e.values); k++ {
		widest := e.widest(k, shared)
		for _, part := range []float64{-1, -0.5, 0.5, 1} {
			turns = append(turns, turn{k, part * widest})
		}
	}
	return turns
}

// following returns a twin's second eigenvector when the set's turns, for both signs of eigenvector k.
// What turns the set's turns the twin's too, but no further than the twin's own eigenvalues allow.
func (e eigenpairs) following(t turn) [2][]float64 {
	if t.angle != 0 {
		t.angle = min(math.Abs(t.angle), e.widest(t.k, nil))
	}
	return [2][]float64{e.second(t), e.second(turn{t.k, -t.angle})}
}

// second returns the second eigenvector after a turn, which may be the zero one.
func (e eigenpairs) second(t turn) []float64 {
	sin, cos := math.Sincos(t.angle)
	v := floats.ScaleTo(make([]float64, e.vectors.RawMatrix().Cols), cos, e.vectors.RawRowView(1))
	linalg.Axpy(sin, e.vectors.RawRowView(t.k), v)
	return v
}

// widenedBy adds, in quadrature, how far up and down some changes move a metric. The zero change is none.
func widenedBy[C any](e stats.Estimate, changes []C, metric func(C) float64) stats.Estimate {
	var down, up float64
	var none C
	still := metric(none)
	for _, c := range changes {
		moved := metric(c) - still
		down, up = max(down, -moved), max(up, moved)
	}
	return stats.Estimate{Value: e.Value, Low: e.Value - math.Hypot(e.Value-e.Low, down), High: e.Value + math.Hypot(e.High-e.Value, up)}
}
