// Package nearcopy groups rows that are nearly copies of each other, such as
// overlapping chunks of one document, or paraphrases of one sentence.
package nearcopy

import (
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/retrieval/topk"
)

// Two rows are in one cluster if their squared distance is under Ratio times that
// from either to its Neighbour-th nearest row. In k dimensions a row has such a
// neighbour by chance with probability 1 − (1 − Ratio^(k/2))^(Neighbour−1): 2% at
// k = 15, but nearly 1 at k ≤ 4, where the clusters mean nothing.
const (
	Neighbour = 20
	Ratio     = 0.4
)

// TauShare is the share of τ, the mean squared distance between rows, that
// near-copies must also be within. Noisy copies lie at 0.01 to 0.08 τ and
// paraphrases at 0.07 τ, while the rows of a small topic lie at about 0.25 τ.
const TauShare = 0.1

// A row with Neighbour copies or more has only copies for neighbours. It is compared
// with its MostRows-th nearest row instead, at CloseRatio, which parts noise from a paraphrase.
const (
	MostRows   = 5 * Neighbour
	CloseRatio = Ratio / 10
)

// Found lists the rows of connected components of two rows or more, under three rules. Each joins all that the one before does.
type Found struct {
	// Copies are the groups of near-copies, by the Neighbour-th nearest row and by τ.
	Copies [][]int
	// Repeats add the groups of more than Neighbour rows, by CloseRatio.
	Repeats [][]int
	// Clusters add those that are too wide for TauShare.
	Clusters [][]int
}

// Find groups rows by the squared distances between them. A set that has no Neighbour-th
// neighbour has no groups. Row i is compared with no neighbour past its farthest[i]-th, which must exist.
func Find(squared *mat.Dense, farthest []int) Found {
	n := len(farthest)
	if n <= Neighbour {
		return Found{}
	}
	limit := TauShare * mat.Sum(squared) / float64(n*(n-1))
	copies, repeats, clusters := make([]float64, n), make([]float64, n), make([]float64, n) // each row's reach
	for i := range n {
		row := squared.RawRowView(i)
		near := toNeighbour(row, min(Neighbour, farthest[i]))
		clusters[i] = Ratio * near
		if near < CloseRatio*floats.Max(row) { // seldom, which spares the longer search
			if far := CloseRatio * toNeighbour(row, min(MostRows, farthest[i])); near < far {
				clusters[i] = far
			}
		}
		copies[i], repeats[i] = min(Ratio*near, limit), min(clusters[i], limit)
	}
	return Found{components(squared, copies), components(squared, repeats), components(squared, clusters)}
}

// toNeighbour returns a row's distance to its neighbour of a rank, from all its distances.
func toNeighbour(distances []float64, rank int) float64 {
	near := topk.New(rank + 1) // the row itself is the first
	limit := -near.Floor()
	for j, d := range distances {
		if d < limit {
			near.Offer(j, -d)
			limit = -near.Floor()
		}
	}
	return limit
}

// components joins two rows if each is within the other's reach. Rows and components both rise.
func components(squared *mat.Dense, reach []float64) (found [][]int) {
	seen := make([]bool, len(reach))
	for first := range seen {
		if seen[first] {
			continue
		}
		seen[first] = true
		rows := []int{first}
		for k := 0; k < len(rows); k++ {
			own := reach[rows[k]]
			for j, d := range squared.RawRowView(rows[k]) {
				if d < own && d < reach[j] && !seen[j] {
					seen[j], rows = true, append(rows, j)
				}
			}
		}
		if len(rows) > 1 {
			slices.Sort(rows)
			found = append(found, rows)
		}
	}
	return found
}

// Isolated returns the groups that stand apart: from a group's first row, every other row
// of it is under Ratio times as far, in squared distance, as any row outside. Copies do. In few
// dimensions most rows have a near-copy by chance, but few such groups are isolated.
func Isolated(squared *mat.Dense, groups [][]int) (isolated [][]int) {
	for _, rows := range groups {
		distances := squared.RawRowView(rows[0])
		var widest float64
		for _, j := range rows {
			widest = max(widest, distances[j])
		}
		if floats.Count(func(d float64) bool { return Ratio*d <= widest }, distances) == len(rows) {
			isolated = append(isolated, rows)
		}
	}
	return isolated
}
