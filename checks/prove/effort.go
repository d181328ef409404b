package prove

import (
	"math/bits"
	"math/rand/v2"
)

const (
	// firstCount cases show what a case costs, for a claim that sets no Count.
	firstCount = 16
	// Such a claim then gets from fewest to most cases.
	fewest, most = 32, 1024
	// effort is how many random numbers those cases may take: a second's work or so.
	effort = 1 << 24
)

// A meter counts the numbers that are taken from a stream. They stand for a
// simulation's cost, since its time would differ from one run to the next.
type meter struct {
	source rand.Source
	taken  int
}

func (m *meter) Uint64() uint64 {
	m.taken++
	return m.source.Uint64()
}

// affordable returns the count for a claim of which some cases took so many numbers. It is a power of two.
func affordable(cases, taken int) int {
	count := min(most, max(fewest, effort/max(1, taken/cases)))
	return 1 << (bits.Len(uint(count)) - 1)
}
