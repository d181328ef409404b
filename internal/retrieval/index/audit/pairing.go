package audit

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"example.com/embedverify/internal/display"
)

// A pairing gives each row of an index its place in the corpus, or gone, and each place its row, or −1.
type pairing struct{ places, rows []int }

// pair makes a pairing. Of rows with one place, the last is the one that counts, as it was added last.
func pair(rows, places int, placeOf func(row int) int) pairing {
	p := pairing{make([]int, rows), slices.Repeat([]int{-1}, places)}
	for row := range rows {
		if p.places[row] = placeOf(row); p.places[row] < 0 || p.places[row] >= places {
			p.places[row] = gone
		} else {
			p.rows[p.places[row]] = row
		}
	}
	return p
}

// pairings returns the ways in which an index's rows may stand for the corpus's: by id, with ids that are places, and in order.
func (a *Audit) pairings(rows int, ids []string) (all []pairing) {
	t := a.Truth
	idOf := strconv.Itoa
	if ids != nil {
		idOf = func(row int) string { return ids[row] }
	}
	if t.IDs != nil {
		placeOf := t.Rows()
		all = append(all, pair(rows, t.Corpus.Records, func(row int) int {
			if at, found := placeOf(idOf(row)); found {
				return at
			}
			return gone
		}))
	}
	if ids != nil {
		all = append(all, pair(rows, t.Corpus.Records, func(row int) int {
			if at, err := strconv.Atoi(ids[row]); err == nil {
				return at
			}
			return gone
		}))
	}
	return append(all, pair(rows, t.Corpus.Records, func(row int) int { return row }))
}

const (
	// sameRow is the cosine distance past which a float copy of a row is another vector. One model on other hardware stays far within it.
	sameRow = 1e-3
	// leastAgreement is the share of its rows in which an index must agree with the corpus. By chance, codes agree in one of nine.
	leastAgreement = 1.0 / 3
	// outlying is how many times the median cosine distance of a code from its row marks one that may be another row's.
	outlying = 4
)

// compare returns the cosine distance of a row of the corpus from a row of the index, and whether the two agree. Codes
// agree with the row that they fit better than do those of eight others: the four nearest in order, and four far apart.
func (s *stored) compare(x []float32, row int) (distance float64, agrees bool) {
	x = s.finest.Image(x)
	fit := cosine(x, s.vector(row))
	if same := 1-fit <= sameRow || slices.Equal(x, s.vector(row)); same || !s.finest.Lossy {
		return 1 - fit, same
	}
	n := s.Len()
	return 1 - fit, !slices.ContainsFunc([]int{n - 2, n - 1, 1, 2, n / 5, 2 * n / 5, 3 * n / 5, 4 * n / 5}, func(step int) bool {
		return cosine(x, s.vector((row+step+n)%n)) > fit
	})
}

// matchApart takes the pairing under which most vectors agree, and returns a sample of those. It notes the rows that the index lacks.
func (a *Audit) matchApart(ctx context.Context, s *stored, ids []string, why map[int]Reason) (agreed map[int][]float32, err error) {
	t := a.Truth
	places := spaced(t.Corpus.Records, sampleRows)
	if err := a.fetch(ctx, places); err != nil {
		return nil, err
	}
	var distances []float64
	compared, all := 0, a.pairings(s.Len(), ids)
	for _, p := range all {
		sample, n := map[int][]float32{}, 0
		var within []float64
		for _, at := range places {
			if x := a.vectors[at]; x != nil && p.rows[at] >= 0 {
				n++
				if distance, agrees := s.compare(x, p.rows[at]); agrees {
					sample[at], within = x, append(within, distance)
				}
			}
		}
		if len(sample) > len(agreed) && float64(len(sample)) >= leastAgreement*float64(n) {
			s.pairing, agreed, distances, compared = p, sample, within, n
		}
	}
	if agreed == nil {
		return nil, a.otherRows(s, ids, all[0])
	}
	// To compare every row with codes is slow, and is done only if the sample gives reason.
	slices.Sort(distances)
	far, everyRow := outlying*distances[len(distances)/2], !s.finest.Lossy || len(agreed) < compared
	if !everyRow && !slices.Contains(s.rows, -1) {
		return agreed, nil
	}
	return agreed, a.scan(ctx, func(at int) bool { return at < len(s.rows) && (everyRow || s.rows[at] < 0) }, func(at int, x []float32) {
		if s.rows[at] < 0 {
			why[at] = Absent
		} else if distance, agrees := s.compare(x, s.rows[at]); !agrees && !(distance <= far) {
			why[at] = Stale
		}
	})
}

// otherRows says why no pairing fits, given the first.
func (a *Audit) otherRows(s *stored, ids []string, first pairing) error {
	t, how := a.Truth, "with the same id"
	switch named := slices.Max(first.rows) >= 0; {
	case s.Len() == 0:
		return fmt.Errorf("%s is empty: no rows were added to it", a.info.Name)
	case ids != nil && t.IDs == nil:
		how = fmt.Sprintf("in the same place, and it has ids, such as %q, which --ids should give the corpus", ids[0])
	case ids != nil && !named:
		how = fmt.Sprintf("in the same place, and its ids, such as %q, match none of the corpus's, such as %q", ids[0], t.IDs[0])
	case ids == nil:
		how = "in the same place"
	}
	return fmt.Errorf("%s is an index of other rows, of another model's, or of these in another order: its %s vectors do not agree with the corpus's %s %s",
		a.info.Name, display.Count(s.Len()), display.Count(t.Corpus.Records), how)
}

func sortedKeys[K cmp.Ordered, V any](m map[K]V) []K { return slices.Sorted(maps.Keys(m)) }
