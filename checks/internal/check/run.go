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
	out := newOutcome()
	for _, in := range inputs {
		session := NewSession(list, s, in)
		session.out = out
		if _, err := session.Run(ctx); err != nil {
			return nil, err
		}
	}
	return out, s.Validate(list...)
}

func newOutcome() *Outcome {
	return &Outcome{Results: []Result{}, Measures: []Measure{}, Warnings: []string{}}
}

// A Session is some checks at work on one input.
type Session struct {
	// Checks are those that the input can feed.
	Checks []Check

	run
	listed   []Check
	settings Settings
	input    Input
}

// NewSession returns a session that has not yet run.
func NewSession(list []Check, s Settings, in Input) *Session {
	session := &Session{run: run{out: newOutcome()}, listed: list, settings: s, input: in}
	for _, c := range list {
		if session.reads |= c.Reads; in.Has(c.Needs) {
			session.Checks = append(session.Checks, c)
		}
	}
	return session
}

// Run applies the checks.
func (s *Session) Run(ctx context.Context) (_ *Outcome, err error) {
	if err := s.settings.Validate(s.listed...); err != nil {
		return nil, err
	}
	if s.settings, err = s.settings.For(ctx, s.input); err != nil {
		return nil, err
	}
	for _, c := range s.Checks {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if err := s.Pass(c).apply(ctx); err != nil {
			return nil, err
		}
	}
	return s.out, nil
}

// Pass returns that of one check, which shares what the others have computed.
func (s *Session) Pass(c Check) *Pass {
	p := &Pass{Input: s.input, Settings: s.settings.WithDefaults(), Tolerance: c.Tolerance, check: c, run: &s.run}
	if t, ok := s.settings.Tolerances[c.ID]; ok {
		p.Tolerance = t
	}
	return p
}

// Causes returns those that a check gave with its findings.
func (s *Session) Causes(id string) (causes []Cause) {
	for _, res := range s.out.Results {
		if res.ID == id {
			causes = append(causes, res.Causes...)
		}
	}
	return causes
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

func (p *Pass) apply(ctx context.Context) (err error) {
	c, in := p.check, p.Input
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
