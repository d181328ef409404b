package prepared

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/rowcheck/movement"
)

// A Match is the set's rows, paired with those of its reference, its baseline or its history.
type Match struct {
	*sketch.Matching
	// Name is "the reference", "the baseline" or "the history".
	Name string
}

// Matches holds one for the reference and one for the baseline or history, where the input has them.
var Matches = &check.Shared[[]Match]{Compute: func(ctx context.Context, p *check.Pass) (list []Match, err error) {
	set, err := Counted.Get(ctx, p)
	if err != nil {
		return nil, err
	}
	now := set.Summary.Sketches
	if ref := p.Input.Reference; ref != nil {
		if ref.Summary == nil {
			if ref, err = Summarize(ctx, ref, p.Settings); err != nil {
				return nil, fmt.Errorf("the reference %s: %w", p.Input.Reference.Name, err)
			}
		}
		m := sketch.Match(now, ref.Summary.Sketches)
		if !m.ByID() && m.Now.Len() != m.Was.Len() {
			return nil, Unaligned(m.Now.Len(), m.Was.Len(), ref.Name)
		}
		list = append(list, Match{m, "the reference"})
	}
	if e := p.Input.Earlier; e != nil && e.Rows != nil && now.Named {
		list = append(list, Match{sketch.Match(now, e.Rows), e.Name})
	}
	return list, nil
}}

// Unaligned is the error for a set and a reference that have no ids, and other numbers of rows.
func Unaligned(rows, earlier int, reference string) error {
	return check.BadInput(fmt.Errorf("%d rows, but the reference %s has %d; both must hold the same items in the same order, unless both have ids", rows, reference, earlier))
}

// A Comparison is the verdict on each row of a [Match].
type Comparison struct {
	*movement.Comparison
	Name string
}

// Moves is the comparison that finds most. An id keeps its vector, but without ids only the rows that moved far more than the rest count.
var Moves = &check.Shared[Comparison]{Compute: func(ctx context.Context, p *check.Pass) (Comparison, error) {
	return Compare(ctx, p, p.Input.Set.IDs == nil && !p.Settings.NewModel)
}}

// Compare returns, of the comparisons with the reference and with the earlier run, that in which more rows moved.
func Compare(ctx context.Context, p *check.Pass, outliers bool) (Comparison, error) {
	list, err := Matches.Get(ctx, p)
	if err != nil {
		return Comparison{}, err
	}
	var compared []Comparison
	for _, m := range list {
		if m.Now.Dims == m.Was.Dims {
			compared = append(compared, Comparison{movement.Compare(m.Matching, movement.Options{Directions: p.Settings.Normalize, Outliers: outliers}), m.Name})
		}
	}
	if len(compared) == 0 {
		return Comparison{}, check.Inapplicable("the dimension has changed, so no row can be where it was")
	}
	return slices.MaxFunc(compared, func(a, b Comparison) int { return cmp.Compare(a.Share().Low, b.Share().Low) }), nil
}

// Batch lists, rising, the rows that are new or edited since the earlier run. It is nil if there is none, or the model is new.
var Batch = &check.Shared[[]int]{Compute: func(ctx context.Context, p *check.Pass) ([]int, error) {
	m, err := Moves.Get(ctx, p)
	if _, none := errors.AsType[check.Inapplicable](err); none || p.Settings.NewModel {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	if m.Batch == nil {
		return nil, nil
	}
	return m.Now.Rows(m.Batch), nil
}}
