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

// swapped is the angle at which two eigenvectors have changed places.
const swapped = math.Pi / 2

// widest returns how far the second eigenvector may turn towards eigenvector k in 99 samples of 100.
//
// In the plane of two eigenvectors, the matrix less its trace is a vector of length
// gap/2, whose direction is twice their angle. Noise moves its tip along it and across it,
// within an ellipse, and Fieller's interval gives the tangents from the origin. The two parts
// are correlated where the eigenvectors mix two clusters. If the noise can undo the gap,
// the vector can point anywhere, and the two can change places.
func (e eigenpairs) widest(k int, shared *mat.Dense) float64 {
	along, across := e.influence(1, 1, shared), e.influence(1, k, shared)
	floats.Scale(stats.Z99*e.values[1]/2, along)
	floats.AddScaled(along, -stats.Z99*e.values[k]/2, e.influence(k, k, shared))
	floats.AddConst(-floats.Sum(along)/float64(len(along)), along)
	floats.Scale(stats.Z99*math.Sqrt(math.Abs(e.values[1]*e.values[k])), across)

	half, sideways, mixed := (e.values[1]-e.values[k])/2, floats.Dot(across, across), math.Abs(floats.Dot(along, across))
	// Noise across the vector lengthens it too, so the gap is never surer than its direction.
	room := half*half - max(floats.Dot(along, along), sideways)
	if !(room > 0) {
		return swapped
	}
	return math.Atan((mixed+math.Sqrt(mixed*mixed+sideways*room))/room) / 2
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

// Two eigenvalues all but tie if their eigenvectors may turn further than nearTie, a quarter of the way to changing places.
const nearTie = swapped / 4

// ties returns the later eigenvectors whose eigenvalues all but tie with the second's.
func (e eigenpairs) ties() (later []int) {
	for k := 2; k < len(e.values); k++ {
		if e.widest(k, nil) > nearTie {
			later = append(later, k)
		}
	}
	return later
}

// following returns a twin's second eigenvector when the set's turns, for both signs of eigenvector k.
// What turns the set's turns the twin's too, but no further than the twin's own eigenvalues allow.
func (e eigenpairs) following(t turn) [][]float64 {
	if t.angle == 0 {
		return [][]float64{e.second(t)}
	}
	t.angle = min(math.Abs(t.angle), e.widest(t.k, nil))
	return [][]float64{e.second(t), e.second(turn{t.k, -t.angle})}
}

// second returns the second eigenvector after a turn, which may be the zero one.
func (e eigenpairs) second(t turn) []float64 {
	sin, cos := math.Sincos(t.angle)
	v := floats.ScaleTo(make([]float64, e.vectors.RawMatrix().Cols), cos, e.vectors.RawRowView(1))
	linalg.Axpy(sin, e.vectors.RawRowView(t.k), v)
	return v
}

// moves returns how far down and up some changes move a metric. The zero change is none.
func moves[C any](changes []C, metric func(C) float64) (down, up float64) {
	var none C
	still := metric(none)
	for _, c := range changes {
		moved := metric(c) - still
		down, up = max(down, -moved), max(up, moved)
	}
	return down, up
}

// widenedBy adds, in quadrature, how far down and up some changes move a metric.
func widenedBy[C any](e stats.Estimate, changes []C, metric func(C) float64) stats.Estimate {
	down, up := moves(changes, metric)
	return stats.Estimate{Value: e.Value, Low: e.Value - math.Hypot(e.Value-e.Low, down), High: e.Value + math.Hypot(e.High-e.Value, up)}
}

// jumpShare is the share of an interval's half-width past which a turn's move is a jump.
// Turns among the Gaussian bulk of the eigenvectors seldom move a metric so far.
const jumpShare = 0.5

// widen adds a turn's move to half of an interval: in quadrature, unless it is a jump. A jump leads to another kind
// of eigenvector, such as that of a hidden cluster. Samples of that kind have an interval of their own, so the two widths add.
func widen(half, move float64) float64 {
	if move > jumpShare*half {
		return half + move
	}
	return math.Hypot(half, move)
}

// widenedByTurns widens an interval by how far down and up some turns move a metric.
func widenedByTurns(e stats.Estimate, turns []turn, metric func(turn) float64) stats.Estimate {
	down, up := moves(turns, metric)
	return stats.Estimate{Value: e.Value, Low: e.Value - widen(e.Value-e.Low, down), High: e.Value + widen(e.High-e.Value, up)}
}
