package codec

import (
	"context"
	"fmt"
	"slices"

	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/parallel"
	"example.com/embedverify/internal/stats/seed"
)

// centroids is how many a byte can tell apart.
const centroids = 256

// CentroidRows returns how many rows the plan's centroids want to be trained on, or 0. FAISS takes 256 for
// each, and with an eighth of that, recall can be over 2 points lower.
func (p *Plan) CentroidRows() int {
	if slices.ContainsFunc(p.Stages, func(s *Stage) bool { return s.Name == "pq" }) {
		return 256 * centroids
	}
	return 0
}

func admitParts(parts, dims int) error {
	if dims%parts == 0 {
		return nil
	}
	fewer := min(parts, dims)
	for dims%fewer != 0 {
		fewer--
	}
	return fmt.Errorf("cannot cut %d dimensions into %d equal parts; try pq:%d", dims, parts, fewer)
}

// A product quantiser (Jégou, Douze and Schmid, 2011) cuts a row into equal parts, and keeps the nearest
// of 256 centroids for each. The centroids are held less the mean row, where float32 tells them apart best.
type product struct {
	Mean      []float32
	Codebooks []f32.Centroids // by part
}

func (q *product) fit(ctx context.Context, t *training) error {
	if t.sample.Rows < centroids {
		return fmt.Errorf("%d centroids need as many distinct rows to be trained on, and there are %d", centroids, t.sample.Rows)
	}
	q.Mean, q.Codebooks = t.sample.Mean(), make([]f32.Centroids, t.size)
	dims := t.dims / t.size
	// Each part has its own copy of one random stream. As in FAISS, all then start from the same rows.
	return parallel.For(ctx, t.size, func(_, part int) (err error) {
		points := f32.Matrix{Rows: t.sample.Rows, Cols: dims, Stride: dims, Data: make([]float32, t.sample.Rows*dims)}
		for i := range points.Rows {
			f32.Subtract(points.Row(i), t.sample.Row(i)[part*dims:][:dims], q.Mean[part*dims:])
		}
		q.Codebooks[part], err = KMeans(ctx, points, centroids, seed.Rand(t.seed, "codec pq", t.size))
		return err
	})
}

func (q *product) rows(to, from *View, m Metric) {
	to.Rows.Rows = from.Rows.Rows
	dims := q.Codebooks[0].Dims
	panel, codes := make(f32.Panel, dims*f32.Lanes), [f32.Lanes]int32{}
	for first := 0; first < from.Rows.Rows; first += f32.Lanes {
		lanes := min(f32.Lanes, from.Rows.Rows-first)
		for part, codebook := range q.Codebooks {
			mean := q.Mean[part*dims:][:dims]
			for lane := range lanes {
				for k, x := range from.Rows.Row(first + lane)[part*dims:][:dims] {
					panel[k*f32.Lanes+lane] = x - mean[k]
				}
			}
			panel.Nearest(&codes, codebook)
			for lane, code := range codes[:lanes] {
				dst := to.Rows.Row(first + lane)[part*dims:][:dims]
				for k, x := range codebook.At(int(code)) {
					dst[k] = x + mean[k]
				}
			}
		}
	}
	to.setBias(m)
}
