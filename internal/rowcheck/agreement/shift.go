package agreement

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"example.com/embedverify/internal/linalg"
)

const (
	// WindowRows consecutive rows are enough for [Shift].
	WindowRows = 512
	maxShift   = 32
	// The shifted rows must fit beyond doubt, and this many times as well as they do where they are.
	shiftGain = 1.25
)

// Shift looks among some consecutive rows for damage that a model of the whole corpus cannot see, since
// it would learn from it: that each text's vector lies some rows further on. It returns how many, or 0.
func Shift(ctx context.Context, rng *rand.Rand, rows []Row) (int, error) {
	s, err := new(Model).gather(rng, slices.Values(rows))
	if s == nil {
		return 0, err
	}
	// The candidate is the shift at which texts that share words have the most similar vectors.
	n := len(s.numbers)
	cosines, place := linalg.New(n, n), map[int]int{}
	linalg.Gram(cosines, s.targets)
	for i, number := range s.numbers {
		place[number] = i
	}
	shift, best := 0, math.Inf(-1)
	for by := -maxShift; by <= maxShift; by++ {
		var pairs [][2]int
		sum := 0.0
		for i, number := range s.numbers {
			if at, ok := place[number+by]; ok {
				ofText, ofVector := s.gram.RawRowView(i), cosines.RawRowView(at)
				for _, pair := range pairs {
					sum += ofText[pair[0]] * ofVector[pair[1]]
				}
				pairs = append(pairs, [2]int{i, at})
			}
		}
		if sum > best {
			shift, best = by, sum
		}
	}
	if shift == 0 || len(rows) <= 2*maxShift {
		return 0, nil
	}
	first, last := max(0, -shift), len(rows)-max(0, shift)
	moved := slices.Clone(rows[first+shift : last+shift])
	for i := range moved {
		moved[i].Text = rows[first+i].Text
	}
	here, err := Train(ctx, rng, slices.Values(rows[first:last]))
	if err != nil {
		return 0, err
	}
	there, err := Train(ctx, rng, slices.Values(moved))
	if err != nil || there.Quality.low() < max(clearFit, shiftGain*here.Quality.high()) {
		return 0, err
	}
	return shift, nil
}
