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
	// A sound stretch, however new its subject, is taken to have hardShare of the typical fit, or hardFit if that is less.
	hardShare, hardFit = 1.0 / 3, 2.0
	// Texts or vectors whose mean cosine passes maxCohesion, once centred, are one template, model or modality.
	maxCohesion = 0.35
	// fewestPooled suspects show how alike a stretch's rows are.
	fewestPooled = 10
)

// stretches returns the parts of a sequence of rows in which suspects prevail, by a scan of the likelihood ratio.
func (j *judge) stretches(rows []int) (found [][]int) {
	var suspects, read float64
	for _, k := range j.marks {
		if k.kind >= judged {
			read++
		}
		if j.poor(k) {
			suspects++
		}
	}
	usual := min(max(suspects/read, escapes), 0.5)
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
	var suspects, linked int
	for _, row := range stretch {
		if j.poor(j.marks[row]) {
			suspects++
		}
		if j.linked[row] {
			linked++
		}
	}
	return linked >= 2 && 3*linked >= suspects
}

// atChance reports whether a stretch of ordinary rows fits no better than chance, where
// even a hard subject would do better. It is one of so many that could have been chosen.
func (j *judge) atChance(stretch []int, among int) bool {
	var count, sum float64
	for _, row := range stretch {
		if k := j.marks[row]; k.kind == ordinary {
			count, sum = count+1, sum+min(k.fit(), j.limit)
		}
	}
	hard := min(hardShare*j.typical, hardFit)
	// This is the log likelihood ratio of a mean of 0 to a mean of hard, for a normal fit.
	each, needed := hard*(hard/2-sum/count), alarm+math.Log(float64(among))
	if 2*count < float64(len(stretch)) || count*each < needed {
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
