package agreement

import (
	"cmp"
	"context"
	"math"
	"slices"

	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/parallel"
)

// Evidence is the logarithm of an e-value: a statistic whose mean is at most 1 on a sound corpus.
const (
	// alarm is the evidence that a sound corpus reaches at most 1 time in 100,000: log(100,000).
	alarm = 11.5
	// listing is what a chain needs to be listed, once there is an alarm: log(100).
	listing = 4.6
	// tilt is the t of exp(t·fit). It is best for a match whose fit is t, the weakest that is of use.
	tilt = 3.0
	// poolWeight is what the weights of all the suspects add up to, and those of the new ones again.
	// Under a half, the sum over chains of every length stays bounded.
	poolWeight = 0.4
	// A prediction is made of the vectors of the model's rows, and so fits a few of them far better than it would a stranger's.
	ingredients = 8
)

// A link says that the text of one suspect fits the vector of another.
type link struct {
	text, vector int
	// lone is the evidence if no other link joins this one. It counts the ingredients as chance,
	// since one caption may serve several images, and another row may hold one of those.
	evidence, lone float64
}

// A chain is suspects of which each one's text fits the next one's vector. If it is closed, the last one's fits the first's.
type chain struct {
	members  []int
	closed   bool
	evidence float64
}

// costs returns what it costs to name each suspect, of which the worst is first. The weight of the r-th
// falls as 1/r, so the more rows fit as poorly as one does, the more evidence it takes to accuse it.
func costs(suspects []suspect) []float64 {
	weights := make([]float64, len(suspects))
	for _, onlyNew := range []bool{false, true} {
		var members []int
		for i, s := range suspects {
			if s.isNew || !onlyNew {
				members = append(members, i)
			}
		}
		harmonic := 1 + math.Log(float64(len(members)))
		for r, i := range members {
			weights[i] += poolWeight / (float64(r+1) * harmonic)
		}
	}
	for i, w := range weights {
		weights[i] = -math.Log(w)
	}
	return weights
}

// links returns, for the given suspects, the other suspect's vector that each text fits best.
// The evidence is exp(tilt·fit) over its mean by chance, for which the largest of three stands: the mean over
// the other suspects, that over the model's own rows but for the ingredients, and that of a normal fit.
func (m *Model) links(ctx context.Context, suspects []suspect, texts []int) ([]link, error) {
	vectors := make([][]float32, len(suspects))
	for i, s := range suspects {
		vectors[i] = s.vector
	}
	k, pooled := len(vectors[0]), f32.Pack(f32.FromRows(vectors))
	scale, links := tilt*math.Sqrt(float64(k)), make([]link, len(texts))
	sum := func(cosines []float32) (total float64) {
		for _, c := range cosines {
			if c > 0 { // the rest add under 1% of a normal fit's mean
				total += math.Exp(scale * float64(c))
			}
		}
		return total
	}
	groups := slices.Collect(slices.Chunk(texts, blockRows))
	return links, parallel.For(ctx, len(groups), func(_, g int) error {
		n := len(groups[g])
		u, toPool, toReference := f32.New(n, k), f32.New(n, len(suspects)), f32.New(n, m.trained)
		for a, i := range groups[g] {
			copy(u.Row(a), suspects[i].predicted)
		}
		f32.Project(toPool, u, pooled)
		f32.Project(toReference, u, m.reference)
		for a, i := range groups[g] {
			cosines := toPool.Row(a)
			j := slices.Index(cosines, slices.Max(cosines))
			best := scale * float64(cosines[j])
			others := (sum(cosines[:j]) + sum(cosines[j+1:])) / float64(max(1, len(cosines)-1))
			reference := toReference.Row(a)
			whole := sum(reference) / float64(m.trained)
			for range ingredients {
				reference[slices.Index(reference, slices.Max(reference))] = 0
			}
			chance := max(others, sum(reference)/float64(m.trained), math.Exp(tilt*tilt/2))
			links[g*blockRows+a] = link{i, j, best - math.Log(chance), best - math.Log(max(chance, whole))}
		}
		return nil
	})
}

// chains joins the links that pay for themselves, and returns the chains with the strongest first.
// A chain's evidence is that of its links, less the cost of its members.
func (m *Model) chains(ctx context.Context, suspects []suspect, texts []int) ([]chain, error) {
	if len(texts) == 0 {
		return nil, nil
	}
	links, err := m.links(ctx, suspects, texts)
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(links, func(a, b link) int { return cmp.Compare(b.evidence, a.evidence) })
	cost, next, taken := costs(suspects), map[int]link{}, map[int]bool{}
	for _, l := range links {
		if l.text != l.vector && !taken[l.vector] && l.evidence > cost[l.vector] {
			next[l.text], taken[l.vector] = l, true
		}
	}
	var chains []chain
	for _, closed := range []bool{false, true} { // what is left after the open chains is cycles
		for _, first := range texts {
			if _, ok := next[first]; !ok || taken[first] != closed {
				continue
			}
			c, head := chain{members: []int{first}, closed: closed, evidence: -cost[first]}, next[first]
			for l, ok := next[first]; ok; l, ok = next[l.vector] {
				delete(next, l.text)
				if c.evidence += l.evidence; l.vector != first {
					c.members, c.evidence = append(c.members, l.vector), c.evidence-cost[l.vector]
				}
			}
			if len(c.members) == 2 && !closed { // one link may be a translation or a paraphrase, however strong
				c.evidence = min(c.evidence-head.evidence+head.lone, alarm/2)
			}
			chains = append(chains, c)
		}
	}
	slices.SortStableFunc(chains, func(a, b chain) int { return cmp.Compare(b.evidence, a.evidence) })
	return chains, nil
}

// proven returns the strongest chains if together they raise the alarm, and otherwise none. A set of c chains
// gains log c!, since the costs have paid for every order in which they could be named.
func proven(chains []chain) []chain {
	total, best, count := 0.0, alarm, 0
	for i, c := range chains {
		if total += c.evidence + math.Log(float64(i+1)); total > best {
			best, count = total, i+1
		}
	}
	return chains[:count]
}
