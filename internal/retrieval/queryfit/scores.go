// Package queryfit tells whether queries come from the model that embedded a corpus, with no labels.
// Queries from another space score the rows as they would with their coordinates scrambled.
package queryfit

import (
	"math"

	"example.com/embedverify/internal/linalg/f32"
)

// A Statistic is something that is higher for a query of the corpus's own space.
type Statistic int

// The statistics, and their count.
const (
	// Gain is the variance of a query's scores, over that of an average direction. It tells even if no
	// row is about the query's subject, but it is 1 for any query if the corpus is whitened.
	Gain Statistic = iota
	// Best is how many standard deviations the best score is above the mean.
	Best
	Statistics
)

// A Corpus is rows less their mean.
type Corpus struct {
	rows f32.Matrix
	// variance is that along an average direction.
	variance float64
	// scale holds the factor that each column was given, if it was standardized.
	scale []float32
}

// NewCorpus copies some rows, of which there is at least one.
func NewCorpus(rows [][]float32) Corpus {
	c := Corpus{rows: centred(rows)}
	for i := range c.rows.Rows {
		c.variance += f32.Dot(c.rows.Row(i), c.rows.Row(i)) / float64(c.rows.Rows*c.rows.Cols)
	}
	return c
}

func centred(rows [][]float32) f32.Matrix {
	m := f32.FromRows(rows)
	mean := m.Mean()
	for i := range m.Rows {
		f32.Subtract(m.Row(i), m.Row(i), mean)
	}
	return m
}

// Score returns each query's statistics. They are 0 for a query that gives every row one score.
func (c Corpus) Score(queries f32.Matrix) (s [Statistics][]float64) {
	n := c.rows.Rows
	products := make([]float32, (n+f32.TileRows)*f32.Lanes)
	for at, panel := range f32.Pack(queries) {
		panel.Mul(products, f32.Lanes, c.rows)
		var squares, best [f32.Lanes]float32
		for row := range n {
			for lane, score := range (*[f32.Lanes]float32)(products[row*f32.Lanes:]) {
				if squares[lane] += score * score; score > best[lane] {
					best[lane] = score
				}
			}
		}
		for lane := range min(f32.Lanes, queries.Rows-at*f32.Lanes) {
			gain, top := 0.0, 0.0
			if q, variance := queries.Row(at*f32.Lanes+lane), float64(squares[lane])/float64(n); variance > 0 {
				gain, top = variance/(c.variance*f32.Dot(q, q)), float64(best[lane])/math.Sqrt(variance)
			}
			s[Gain], s[Best] = append(s[Gain], gain), append(s[Best], top)
		}
	}
	return s
}
