package check

import "context"

// A Shared value is costly, and is computed at most once for an input: when
// the first check asks for it.
type Shared[T any] struct {
	Compute func(context.Context, *Pass) (T, error)
}

// Get returns the value for the input of p.
func (s *Shared[T]) Get(ctx context.Context, p *Pass) (T, error) {
	type entry struct {
		value T
		err   error
	}
	e, ok := p.run.cache[s].(entry)
	if !ok {
		e.value, e.err = s.Compute(ctx, p)
		if p.run.cache == nil {
			p.run.cache = map[any]any{}
		}
		p.run.cache[s] = e
	}
	return e.value, e.err
}
