package summary

import (
	"math"

	"example.com/embedverify/internal/memory"
)

// Afford returns an error once the rows counted so far need more memory than the limit.
// A source does not say how many it has, and a few of any width would fit.
func (c *Builder) Afford(limit float64) error {
	if c.sparse || Bytes(c.options.Sample, c.sum.Records(), c.sum.Dims) <= limit {
		return nil
	}
	return memory.Afford(limit, c.options.Sample, func(sample int) float64 { return Bytes(sample, math.MaxInt, c.sum.Dims) })
}
