package theorems

import (
	"context"
	"math"
	"math/rand/v2"

	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/codec"
)

// coded returns some rows and queries as "verify compress" sees them under a codec,
// by inner product. The codec learns its ranges from the rows, and is centred on 0.
func coded(ctx context.Context, name string, rows, queries f32.Matrix, rng *rand.Rand) (z, q *codec.View, err error) {
	c, err := codec.Parse(name)
	if err != nil {
		return nil, nil, err
	}
	plan, err := codec.NewPlan([]codec.Codec{c}, rows.Cols, codec.Dot, rng.Uint64())
	if err != nil {
		return nil, nil, err
	}
	if err := plan.Fit(ctx, f32.New(1, rows.Cols)); err != nil {
		return nil, nil, err
	}
	views, ranges := plan.NewViews(rows.Rows), codec.Ranges{}
	views[0].Rows = rows
	plan.Observe(ranges, plan.Unranged(), views)
	plan.SetRanges(ranges)
	plan.Encode(views)
	return &views[plan.Ends[0]], &plan.Queries(queries)[plan.Ends[0]], nil
}

// An angleCase is pairs of unit vectors in p dimensions, at one angle.
type angleCase struct {
	p       int
	degrees float64
}

func (c angleCase) angle() float64 { return c.degrees * math.Pi / 180 }

// partners is how many queries a row is paired with, which spreads the cost of a rotation.
const partners = 8

// pairs returns the axes as rows. Query i is turned from axis i mod p towards another.
// Nothing is further from a random orientation, so all the randomness is the codec's.
func (c angleCase) pairs() (rows, queries f32.Matrix) {
	rows, queries = f32.New(c.p, c.p), f32.New(partners*c.p, c.p)
	sin, cos := math.Sincos(c.angle())
	for i := range queries.Rows {
		own, other := i%c.p, (i+1+i/c.p)%c.p
		rows.Row(own)[own], queries.Row(i)[own], queries.Row(i)[other] = 1, float32(cos), float32(sin)
	}
	return rows, queries
}

// scores returns a codec's score of each pair, under each of some rotations.
func (c angleCase) scores(ctx context.Context, name string, rotations int, rng *rand.Rand) ([]float64, error) {
	rows, queries := c.pairs()
	var scores []float64
	for range rotations {
		z, q, err := coded(ctx, name, rows, queries, rng)
		if err != nil {
			return nil, err
		}
		for i := range queries.Rows {
			scores = append(scores, q.Score(i, z, i%c.p))
		}
	}
	return scores, nil
}
