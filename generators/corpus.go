package generators

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/dataset/summary"
	"example.com/embedverify/internal/stats"
)

// A corpus is a set that is being changed.
type corpus struct {
	rng          *rand.Rand
	before, rows []item
	damaged      []string
	// spared says that a fault found nothing to damage.
	spared bool
}

type item struct {
	id, label, group, text string
	values                 []float64
}

func corpusOf(rng *rand.Rand, s *Set) (*corpus, error) {
	if err := (summary.Table{X: s.X, Labels: s.Labels, IDs: s.IDs, Groups: s.Groups}).Check(); err != nil {
		return nil, err
	}
	n, p := s.X.Dims()
	if n < 2 || p < 2 {
		return nil, fmt.Errorf("a set of %d × %d is too small to change", n, p)
	}
	if s.Texts != nil && len(s.Texts) != n {
		return nil, fmt.Errorf("the set has %d rows, but %d texts", n, len(s.Texts))
	}
	tag := func(list []string, i int, otherwise string) string {
		if list == nil {
			return otherwise
		}
		return list[i]
	}
	c := &corpus{rng: rng}
	for i := range n {
		row := item{tag(s.IDs, i, fmt.Sprint(i)), tag(s.Labels, i, ""), tag(s.Groups, i, ""), tag(s.Texts, i, ""), mat.Row(nil, i, s.X)}
		c.before = append(c.before, row)
		row.values = slices.Clone(row.values)
		c.rows = append(c.rows, row)
	}
	return c, nil
}

// setOf returns the set of some items, with labels, groups and texts if like has them.
func setOf(like *Set, items []item) *Set {
	x := mat.NewDense(len(items), len(items[0].values), nil)
	s := &Set{Name: like.Name, X: x}
	for i, row := range items {
		x.SetRow(i, row.values)
		if s.IDs = append(s.IDs, row.id); like.Labels != nil {
			s.Labels = append(s.Labels, row.label)
		}
		if like.Groups != nil {
			s.Groups = append(s.Groups, row.group)
		}
		if like.Texts != nil {
			s.Texts = append(s.Texts, row.text)
		}
	}
	return s
}

func (c *corpus) dims() int { return len(c.rows[0].values) }

// count returns a share of a whole number, rounded.
func count(share float64, of int) int { return int(math.Round(share * float64(of))) }

// some returns a random share of the rows, rising.
func (c *corpus) some(share float64) []int {
	return slices.Sorted(slices.Values(c.rng.Perm(len(c.rows))[:count(share, len(c.rows))]))
}

// damage changes some rows in place, and records those that are then different.
func (c *corpus) damage(rows []int, change func(values []float64)) {
	for _, i := range rows {
		was := slices.Clone(c.rows[i].values)
		if change(c.rows[i].values); !slices.Equal(c.rows[i].values, was) {
			c.damaged = append(c.damaged, c.rows[i].id)
		}
	}
}

// among lets a change befall some rows as if they were the whole corpus. It must not add or remove any.
func (c *corpus) among(rows []int, change func(*corpus, float64) error, size float64) error {
	part := &corpus{rng: c.rng}
	for _, i := range rows {
		part.rows = append(part.rows, c.rows[i])
	}
	err := change(part, size)
	for k, i := range rows {
		c.rows[i] = part.rows[k]
	}
	c.damaged = append(c.damaged, part.damaged...)
	return err
}

// each changes every row in place.
func (c *corpus) each(change func(values []float64)) {
	for _, row := range c.rows {
		change(row.values)
	}
}

// round replaces every value.
func (c *corpus) round(to func(float64) float64) {
	c.each(func(values []float64) {
		for j, v := range values {
			values[j] = to(v)
		}
	})
}

// largest returns the absolute value that a share of all the values do not pass.
func (c *corpus) largest(share float64) float64 {
	var sizes []float64
	for _, row := range c.rows {
		for _, v := range row.values {
			sizes = append(sizes, math.Abs(v))
		}
	}
	if share == 1 {
		return slices.Max(sizes)
	}
	return stats.Quantile(sizes, share)
}

// random returns a random direction.
func (c *corpus) random() []float64 {
	g := make([]float64, c.dims())
	for j := range g {
		g[j] = c.rng.NormFloat64()
	}
	floats.Scale(1/floats.Norm(g, 2), g)
	return g
}

// turn turns a row in a random direction, to the given cosine with what it was.
func (c *corpus) turn(values []float64, cosine float64) {
	length, g := floats.Norm(values, 2), c.random()
	if length == 0 {
		return
	}
	floats.AddScaled(g, -floats.Dot(g, values)/(length*length), values)
	floats.Scale(cosine, values)
	floats.AddScaled(values, math.Sqrt(1-cosine*cosine)*length/floats.Norm(g, 2), g)
}

// keepingLength changes a row, and then gives it back its length.
func keepingLength(values []float64, change func()) {
	before := floats.Norm(values, 2)
	change()
	if after := floats.Norm(values, 2); after > 0 {
		floats.Scale(before/after, values)
	}
}
