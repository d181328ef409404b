package codec

import (
	"context"
	"fmt"
	"slices"

	"example.com/embedverify/internal/linalg/f32"
)

// A Plan is a tree of stages. Stage 0 holds the rows as they are, and each other
// stage applies one step to its parent, which comes before it.
//
// A plan learns in two ways: by [Plan.Fit] from a sample, and by [Plan.SetRanges]
// from all the rows. Both depend only on their arguments and the seed, so
// machines that are given the same ones make the same plan.
type Plan struct {
	Metric Metric
	Seed   uint64
	Codecs []Codec
	Stages []*Stage
	// Ends holds the last stage of each codec.
	Ends []int
	// SampleRows, if set, is how much of a sample teaches anything but centroids. No codec then depends on which others are tried.
	SampleRows int
}

// A Stage is a step, with what it has learned.
type Stage struct {
	Step
	Parent, Dims int
	// Wider, if set, is an earlier stage whose principal components begin with this one's.
	Wider int
	// Coder is nil in stage 0.
	Coder coder
	// Learned is set once the stage, and so every stage before it, can encode.
	Learned bool
}

func (s *Stage) is(r role) bool { return s.Coder != nil && s.kind().role == r }

// Binary reports whether the stage holds bits, which are compared by Hamming distance.
func (s *Stage) Binary() bool { return s.is(hashes) }

// Rounds reports whether the stage only moves its parent's rows, and keeps its queries.
func (s *Stage) Rounds() bool { return s.is(rounds) }

// Quantises reports whether the stage is a scalar or a product quantiser: one that neither reduces nor keeps only signs.
func (s *Stage) Quantises() bool { return s.Coder != nil && !s.is(reduces) && s.kind().bits != 1 }

func (s *Stage) fitted() bool {
	_, ok := s.Coder.(fitter)
	return ok
}

func (s *Stage) ranged() bool {
	_, ok := s.Coder.(ranger)
	return ok
}

// NewPlan returns the plan of the codecs, for rows of the given dimension.
func NewPlan(codecs []Codec, dims int, metric Metric, runSeed uint64) (*Plan, error) {
	p := &Plan{Metric: metric, Seed: runSeed, Codecs: codecs, Stages: []*Stage{{Dims: dims, Learned: true}}}
	for _, c := range codecs {
		if err := c.admits(dims); err != nil {
			return nil, err
		}
		at := 0
		for _, s := range c {
			at = p.follow(at, s)
		}
		p.Ends = append(p.Ends, at)
	}
	return p, nil
}

// follow returns the stage that applies a step to the parent, and adds it if it is new.
func (p *Plan) follow(parent int, next Step) int {
	if next.kind().coder == nil {
		return parent
	}
	if at := slices.IndexFunc(p.Stages, func(s *Stage) bool { return s.Parent == parent && s.Step == next }); at >= 0 {
		return at
	}
	from := p.Stages[parent]
	s := &Stage{Step: next, Parent: parent, Dims: next.dims(from.Dims), Coder: next.kind().coder()}
	s.Learned = from.Learned && !s.fitted() && !s.ranged()
	if _, ok := s.Coder.(*principal); ok {
		s.Wider = max(0, slices.IndexFunc(p.Stages, func(o *Stage) bool { return o.Parent == parent && o.Name == s.Name && o.Dims > s.Dims }))
	}
	p.Stages = append(p.Stages, s)
	return len(p.Stages) - 1
}

// Fit teaches the stages that learn from a sample of the corpus. Its rows are distinct, and in random order.
func (p *Plan) Fit(ctx context.Context, sample f32.Matrix) error {
	trainings := map[int]*training{0: {sample: sample, metric: p.Metric, seed: p.Seed}}
	for i, s := range p.Stages {
		t := trainings[s.Parent]
		if f, ok := s.Coder.(fitter); ok {
			t.dims, t.size = s.Dims, s.Size
			if _, centroids := f.(*product); !centroids && p.SampleRows > 0 {
				t.sample.Rows = min(sample.Rows, p.SampleRows)
			}
			if err := f.fit(ctx, t); err != nil {
				return fmt.Errorf("codec %s: %w", s.Step, err)
			}
			t.sample.Rows = sample.Rows
		}
		s.Learned = s.Learned || !s.ranged()
		if s.is(reduces) && p.teaches(i) {
			reduced := p.newView(i, sample.Rows)
			s.Coder.rows(&reduced, &View{Rows: t.sample}, p.Metric)
			trainings[i] = &training{sample: reduced.Rows, metric: p.Metric, seed: p.Seed}
		}
	}
	return nil
}

// teaches reports whether a stage that is fitted comes after the given one.
func (p *Plan) teaches(stage int) bool {
	for i, s := range p.Stages[stage+1:] {
		if s.Parent == stage && (s.fitted() || p.teaches(stage+1+i)) {
			return true
		}
	}
	return false
}
