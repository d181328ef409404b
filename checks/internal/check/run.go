package check

import (
	"context"
	"errors"
	"fmt"

	"example.com/embedverify/internal/parallel"
)

// Run applies each check to each input that holds what it needs. A claim that
// does not hold is a result, not an error: an error means that the settings or
// an input cannot be used, or that a check broke.
func Run(ctx context.Context, list []Check, s Settings, inputs ...Input) (*Outcome, error) {
	if err := s.Validate(list...); err != nil {
		return nil, err
	}
	out := &Outcome{Results: []Result{}, Measures: []Measure{}, Warnings: []string{}}
	for _, in := range inputs {
		s, err := s.For(ctx, in)
		if err != nil {
			return nil, err
		}
		r := &run{out: out}
		for _, c := range list {
			r.reads |= c.Reads
		}
		for _, c := range list {
			if !in.Has(c.Needs) {
				continue
			}
			if err := ctx.Err(); err != nil {
				return nil, err
			}
			if err := r.apply(ctx, c, in, s.WithDefaults()); err != nil {
				return nil, err
			}
		}
	}
	return out, nil
}

// Do runs work that is no check, but shares their preparation. The input holds a Set or Words.
func Do(ctx context.Context, task string, s Settings, in Input, work func(*Pass) error) (*Outcome, error) {
	c := Check{ID: task, Run: func(_ context.Context, p *Pass) error {
		p.reported = true
		return work(p)
	}}
	if in.Set == nil {
		c.Needs = NeedsWords
	}
	return Run(ctx, []Check{c}, s, in)
}

// A run is the state that the checks of one input share.
type run struct {
	out   *Outcome
	reads Parts
	// corpus is the name of the corpus, once it has been read.
	corpus string
	cache  map[any]any // *shared[T] to T
}

func (r *run) apply(ctx context.Context, c Check, in Input, s Settings) (err error) {
	p := &Pass{Input: in, Settings: s, Tolerance: c.Tolerance, check: c, run: r}
	if t, ok := s.Tolerances[c.ID]; ok {
		p.Tolerance = t
	}
	if p.excused() {
		p.Skip("a new model is meant to change this")
		return nil
	}
	defer func() {
		if r := recover(); r != nil {
			err = fmt.Errorf("check %s broke: %w", c.ID, parallel.Recovered(r))
		}
	}()
	err = c.Run(ctx, p)
	if why, ok := errors.AsType[Inapplicable](err); ok {
		p.Skip(string(why))
		err = nil
	}
	if why, ok := errors.AsType[Unmet](err); ok {
		p.skip(string(why), true)
		err = nil
	}
	if _, ok := errors.AsType[inputError](err); ok {
		if subject := in.subject(c.Needs); subject != "" {
			err = fmt.Errorf("%s: %w", subject, err)
		}
		return err
	}
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case err == nil && p.err == nil && !p.reported:
		return fmt.Errorf("check %s broke: it reported nothing", c.ID)
	case err != nil || p.err != nil:
		return fmt.Errorf("check %s broke: %w", c.ID, errors.Join(err, p.err))
	}
	return nil
}

// Inapplicable is the error that skips a check. It says why, and what to pass.
type Inapplicable string

func (e Inapplicable) Error() string { return string(e) }

// Unmet is the error that skips a check and fails the run: the user asked for
// the check, and this input cannot support it. It says why, and what to pass.
type Unmet string

func (e Unmet) Error() string { return string(e) }

// BadInput marks an error that ends a run because of what the user gave, not because a check broke.
func BadInput(err error) error { return inputError{err} }

type inputError struct{ error }

func (e inputError) Unwrap() error { return e.error }
