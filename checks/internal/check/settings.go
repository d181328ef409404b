package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"

	"example.com/embedverify/internal/dataset/summary"
	"example.com/embedverify/internal/display/suggest"
	"example.com/embedverify/internal/retrieval/search"
)

// Settings are the choices that shape a run. A zero field takes its default.
type Settings struct {
	// Seed fixes every random choice.
	Seed uint64 `json:"seed"`
	// Sample is how many rows (default 2,000) or documents (default 500) are used.
	Sample int `json:"sample"`
	// Twins is how many Gaussian twins a set is compared with (default 19).
	Twins int `json:"twins"`
	// Cases is how many cases rapid draws for a theorem (default: each theorem's own number).
	Cases int `json:"cases"`
	// Standardize gives each column mean 0 and variance 1. Normalize then gives each row length 1.
	Standardize bool `json:"standardize"`
	Normalize   bool `json:"normalize"`
	// Classes names the two classes of the two-class theory (default: the two largest).
	Classes []string `json:"classes"`
	// Gamma (default 1000) and Bandwidth (σ², default 1) define the classifier
	// whose accuracy is reported, and MinAccuracy is the least that it must reach.
	Gamma       float64 `json:"gamma"`
	Bandwidth   float64 `json:"bandwidth"`
	MinAccuracy float64 `json:"min_accuracy"`
	// Ungrouped leaves out one row at a time, where by default a group of near-copies is left out whole.
	Ungrouped bool `json:"ungrouped"`
	// NewModel says that every vector is meant to differ from the baseline's or the reference's.
	NewModel bool `json:"new_model,omitempty"`
	// Solver is "bp" (the default), "bp+", "omp" or "omp+".
	Solver string `json:"solver"`
	// NGrams is the longest n-gram in a document's bag, from 1 (the default) to 3.
	NGrams int `json:"ngrams"`
	// Search holds the settings for a corpus.
	Search Search `json:"search,omitzero"`
	// Tolerances replaces default tolerances, by check id.
	Tolerances map[string]float64 `json:"tolerances"`
	// Progress, if set, is told of long work. It may be called from several goroutines.
	Progress func(task string, done, total int) `json:"-"`
}

// The defaults and limits of the settings.
const (
	DefaultRows      = summary.DefaultSample
	DefaultDocuments = 500

	// A class of m rows costs a few m × m matrices: 800 MB each at this limit.
	MaxSample = 10000
	// Fewer twins than this give no usable estimate of their own spread.
	MinTwins = 3
	maxTwins = 999
	maxCases = 100000
)

// WithDefaults returns s with its zero fields filled in. Sample and Cases stay
// zero, because their defaults depend on the check.
func (s Settings) WithDefaults() Settings {
	s.Twins = cmp.Or(s.Twins, 19)
	s.Gamma = cmp.Or(s.Gamma, 1000)
	s.Bandwidth = cmp.Or(s.Bandwidth, 1)
	s.Solver = cmp.Or(s.Solver, "bp")
	s.NGrams = cmp.Or(s.NGrams, 1)
	return s
}

// For returns the settings for an input. Where s has none of its own, they take the
// seed and size with which a reader drew the set's sample, and a store's own metric.
func (s Settings) For(ctx context.Context, in Input) (_ Settings, err error) {
	if in.Set != nil && in.Set.Summary != nil {
		drawn := in.Set.Summary.Drawing
		if s.Seed = cmp.Or(s.Seed, drawn.Seed); drawn.Sample != DefaultRows {
			s.Sample = cmp.Or(s.Sample, min(drawn.Sample, MaxSample))
		}
	}
	if c := in.Searched(); c != nil && c.Rows != nil && s.Search.Metric == "" {
		s.Search.Metric, err = search.StoredMetric(ctx, c.Rows)
	}
	return s, err
}

// Validate reports the first setting that is out of range. A tolerance must be
// that of a built-in check, or of one in custom.
func (s Settings) Validate(custom ...Check) error {
	s = s.WithDefaults()
	positive := func(x float64) bool { return x > 0 && !math.IsInf(x, 0) }
	switch {
	case s.Sample < 0 || s.Sample > MaxSample:
		return fmt.Errorf("sample must be from 1 to %d, not %d", MaxSample, s.Sample)
	case s.Twins < MinTwins || s.Twins > maxTwins:
		return fmt.Errorf("twins must be from %d to %d, not %d", MinTwins, maxTwins, s.Twins)
	case s.Cases < 0 || s.Cases > maxCases:
		return fmt.Errorf("cases must be from 1 to %d, not %d", maxCases, s.Cases)
	case len(s.Classes) != 0 && (len(s.Classes) != 2 || s.Classes[0] == s.Classes[1]):
		return errors.New("classes must name two different classes, as in A,B")
	case !positive(s.Gamma):
		return fmt.Errorf("gamma must be positive and finite, not %g", s.Gamma)
	case !positive(s.Bandwidth):
		return fmt.Errorf("bandwidth must be positive and finite, not %g", s.Bandwidth)
	case !(s.MinAccuracy >= 0 && s.MinAccuracy <= 1):
		return fmt.Errorf("min-accuracy must be a fraction from 0 to 1, such as 0.9, not %g", s.MinAccuracy)
	case !slices.Contains([]string{"bp", "bp+", "omp", "omp+"}, s.Solver):
		return fmt.Errorf("solver must be bp, bp+, omp or omp+, not %q", s.Solver)
	case s.NGrams < 1 || s.NGrams > 3:
		return fmt.Errorf("ngrams must be 1, 2 or 3, not %d", s.NGrams)
	}
	if err := s.Search.validate(); err != nil {
		return err
	}
	var ids []string
	for _, c := range slices.Concat(builtin, custom) {
		ids = append(ids, c.ID)
	}
	for _, id := range slices.Sorted(maps.Keys(s.Tolerances)) {
		if !slices.Contains(ids, id) {
			return fmt.Errorf("tolerance for unknown check %q%s", id, suggest.Hint(id, ids))
		}
		if t := s.Tolerances[id]; t != 0 && !positive(t) {
			return fmt.Errorf("tolerance for %s must be finite and at least 0, not %g", id, t)
		}
	}
	return nil
}
