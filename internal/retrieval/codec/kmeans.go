package codec

import (
	"context"
	"math/rand/v2"
	"slices"

	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/parallel"
)

// kMeansRounds is FAISS's default. More rounds would make a better codec than an engine builds.
const kMeansRounds = 25

// KMeans is Lloyd's algorithm from k random points. K is even, and there are at least k points, which should
// be centred. The result does not depend on the number of processors.
func KMeans(ctx context.Context, points f32.Matrix, k int, rng *rand.Rand) (f32.Centroids, error) {
	c, panels := f32.NewCentroids(k, points.Cols), f32.Pack(points)
	for i, point := range rng.Perm(points.Rows)[:k] {
		c.Set(i, points.Row(point))
	}
	assigned := make([][f32.Lanes]int32, len(panels))
	sums, sizes, mean := make([]float64, k*c.Dims), make([]int, k), make([]float32, c.Dims)
	for round := range kMeansRounds {
		before := slices.Clone(assigned)
		err := parallel.For(ctx, len(panels), func(_, i int) error {
			panels[i].Nearest(&assigned[i], c)
			return nil
		})
		if err != nil || round > 0 && slices.Equal(assigned, before) {
			return c, err
		}
		clear(sums)
		clear(sizes)
		for i := range points.Rows {
			cluster := int(assigned[i/f32.Lanes][i%f32.Lanes])
			sum := sums[cluster*c.Dims:][:c.Dims]
			for d, x := range points.Row(i) {
				sum[d] += float64(x)
			}
			sizes[cluster]++
		}
		for cluster, size := range sizes {
			if size == 0 {
				// A random point lies in a cluster by its size, so this splits a large one, as FAISS does.
				c.Set(cluster, points.Row(rng.IntN(points.Rows)))
				continue
			}
			f32.Narrow(mean, sums[cluster*c.Dims:][:c.Dims], 1/float64(size))
			c.Set(cluster, mean)
		}
	}
	return c, nil
}
