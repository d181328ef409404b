package agreement

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
)

const (
	// escapes is the share of a damaged stretch that is taken to fit all the same.
	escapes = 0.03
	// A stretch ends once its score is this far below its best: after some five rows that fit.
	dropOff = 15.0
	// With fits capped at the limit, a subject that the model never saw has about 0.9 of the other rows' mean.
	// A sound stretch is taken to have hardShare of it. Nothing is said unless that comes to leastHard.
	hardShare, leastHard = 0.5, 0.75
	// Texts or vectors whose mean cosine passes maxCohesion, once centred, are one template, model or modality.
	maxCohesion = 0.35
	// fewestPooled suspects show how alike a stretch's rows are.
	fewestPooled = 10
)

// A total sums the marks of some rows, with each fit capped at the limit.
type total struct{ rows, poor, fit float64 }

func (j *judge) total(rows []int, least kind) (t total) {
	for _, row := range rows {
		k := j.marks[row]
		if k.kind < least {
			continue
		}
		if t.rows, t.fit = t.rows+1, t.fit+min(k.fit(), j.limit); j.poor(k) {
			t.poor++
		}
	}
	return t
}

// stretches returns the parts of a sequence of rows in which suspects prevail, by a scan of the likelihood ratio.
func (j *judge) stretches(rows []int) (found [][]int) {
	usual := min(max(j.whole.poor/j.whole.rows, escapes), 0.5)
	gain, loss := math.Log((1-escapes)/usual), math.Log((1-usual)/escapes)
	var score, best float64
	var first, last int
	end := func() {
		if last > first {
			found = append(found, rows[first:last+1])
		}
		score, best, first, last = 0, 0, 0, 0
	}
	for at, row := range rows {
		switch k := j.marks[row]; {
		case j.poor(k):
			if score == 0 {
				first = at
			}
			if score += gain; score > best {
				best, last = score, at
			}
		case k.kind >= judged && score > 0:
			if score -= loss; score <= 0 || score < best-dropOff {
				end()
			}
		}
	}
	end()
	return found
}

// exchanged reports whether chains account for enough of a stretch to speak for the rest of it.
func (j *judge) exchanged(stretch []int) bool {
	linked, listed := 0.0, false
	for _, row := range stretch {
		if j.linked[row] {
			linked, listed = linked+1, listed || j.listed[row]
		}
	}
	return listed && linked >= 2 && 3*linked >= j.total(stretch, judged).poor
}

// atChance reports whether a stretch of ordinary rows fits no better than chance, where
// even a hard subject would do better. It is one of so many that could have been chosen.
func (j *judge) atChance(stretch []int, among int) bool {
	inside, plain := j.total(stretch, judged), j.total(stretch, ordinary)
	outside, count := j.whole.rows-inside.rows, plain.rows
	if outside < fewestRows || 2*count < float64(len(stretch)) {
		return false
	}
	hard := hardShare * (j.whole.fit - inside.fit) / outside
	// This is the log likelihood ratio of a mean of 0 to a mean of hard, for a normal fit.
	each, needed := hard*(hard/2-plain.fit/count), alarm+math.Log(float64(among))
	if hard < leastHard || count*each < needed {
		return false
	}
	var texts, vectors [][]float32
	for _, s := range j.suspects {
		if _, ok := slices.BinarySearch(stretch, s.row); ok {
			texts, vectors = append(texts, s.predicted), append(vectors, s.vector)
		}
	}
	if len(texts) < fewestPooled {
		return false
	}
	ofTexts, ofVectors := j.cohesion(texts), j.cohesion(vectors)
	// Rows that are alike on both sides err alike, and count for fewer.
	independent := count / (1 + (count-1)*ofTexts*ofVectors)
	return max(ofTexts, ofVectors) < maxCohesion && independent*each >= needed
}

// cohesion returns the mean cosine between some vectors, with the whitening undone, or 0 if it is less.
func (m *Model) cohesion(vectors [][]float32) float64 {
	n, sum, x := float64(len(vectors)), make([]float64, len(m.space.deviation)), make([]float64, len(m.space.deviation))
	for _, v := range vectors {
		for c, deviation := range m.space.deviation {
			x[c] = float64(v[c] * deviation)
		}
		if norm := floats.Norm(x, 2); norm > 0 {
			floats.AddScaled(sum, 1/norm, x)
		}
	}
	return max(0, (floats.Dot(sum, sum)-n)/(n*(n-1)))
}
