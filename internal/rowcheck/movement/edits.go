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
	if !c.ByText() || len(rows) == 0 {
		return nil, nil
	}
	sought, earlier := map[sketch.Text]bool{}, map[sketch.Text][]int{}
	for _, i := range rows {
		sought[c.Now.At(i).Text] = true
	}
	for _, j := range withTexts(c.Was, sought) {
		if text := c.Was.At(j).Text; len(earlier[text]) < fewRows {
			earlier[text] = append(earlier[text], j)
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

// Boilerplate may be in a great many rows, and fewRows of them show its vector.
const fewRows = 8

var withTexts = sketch.List("rows with some texts", func(p *sketch.Part, sought map[sketch.Text]bool) (rows []int) {
	found := map[sketch.Text]int{}
	for j, e := range p.Entries {
		if e.Text != 0 && e.FiniteNonZero() && sought[e.Text] && found[e.Text] < fewRows {
			rows, found[e.Text] = append(rows, p.Send(j)), found[e.Text]+1
		}
	}
	return rows
})

// textsFixVectors reports whether earlier rows with one text have one vector, all but a few.
func (c *Comparison) textsFixVectors() bool {
	const sampled, exceptions = 50_000, 0.1
	some := vectorsOfTexts{c.Rule, map[sketch.Text]sketch.Entry{}}
	for _, j := range c.Was.Sample(sampled, c.Was.FiniteNonZero) {
		some.Of[c.Was.At(j).Text] = *c.Was.At(j)
	}
	var repeats, differ int
	for count := range repeatsOfTexts(c.Was, some) {
		repeats, differ = repeats+count[0], differ+count[1]
	}
	return float64(differ) <= exceptions*float64(repeats)
}

type vectorsOfTexts struct {
	Rule Rule
	Of   map[sketch.Text]sketch.Entry
}

// repeatsOfTexts counts the other rows that have one of some texts, and those of them that have another vector.
var repeatsOfTexts = sketch.Pass("repeats of texts", func(p *sketch.Part, some vectorsOfTexts) (count [2]int) {
	for _, e := range p.Entries {
		if one, ok := some.Of[e.Text]; ok && one.Key != e.Key && e.Text != 0 && e.FiniteNonZero() {
			scaled := *e
			scaled.Norm *= some.Rule.Scale
			if count[0]++; some.Rule.HasMoved(&scaled, &one) {
				count[1]++
			}
		}
	}
	return count
})
