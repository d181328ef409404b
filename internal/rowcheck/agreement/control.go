package agreement

import (
	"context"
	"slices"
)

// A Control is pairs of rows whose vectors were swapped on purpose, and set among the corpus's own suspects.
type Control struct {
	// Found counts the Pairs that were found when all were swapped, and Alone those that need no other to be found,
	// even among old rows, of which only those that fit worst are compared.
	Pairs, Found, Alone int
}

// Rejected reports whether at least half of the pairs were found. If not, to find nothing shows little.
func (c Control) Rejected() bool { return c.Found > 0 && 2*c.Found >= c.Pairs }

// control swaps the vectors of the model's held-out rows in pairs, and looks for them.
func (j *judge) control(ctx context.Context) (Control, error) {
	// Their rows are numbered from −1 down, so that a pair is known by its numbers.
	pairOf := func(s suspect) int { return (-1 - s.row) / 2 }
	suspects := slices.DeleteFunc(slices.Clone(j.suspects), func(s suspect) bool {
		return slices.ContainsFunc(j.controls, func(c suspect) bool { return c.key == s.key })
	})
	for i, s := range j.controls {
		s.row, s.vector = -1-i, j.controls[i^1].vector
		if s.fit = fitOf(s.predicted, s.vector); s.fit < j.limit {
			suspects = append(suspects, s)
		}
	}
	slices.SortFunc(suspects, worstFirst)
	chains, err := j.chains(ctx, suspects, slices.DeleteFunc(upTo(len(suspects)), func(i int) bool { return suspects[i].row >= 0 }))
	control := Control{Pairs: len(j.controls) / 2}
	for _, c := range proven(chains) {
		if a, b := suspects[c.members[0]], suspects[c.members[1]]; b.row < 0 && pairOf(a) == pairOf(b) {
			if control.Found++; c.evidence > alarm && j.old.wants(max(a.fit, b.fit)) {
				control.Alone++
			}
		}
	}
	return control, err
}
