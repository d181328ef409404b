package search

import "math"

// norms describes those of a source's rows, as they are stored.
type norms struct {
	count           int
	sum, most, bent float64 // bent is the greatest distance from 1
}

func (n *norms) add(norm float64) {
	n.count, n.sum = n.count+1, n.sum+norm
	n.most, n.bent = max(n.most, norm), max(n.bent, math.Abs(norm-1))
}

// nearUnit reports whether the rows could be unit vectors that a codec has decoded. Even
// coarse product codes keep half of the norm, and no codec in use adds as much.
func (n *norms) nearUnit() bool {
	const reach = 0.5
	return n.sum >= (1-reach)*float64(n.count) && n.most <= 1+reach
}

// decodes reports whether the rows seem to be those of a reference, normalised and then coded.
func (n *norms) decodes(reference *norms) bool {
	// Unit vectors are within the first of 1 as float32, and within the second as bfloat16.
	const exact, stored = 1e-5, 1e-2
	return n.bent > exact && n.nearUnit() && (reference.bent <= stored || !reference.nearUnit())
}
