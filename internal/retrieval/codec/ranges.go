package codec

import (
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
		if s.ranged() && !s.Learned && p.Stages[s.Parent].Learned && !slices.Contains(stages, s.Parent) {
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
		if s.is(reduces) && s.Learned {
			p.EncodeStage(v, i)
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
		if known, ok := r[s.Parent]; ok && s.ranged() {
			s.Coder.(ranger).setRange(known)
			s.Learned = true
		}
	}
}
