package outlier

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/stats"
)

const (
	// The largest cosine that chance gives is under chanceCosine/√p.
	chanceCosine = 5
	// The limits also stay under these shares of what is usual, so that rows which are all like random ones are not all outliers.
	nearestShare, energyShare = 0.7, 0.2
	// What is usual is the upper quartile, which stays so until three rows in four are outliers.
	usualQuantile = 0.75
	// The fringe reaches fringeWidth times the limit on the largest cosine.
	fringeWidth = 1.5
	// Nearly every sound row is close enough to one of firstRows, which spares it the rest.
	firstRows = 48
)

// A Cloud is a sample of a set's directions, against which a row can be told from a random vector.
//
// A random direction in p dimensions has cosines of deviation 1/√p with any rows:
// the largest of thousands is about 4/√p, and their mean square 1/p. Embeddings
// lie in a cone, so theirs are larger. An outlier is no closer to the rows than chance, by both metrics.
type Cloud struct {
	// Outliers lists the rows of the sample that are outliers.
	Outliers []int
	// Fringe counts the others that are within one and a half times the limit on the
	// largest cosine. If there are many, the outliers are only the end of a tail.
	Fringe int

	rows []direction
	// An outlier's largest cosine is under nearest, and its mean squared cosine under energy.
	nearest, energy float64
}

// NewCloud returns the cloud of some dense rows, which are finite and not zero. It keeps them, and makes no copy.
func NewCloud(rows [][]float64) *Cloud {
	n, p := len(rows), len(rows[0])
	c := &Cloud{rows: directionsOf(rows)}
	cosines := cosinesWithin(c.rows)
	nearest, energy := make([]float64, n), make([]float64, n)
	for i := range n {
		nearest[i], energy[i] = closeness(cosines.RawRowView(i))
	}
	c.nearest = min(chanceCosine/math.Sqrt(float64(p)), nearestShare*stats.Quantile(slices.Clone(nearest), usualQuantile))
	c.energy = energyShare * stats.Quantile(slices.Clone(energy), usualQuantile)
	for i := range n {
		if c.isOutlier(nearest[i], energy[i]) {
			c.Outliers = append(c.Outliers, i)
		} else if nearest[i] < fringeWidth*c.nearest {
			c.Fringe++
		}
	}
	return c
}

func (c *Cloud) isOutlier(nearest, energy float64) bool {
	return nearest < c.nearest && energy < c.energy
}

// closeness passes over the row itself and its copies up to rounding. If many rows
// were one vector, they would set what is usual, and all the others would seem outliers.
func closeness(cosines []float64) (nearest, energy float64) {
	const same = 0.9999
	for _, c := range cosines {
		if c < same {
			nearest, energy = max(nearest, c), energy+c*c
		}
	}
	return nearest, energy / float64(len(cosines))
}

// Among lists the outliers among some rows.
func (c *Cloud) Among(x mat.Matrix) (outliers []int) {
	all := directionsOf(rowsOf(x))
	first := cosinesBetween(all, c.rows[:min(len(c.rows), firstRows)])
	var suspects []direction
	var numbers []int
	for i, d := range all {
		if nearest, _ := closeness(first.RawRowView(i)); nearest < c.nearest {
			suspects, numbers = append(suspects, d), append(numbers, i)
		}
	}
	if len(suspects) == 0 {
		return nil
	}
	cosines := cosinesBetween(suspects, c.rows)
	for k, i := range numbers {
		if c.isOutlier(closeness(cosines.RawRowView(k))) {
			outliers = append(outliers, i)
		}
	}
	return outliers
}

// Power returns the share of random vectors that would be found to be outliers.
func (c *Cloud) Power(rng *rand.Rand) float64 {
	const trials = 100
	random := mat.NewDense(trials, len(c.rows[0].Row), nil)
	random.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, random)
	return float64(len(c.Among(random))) / trials
}
