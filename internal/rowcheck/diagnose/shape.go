package diagnose

import (
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/stats"
)

// A shape says how the directions of some rows moved, taken together. With u
// for those now and v for those before, each is a metric of their sketches.
type shape struct {
	rows int
	// turn is the median of ‖u − v‖², and common the share of its mean that is the same for all the rows.
	turn, common float64
	// slope is that of u on v, both centred: 1 if the rows differ from each other as they did, 0 if that is lost.
	slope float64
	// spread is the variance of u over that of v.
	spread float64
	// cone is the squared norm of the mean of u, less what chance gives. Random vectors have 0.
	cone float64
	// distances is the correlation between the centred inner products of pairs, now and before, if it is clear of chance.
	distances float64
}

const (
	// shapeRows is enough for every metric to be within a few hundredths.
	shapeRows = 400
	// fewestShaped is the fewest rows that have a shape.
	fewestShaped = 8
	// A correlation counts at clearOfChance standard errors, which chance gives once in three million.
	clearOfChance = 5

	// After a rotation the slope is within about 0.2 of 0, and the squared distance near 2. Rows still follow
	// their earlier vectors if the slope is over followingSlope, or that distance under lostDirection: a cosine of 0.65.
	followingSlope, lostDirection = 0.3, 0.7
	// Rows were drawn towards a point if over mostOfMove is the same for all, and they keep under shrunkSlope
	// of their differences; or, however they moved, if they keep under collapsedSpread of their variance.
	mostOfMove, shrunkSlope, collapsedSpread = 0.5, 0.9, 0.1
	// A negated vector has a slope of −1, and its sketch one under oppositeSlope.
	oppositeSlope = -0.7
	// The rows of every public model have a mean cosine over leastCone, and random vectors have 0.
	// Rows lie together elsewhere if sharedMove of their move is the same for all.
	leastCone, sharedMove = 0.03, 0.2
)

func (m moves) shapeOf(rows []int) shape {
	rows = filter(rows, func(i int) bool { now, was := m.Pair(i); return now.FiniteNonZero() && was.FiniteNonZero() })
	s := shape{rows: len(rows), turn: stats.MedianOf(rows, m.turn)}
	if len(rows) < fewestShaped {
		return s
	}
	n := min(len(rows), shapeRows)
	now, was := make([]*sketch.Entry, n), make([]*sketch.Entry, n)
	for k := range n {
		now[k], was[k] = m.Pair(rows[k]) // Their order is random.
	}
	u, meanU := sketch.Centred(now)
	v, meanV := sketch.Centred(was)
	mean := func(a, b *mat.Dense) float64 {
		return linalg.Dot(a.RawMatrix().Data, b.RawMatrix().Data) / float64(n-1)
	}
	uu, uv, vv := mean(u, u), mean(u, v), mean(v, v)
	apart := uu - 2*uv + vv
	offset := max(0, math.Pow(floats.Distance(meanU, meanV, 2), 2)-apart/float64(n))
	s.common, s.slope, s.spread = offset/(offset+apart), uv/vv, uu/vv
	s.cone = floats.Dot(meanU, meanU) - 2*uu/float64(n)
	s.distances = pairCorrelation(u, v)
	return s
}

// pairCorrelation returns the correlation between the inner products of the
// pairs of rows of u and those of v, or 0 if it is not clear of chance.
func pairCorrelation(u, v *mat.Dense) float64 {
	var now, was []float64
	for i := range u.RawMatrix().Rows {
		for j := range i {
			now, was = append(now, linalg.Dot(u.RawRowView(i), u.RawRowView(j))), append(was, linalg.Dot(v.RawRowView(i), v.RawRowView(j)))
		}
	}
	if r := stat.Correlation(now, was, nil); r*math.Sqrt(float64(len(now))) > clearOfChance {
		return r
	}
	return 0
}

// related reports whether the rows still follow their earlier vectors.
func (s shape) related() bool { return s.slope > followingSlope || s.turn < lostDirection }

// cause returns what the shape points to, with the evidence, or RowsChanged.
func (s shape) cause() (Cause, string) {
	// Slope/√spread is the correlation of u and v. A pull towards one vector scales
	// the rows' differences down and keeps them; a rotation also moves their mean, but loses them.
	drawn := s.common > mostOfMove && s.slope < shrunkSlope && s.slope > followingSlope*math.Sqrt(s.spread)
	switch {
	case s.rows < fewestShaped:
	case drawn || s.spread < collapsedSpread:
		return Crowded, sprintf("the vectors were drawn towards one point, and keep %.0f%% of their differences", 100*max(0, s.slope))
	case s.related():
	case s.slope < oppositeSlope:
		return OtherSpace, "the vectors point the opposite way"
	case s.distances > 0:
		return OtherSpace, "the vectors are unrelated to their earlier ones, but lie towards each other as those did, as after a rotation or another model"
	case s.cone < leastCone:
		return Strays, "the vectors are unrelated to their earlier ones and to each other, as random ones are"
	case s.common > sharedMove:
		return OtherSpace, "the vectors are unrelated to their earlier ones, and lie together in another part of the space, as another model's or placeholders would"
	}
	return RowsChanged, ""
}

// Alien blames new rows that are as far from the earlier ones as random vectors. Those of a model lie in a cone of their own.
func (d *Diagnosis) Alien(rows []int) {
	rows = d.Open(rows)
	n, sum, squares := float64(len(rows)), make([]float64, sketch.Width), 0.0
	for _, i := range rows {
		for j := range sum {
			u := d.set.Sketches.At(i).Sketch.At(j)
			sum[j], squares = sum[j]+u, squares+u*u
		}
	}
	c := Finding{Cause: Strays, Rows: rows, What: "the row is new or edited, and its vector is as far from every other as a random one"}
	// The mean cosine of random pairs has a deviation of about 1/4n.
	if cone := (floats.Dot(sum, sum) - squares) / (n * (n - 1)); cone > leastCone+1/n {
		c.Cause, c.What = OtherSpace, "the rows are new or edited, and their vectors are like each other, but as far from the earlier rows as random ones"
	}
	d.Add(c)
}

// change describes a move that has no other name.
func (s shape) change() string {
	what := "the cosine with the earlier vector is about " + Cosine(s.turn)
	switch {
	case s.rows < fewestShaped:
	case s.common > mostOfMove:
		what += ", and most of the move is the same for all, as after centring or a new prompt"
	case s.slope < followingSlope:
		what += ", as for another text"
	}
	return what + "; no more telling cause fits"
}
