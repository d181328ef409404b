package checks

import (
	"context"
	"slices"

	"example.com/embedverify/checks/internal/causes"
	"example.com/embedverify/checks/internal/check"
)

// A Session is some checks at work on one input. Its diagnosis uses again what they computed.
type Session struct{ work *check.Session }

// NewSession returns the session of those of the checks that the input can feed.
func NewSession(list []Check, s Settings, in Input) *Session {
	return &Session{check.NewSession(list, s, in)}
}

// Run applies the checks, as [Run] does.
func (s *Session) Run(ctx context.Context) (*Outcome, error) { return s.work.Run(ctx) }

// Diagnose follows Run. It names the causes of the failure of some checks, given by id, and
// lists every row that is known to be bad, whether or not its check failed.
func (s *Session) Diagnose(ctx context.Context, failed []string) (Diagnosis, error) {
	return causes.Diagnose(ctx, s.work, failed)
}

// Diagnose runs some built-in checks, given by id, that have failed a run on an input.
// It names the causes, and lists the bad rows. With no check, there is no cause.
func Diagnose(ctx context.Context, in Input, s Settings, failed []string) (Diagnosis, error) {
	session := NewSession(slices.DeleteFunc(All(), func(c Check) bool { return !slices.Contains(failed, c.ID) }), s, in)
	if _, err := session.Run(ctx); err != nil {
		return Diagnosis{}, err
	}
	return session.Diagnose(ctx, failed)
}
