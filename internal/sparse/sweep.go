package sparse

import (
	"context"
	"math"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/parallel"
)

// A problem is a solver that looks at all the columns only through queries, so
// that one matrix product can answer those of many solvers.
type problem interface {
	query() query
	// advance takes the answer to the query, and works until it needs another.
	advance([]candidate) (done bool)
}

// A query asks for the count columns most correlated with y, of those whose
// correlation is above floor.
type query struct {
	y           []float64
	count       int
	floor       float64
	nonNegative bool
}

const (
	// batchSize problems share each pass over A, which is then bound by
	// arithmetic and not by memory. It is whole tiles for every matrix kernel.
	batchSize = 48
	// batchEntries bounds the factors that a batch holds, to 256 MB.
	batchEntries = 1 << 25
	// stripe is how many columns are correlated at a time, to stay in the cache.
	stripe = 528
)

// sweep runs n problems to their ends. The batches do not depend on the number
// of processors, so neither do the answers.
func sweep(ctx context.Context, columns *mat.Dense, n int, progress func(), start func(i int) problem) error {
	v, d := columns.Dims()
	var stripes []*linalg.Packed
	for from := 0; from < v; from += stripe {
		stripes = append(stripes, linalg.Pack(columns.Slice(from, min(v, from+stripe), 0, d).T()))
	}
	size := max(12, min(batchSize, batchEntries/(2*d*d)))
	batches := (n + size - 1) / size
	batches += batches % 2 * min(1, batches/2) // an even number shares out better
	return parallel.For(ctx, batches, func(_, batch int) error {
		var live []problem
		for i := batch; i < n; i += batches {
			live = append(live, start(i))
		}
		s := sweeper{
			stripes: stripes, v: v, ys: mat.NewDense(len(live), d, nil), products: mat.NewDense(len(live), min(v, stripe), nil),
			queries: make([]query, len(live)), found: make([][]candidate, len(live)),
		}
		for len(live) > 0 {
			next := live[:0]
			for i, answer := range s.answer(live) {
				if err := ctx.Err(); err != nil {
					return err
				}
				if !live[i].advance(answer) {
					next = append(next, live[i])
				} else if progress != nil {
					progress()
				}
			}
			live = next
		}
		return nil
	})
}

// A sweeper answers the queries of one batch.
type sweeper struct {
	stripes      []*linalg.Packed
	v            int // columns in all
	ys, products *mat.Dense
	queries      []query
	found        [][]candidate
}

func (s *sweeper) answer(live []problem) [][]candidate {
	n := len(live)
	for i, p := range live {
		s.queries[i], s.found[i] = p.query(), s.found[i][:0]
		s.ys.SetRow(i, s.queries[i].y)
	}
	ys := s.ys.Slice(0, n, 0, len(s.queries[0].y)).(*mat.Dense)
	for k, part := range s.stripes {
		from := k * stripe
		products := s.products.Slice(0, n, 0, min(stripe, s.v-from)).(*mat.Dense)
		part.Mul(products, ys)
		for i := range n {
			s.found[i] = s.queries[i].collect(s.found[i], from, products.RawRowView(i))
		}
	}
	for i := range n {
		s.found[i] = best(s.found[i], s.queries[i].count)
	}
	return s.found[:n]
}

// collect adds the columns whose products pass the floor, and raises the floor
// whenever it has more than enough.
func (q *query) collect(found []candidate, from int, products []float64) []candidate {
	floor := q.floor
	for j, c := range products {
		if math.Abs(c) <= floor || q.nonNegative && c < 0 {
			continue
		}
		if found = append(found, newCandidate(from+j, c, q.nonNegative)); len(found) >= 3*q.count {
			found = best(found, q.count)
			floor = found[q.count-1].score
		}
	}
	q.floor = floor
	return found
}
