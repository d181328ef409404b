package summary

import (
	"math"
	"slices"

	"example.com/embedverify/internal/stats"
)

const (
	// A column is dead under deadVariance of the median column's: a millionth of its deviation, which is the rounding of float32 with room.
	deadVariance = 1e-12
	// Few values lie on a grid by chance: it takes fewestLevels, or else three that each recur fewestLevels times.
	fewestLevels = 8
	// Any values lie on a grid of over finestGrid steps. Each must be within offGrid of a step, as float16 leaves it.
	finestGrid, offGrid = 1 << 12, 0.05
)

// describe gives the table of sketches what it keeps of the whole set.
func (c *Builder) describe(s *Summary, drawn []Row) {
	t := &s.Sketches.Traits
	t.Dims, t.Sparse, t.Zeros = s.Dims, c.sparse, new(s.Zero.Count)
	if !c.sparse {
		t.Dead = len(s.DeadColumns())
	}
	// The median of a few rows is not misled by some that were damaged after they were rounded.
	const rows = 31
	var steps []float64
	for k := 0; k < len(drawn); k += len(drawn)/rows + 1 {
		steps = append(steps, gridStep(drawn[k].Values))
	}
	if slices.Sort(steps); len(steps) > 0 {
		t.Step = steps[len(steps)/2]
	}
}

// DeadColumns lists the columns that hold one value in all the usable rows: those
// whose deviation is under a millionth of that of the median column that varies.
// A few huge rows can swell most columns, so that one counts for no more than the median row's values.
func (s *Summary) DeadColumns() []int {
	varying := slices.DeleteFunc(slices.Sorted(slices.Values(s.Variance)), func(v float64) bool { return !(v > 0) })
	floor := 0.0
	if len(varying) > 0 {
		floor = deadVariance * min(varying[len(varying)/2], s.usualSquare(), math.MaxFloat64)
	}
	var dead []int
	for j, v := range s.Variance {
		if v <= floor {
			dead = append(dead, j)
		}
	}
	return dead
}

// usualSquare returns the mean square of the values of the median row, among a hundred.
func (s *Summary) usualSquare() float64 {
	const rows = 100
	return stats.MedianOf(s.Sketches.Sample(rows, s.Sketches.FiniteNonZero), func(i int) float64 { return math.Pow(s.Sketches.At(i).Norm, 2) / float64(s.Dims) })
}

// gridStep returns the spacing of the even grid that holds the values, or 0 if
// there is none. It sees rounding whatever the stored type: integers in a text
// file, and integer codes that were scaled back to floats.
func gridStep(values []float64) float64 {
	if !slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) || math.Abs(v) > 1<<16 }) {
		return 1
	}
	levels := slices.Compact(slices.Sorted(slices.Values(values)))
	step := math.Inf(1)
	for k := 1; k < len(levels); k++ {
		step = min(step, levels[k]-levels[k-1])
	}
	few := len(levels) < 3 || len(levels) < fewestLevels && len(values) < fewestLevels*len(levels)
	if few || !((levels[len(levels)-1]-levels[0])/step <= finestGrid) {
		return 0
	}
	for k := 1; k < len(levels); k++ {
		if steps := (levels[k] - levels[k-1]) / step; math.Abs(steps-math.Round(steps)) > offGrid {
			return 0
		}
	}
	return step
}
