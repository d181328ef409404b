package codec

import (
	"math"
	"slices"

	"example.com/embedverify/internal/linalg/f32"
)

// Ranges holds the least and the greatest value of each dimension, by the stage
// that they were seen in. Those of two shards merge to those of both.
type Ranges map[int]Range

// A Range holds a least and a greatest value for each dimension.
type Range struct{ Low, High []float32 }

// Merge widens r so that it holds other.
func (r Ranges) Merge(other Ranges) {
	for stage, o := range other {
		r.add(stage, o.Low)
		r.add(stage, o.High)
	}
}

func (r Ranges) add(stage int, row []float32) {
	if known, ok := r[stage]; ok {
		f32.Extend(known.Low, known.High, row)
		return
	}
	r[stage] = Range{slices.Clone(row), slices.Clone(row)}
}

// Unranged returns the stages that can encode, and whose ranges another stage waits for.
func (p *Plan) Unranged() []int {
	var stages []int
	for _, s := range p.Stages {
		if s.levels() > 0 && !s.learned && p.Stages[s.Parent].learned && !slices.Contains(stages, s.Parent) {
			stages = append(stages, s.Parent)
		}
	}
	return stages
}

// Observe widens the ranges of the given stages so that they hold the rows of v[0].
func (p *Plan) Observe(r Ranges, stages []int, v Views) {
	if len(stages) == 0 {
		return
	}
	for i, s := range p.Stages[:slices.Max(stages)+1] {
		if s.size > 0 && s.learned {
			p.reduce(s, &v[i], &v[s.Parent])
		}
	}
	for _, stage := range stages {
		for i := range v[0].Rows.Rows {
			r.add(stage, v[stage].Rows.Row(i))
		}
	}
}

// SetRanges spreads the levels of each stage over the range of its parent, where r has it.
func (p *Plan) SetRanges(r Ranges) {
	for _, s := range p.Stages {
		known, ok := r[s.Parent]
		if !ok || s.levels() == 0 {
			continue
		}
		s.low, s.gap, s.learned = slices.Clone(known.Low), make([]float32, s.Dims), true
		for k, low := range s.low {
			// In a constant dimension every value is at level 0, whatever the gap.
			s.gap[k] = max((known.High[k]-low)/float32(s.levels()-1), 0x1p-126)
		}
	}
}

// Step returns the root mean square gap between the levels of a codec under the
// given ranges, or 0 if it has no levels.
func (p *Plan) Step(codec int, r Ranges) float64 {
	s := p.Stages[p.Ends[codec]]
	if s.levels() == 0 {
		return 0
	}
	return f32.Distance(r[s.Parent].High, r[s.Parent].Low) / math.Sqrt(float64(s.Dims)) / float64(s.levels()-1)
}

// Saturates reports whether a codec rounds to float16, and rows as long as the given one may exceed its range.
func (p *Plan) Saturates(longest float64) bool {
	return longest > f32.MaxHalf && slices.ContainsFunc(p.Stages, func(s *Stage) bool { return s.kind == half })
}
