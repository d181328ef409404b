package audit

import (
	"context"
	"math/rand/v2"
	"slices"

	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/codec"
	"example.com/embedverify/internal/retrieval/index/engine"
	"example.com/embedverify/internal/stats/seed"
)

const (
	// Fresh lists are trained on rowsPerList rows each, which is between FAISS's least and its most, and on
	// no more than trainingValues. Fewer lists than the index's do worse for the rows that they scan, and so excuse it.
	rowsPerList, maxLists, trainingValues = 64, 256, 16 << 20
	// untrainedOdds is the factor by which fresh lists must raise the odds of finding a neighbour.
	// Lists that FAISS trained on the corpus are within a tenth of them, or better.
	untrainedOdds = 2
)

// retrain asks whether lists that were trained on the corpus would do far better than the index's, which hold
// the given share of the true neighbours, for the same number of rows scanned. It uses the first n queries.
func (a *Audit) retrain(ctx context.Context, d *Diagnosis, n int, held float64) error {
	t, rng := a.Truth, seed.Rand(a.Seed, "fresh lists")
	lists := min(a.info.Lists, maxLists)
	sample := rng.Perm(t.Corpus.Records)[:min(t.Corpus.Records, lists*rowsPerList, trainingValues/t.Corpus.Dims)]
	nearest := a.nearest(0, n, t.K)
	if err := a.fetch(ctx, slices.Concat(sample, nearest)); err != nil {
		return err
	}
	// By the inner product and the cosine, FAISS and pgvector cluster directions.
	quantizer := &engine.Engine{Dot: a.info.Metric != string(codec.L2)}
	var points [][]float32
	var members []engine.Query
	for i, row := range slices.Concat(sample, nearest) {
		x := a.vectors[row]
		if x == nil && i < len(sample) {
			continue
		} else if x == nil {
			return nil // the rows have changed
		}
		if quantizer.Dot || a.stored != nil && a.stored.scaling == toUnit {
			x = engine.Unit(x)
		}
		if members = append(members, engine.Query{Vector: x, Without: -1}); i < len(sample) {
			points = append(points, x)
		}
	}
	if lists = min(lists, len(points)) &^ 1; lists == 0 {
		return nil
	}
	var err error
	if quantizer.Codes, err = train(ctx, f32.FromRows(points), lists, quantizer.Dot, rng); err != nil {
		return err
	}
	if d.Retrained, err = a.probe(ctx, quantizer, members, len(points), d.Scanned); err != nil {
		return err
	}
	if lost := &d.Lost; d.Retrained*(1-held) > untrainedOdds*held*(1-d.Retrained) {
		lost.Untrained = lost.Narrow * (d.Retrained - held) / (1 - held)
		lost.Narrow -= lost.Untrained
	}
	return nil
}

// train returns centroids for some points, which it centres, since k-means ranks by float32 products.
func train(ctx context.Context, points f32.Matrix, lists int, unit bool, rng *rand.Rand) (engine.Codes, error) {
	mean := points.Mean()
	for i := range points.Rows {
		f32.Subtract(points.Row(i), points.Row(i), mean)
	}
	centroids, err := codec.KMeans(ctx, points, lists, rng)
	if err != nil {
		return engine.Codes{}, err
	}
	var values []float32
	for list := range lists {
		c := slices.Clone(mean)
		for j, x := range centroids.At(list) {
			c[j] += x
		}
		if unit {
			c = engine.Unit(c)
		}
		values = append(values, c...)
	}
	return engine.Floats(values, points.Cols), nil
}

// probe returns the share of the true neighbours that lie in the lists nearest to their queries, when those hold
// a given share of the rows. The members are a sample of so many rows, and then the k neighbours of each query.
func (a *Audit) probe(ctx context.Context, quantizer *engine.Engine, members []engine.Query, sampled int, share float64) (float64, error) {
	listOf, err := quantizer.Search(ctx, members, 1, 0)
	if err != nil {
		return 0, err
	}
	k, sizes := a.Truth.K, make([]float64, quantizer.Slots)
	for _, list := range listOf[:sampled] {
		sizes[list[0]]++
	}
	var queries []engine.Query
	for _, q := range a.request(0, (len(members)-sampled)/k, 0).Queries {
		queries = append(queries, engine.Query{Vector: q, Without: -1})
	}
	orders, err := quantizer.Search(ctx, queries, len(sizes), 0)
	if err != nil {
		return 0, err
	}
	var scanned, found float64
	for probe := range sizes {
		var rows, neighbours float64
		for q, order := range orders {
			rows += sizes[order[probe]] / float64(sampled*len(orders))
			for _, list := range listOf[sampled+q*k:][:k] {
				if list[0] == order[probe] {
					neighbours += 1 / float64(k*len(orders))
				}
			}
		}
		if scanned+rows > share {
			return found + neighbours*(share-scanned)/rows, nil
		}
		scanned, found = scanned+rows, found+neighbours
	}
	return 1, nil
}
