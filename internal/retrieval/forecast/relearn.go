package forecast

import "math"

// The parts of a pilot share its codec, but a larger corpus would teach the codec
// anew. The functions here return what that adds to the level.

// coarsening is for wider ranges. A range is taken to grow as a power of log rows:
// the power is ½ for normal values, and 1 for exponential tails.
func (p Pilot) coarsening(rows float64) float64 {
	if p.Widening == 0 {
		return 0
	}
	logLog := func(n float64) float64 { return math.Log(math.Log(max(n, 3))) }
	n := float64(p.Rows)
	power := math.Log(p.Widening) / (logLog(n) - logLog(n/Parts))
	return math.Log1p(p.Rounding*math.Expm1(2*power*(logLog(rows)-logLog(n)))) / 2
}

// A Training describes a codec that fits so many vectors, principal components or centroids, to a sample of
// the pilot. They suit those rows, the more so the fewer they are, so the pilot's recall is optimistic.
type Training struct {
	Vectors, Sampled int
	// Seen and Unseen hold each query's recall@K in half of the sample, which is so many Rows: under
	// the pilot's codec, and under one that was trained on the other half.
	Rows, K      int
	Seen, Unseen []float64
}

// optimism is the optimism correction: what the pilot's level lacks because its codec was trained on its
// own rows. Training lowers the variance of a corpus's errors by an amount that falls as 1/rows.
func (p Pilot) optimism(level float64, rows int) float64 {
	t := p.Training
	if t == nil {
		return 0
	}
	s, sampled := search{float64(t.Rows), t.K, t.K}, float64(t.Sampled)
	seen, _ := s.read(t.Seen)
	unseen, _ := s.read(t.Unseen)
	gap := max(0, math.Exp(2*unseen.value)-math.Exp(2*seen.value))
	gain := gap * optimismShare / (float64(t.Vectors)/sampled + optimismKnee)
	// A smaller corpus gains more, but is not taken to lose over half of its deviation.
	const mostGained = 0.75
	return math.Log1p(max(-mostGained, gain*sampled*(1/float64(p.Rows)-1/float64(rows))/math.Exp(2*level))) / 2
}
