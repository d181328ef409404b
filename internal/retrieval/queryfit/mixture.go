package queryfit

import (
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/stat/distuv"

	"example.com/embedverify/internal/stats"
	"example.com/embedverify/internal/stats/seed"
)

const (
	// lawRows give the rows' law well enough, and wide rows are held to lawValues in all, down to fewestLawRows.
	lawRows, lawValues, fewestLawRows = 2000, 1 << 23, 256
	// A vector is suspect if its evidence is under ofLevel of the sound ones', within these bounds. About 85% of
	// random directions are under the lower, and 97% under the upper, which a caption among images still clears.
	ofLevel, lowestLine, highestLine = 0.25, 1.5, 2.5
	// Sound vectors' evidence trails off as a normal law of tailSpread does, or faster. It is slowest, on public sets, for rare words.
	tailSpread = 3.0
	// How many of them trail under the line is judged by how many are under it or within margin of it, as all foreign ones are.
	margin = 2
	// oddShare of sound vectors may be suspect at any level, as a text of unknown words is.
	oddShare = 0.02
	// Suspects show nothing unless a foreign vector is likelier than a sound one to be among them, by leastContrast.
	leastContrast = 0.3
	// A batch shows what its sound vectors do only if their level is clearLevel, and they are fewestSound of it.
	// Under that level, a corpus is whitened or has few dimensions, and a vector on another subject looks like a foreign one.
	clearLevel, fewestSound = 3, 0.2
	// Rows on a new subject keep ofOwnLevel of the evidence that the corpus's own have, or more, and deviate from that by subjectSpread.
	ofOwnLevel, subjectSpread = 0.4, 1.8
	// risk is the chance that the count's lower bound is too high, as at one end of any 99% interval.
	risk = 0.005
)

// A Mixture says how many vectors of a batch are from another space than a corpus.
type Mixture struct {
	// Foreign counts them. Its upper end takes every poor vector for one, so it is high where sound vectors look like chance too.
	Foreign stats.Estimate
	// Poor counts the vectors that do about as well as a random direction, and Suspects lists those of them that nothing else clears.
	Poor     int
	Suspects []int
	// Likely also lists those that are nearer to that than to a sound vector. If some are foreign, it has nearly all of them.
	Likely []int
}

// A Batch holds from [MinQueries] to [MaxQueries] distinct vectors of unit norm.
type Batch struct {
	Vectors [][]float32
	// LikeRows says that they are the same kind of thing as the corpus's rows, which then show how well sound ones do.
	// Queries are not, so only their better part can show that.
	LikeRows bool
	// Harmless is a count that need not be looked into.
	Harmless float64
}

// Unmix counts the foreign vectors in a batch. The rows are as for [Measure].
func Unmix(rows [][]float32, b Batch, from uint64) (m Mixture, err error) {
	inside, outside := inCone(rows[:min(len(rows), lawRows)], b.Vectors), 0.0
	for _, in := range inside {
		if !in {
			outside++
		}
	}
	if outside <= b.Harmless {
		return Mixture{Foreign: stats.Estimate{High: outside}}, nil
	}
	var held [][]float32
	if b.LikeRows {
		count := min(MaxQueries/4, len(rows)/4)
		held, rows = rows[:count], rows[count:]
	}
	rows = rows[:min(len(rows), lawRows, max(fewestLawRows, lawValues/len(rows[0])))]
	s, err := newSpace(rows, seed.Rand(from, "random directions"))
	if err != nil {
		return m, err
	}
	e, err := s.weigh(b.Vectors)
	if err != nil {
		return m, err
	}
	level, expected := s.soundLevel(e), 0.0
	if b.LikeRows {
		own, err := s.weigh(held)
		if err != nil {
			return m, err
		}
		expected = ofOwnLevel * stats.Median(own.general)
	}
	line := min(max(ofLevel*max(level, expected), lowestLine), highestLine)
	for i, in := range inside {
		if in {
			e.best[i] = math.Inf(1)
		}
	}
	poor := under(e.best, line)
	if err := e.clearNoise(b.Vectors, poor); err != nil {
		return m, err
	}
	m.Poor, m.Suspects = len(poor), under(e.best, line)
	m.Likely = under(e.best, max(line, min(level/2, line+margin)))
	sound, foreign := distuv.Normal{Mu: expected, Sigma: subjectSpread}.CDF(line), s.chanceUnder(line)
	if level >= clearLevel {
		sound = min(sound, trailing(e.best, line, foreign))
	}
	m.Foreign = unmixed(len(m.Suspects), len(b.Vectors), sound, foreign)
	m.Foreign.High = min(float64(m.Poor)/foreign, float64(len(b.Vectors)))
	return m, nil
}

// clearNoise raises the evidence of the suspects that the batch's shared axes speak for, if the suspects have no shape of their own,
// as a class that is a mean and noise has none. Another model's rows have, and may well point along those axes, if the rows' mean was taken from them.
func (e evidence) clearNoise(batch [][]float32, suspects []int) error {
	var low [][]float32
	for _, i := range suspects {
		low = append(low, batch[i])
	}
	noise, err := shapeless(low)
	for _, i := range suspects {
		if noise && e.given[i] > beyondChance {
			e.best[i] = e.given[i]
		}
	}
	return err
}

// trailing returns the chance that a sound vector is under the line, given that a foreign one is by some chance.
// It takes the least share of foreign vectors that leaves the others with no more under the line than their tail explains.
func trailing(evidence []float64, line, foreign float64) float64 {
	n := float64(len(evidence))
	suspect, near := float64(len(under(evidence, line))), float64(len(under(evidence, line+margin)))
	for count := 0.0; count < near; count++ {
		sound := distuv.UnitNormal.CDF(distuv.UnitNormal.Quantile((near-count)/(n-count)) - margin/tailSpread)
		if count*foreign+(n-count)*sound >= suspect {
			return sound
		}
	}
	return 0
}

func under(values []float64, line float64) (list []int) {
	for i, v := range values {
		if v < line {
			list = append(list, i)
		}
	}
	return list
}

// soundLevel returns the median evidence of the vectors that are left once as many are set aside as could be foreign.
func (s *space) soundLevel(e evidence) float64 {
	foreign := float64(len(under(e.best, lowestLine))) / s.chanceUnder(lowestLine) / float64(len(e.best))
	return stats.Quantile(slices.Clone(e.general), 1-max(1-foreign, fewestSound)/2)
}

// unmixed estimates how many of n vectors are foreign, and bounds that from below, from the chances that a sound one and a foreign one are suspect.
func unmixed(suspects, n int, sound, foreign float64) (e stats.Estimate) {
	if foreign-sound < leastContrast {
		return e
	}
	e.Value = min(max((float64(suspects)-sound*float64(n))/(foreign-sound), 0), float64(suspects)/foreign, float64(n))
	// The lower bound is the least count that would give so many suspects often enough.
	least := sort.Search(n, func(count int) bool {
		tail := 0.0
		for k := range count + 1 {
			rest := distuv.Binomial{N: float64(n - count), P: max(sound, oddShare)}
			tail += distuv.Binomial{N: float64(count), P: min(foreign, 1-oddShare)}.Prob(float64(k)) * rest.Survival(float64(suspects-k-1))
		}
		return tail > risk
	})
	e.Low = min(float64(least), e.Value)
	return e
}
