package movement

import (
	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/stats"
)

// noiseTail is how many times the median row's squared move the noise of one row in a million reaches, as its sketch shows it.
const noiseTail = 7

// Stale lists the edited rows whose vectors are as they were. A slight edit of a long text may move its vector
// by less than a row is allowed to move, so a row is stale only within the noise of the rows that were not edited.
func (c *Comparison) Stale() (rows []int) {
	noise := 0.0
	if pairs := samplePairs(c.Matching); len(pairs) > 0 {
		noise = noiseTail * stats.MedianOf(pairs, func(p pair) float64 { return c.Gap(p.now, p.was) })
	}
	for _, i := range c.Batch {
		if !c.Edited(i) {
			continue
		}
		now, was := c.Now.At(i), c.Was.At(c.Earlier(i))
		if was.FiniteNonZero() && c.Gap(now, was) <= min(c.Allowed(now, was), max(noise, leastDistance*square(c.before(was)))) {
			rows = append(rows, i)
		}
	}
	return rows
}

// A Known row has a text, to the letter, that an earlier row had.
type Known struct {
	// Row is of Now, and Earlier of Was.
	Row, Earlier int
}

// KnownTexts returns those of some rows whose texts were embedded before: the ones that got the same vector again, and the others.
// It returns none if the earlier rows give one text several vectors, as chunks that are embedded with their context do.
func (c *Comparison) KnownTexts(rows []int) (same, other []Known) {
	if !c.ByText() {
		return nil, nil
	}
	earlier := map[sketch.Text][]int{}
	for _, i := range rows {
		earlier[c.Now.At(i).Text] = nil
	}
	// Boilerplate may be in a great many rows, and a few of them show its vector.
	const fewRows = 8
	for j := range c.Was.Len() {
		if e := c.Was.At(j); e.Text != 0 && e.FiniteNonZero() {
			if list, sought := earlier[e.Text]; sought && len(list) < fewRows {
				earlier[e.Text] = append(list, j)
			}
		}
	}
rows:
	for _, i := range rows {
		list := earlier[c.Now.At(i).Text]
		for _, j := range list {
			if !c.HasMoved(c.Now.At(i), c.Was.At(j)) {
				same = append(same, Known{i, j})
				continue rows
			}
		}
		if len(list) > 0 && c.Now.FiniteNonZero(i) {
			other = append(other, Known{i, list[0]})
		}
	}
	if len(other) > 0 && !c.textsFixVectors() {
		return nil, nil
	}
	return same, other
}

// textsFixVectors reports whether earlier rows with one text have one vector, all but a few.
func (c *Comparison) textsFixVectors() bool {
	const sampled, exceptions = 50_000, 0.1
	first := map[sketch.Text]int{}
	for _, j := range c.Was.Sample(sampled, c.Was.FiniteNonZero) {
		first[c.Was.At(j).Text] = j
	}
	var repeats, differ float64
	for j := range c.Was.Len() {
		if k, ok := first[c.Was.At(j).Text]; ok && k != j && c.Was.At(j).Text != 0 && c.Was.FiniteNonZero(j) {
			e := *c.Was.At(j)
			e.Norm *= c.Scale
			if repeats++; c.HasMoved(&e, c.Was.At(k)) {
				differ++
			}
		}
	}
	return differ <= exceptions*repeats
}
