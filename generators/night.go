package generators

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"

	"pgregory.net/rapid"
)

// A Night is one run of a pipeline that embeds a corpus again.
type Night struct {
	// Before and After are the corpus on two nights. Both are dense, and have ids.
	// Before is nil on the first night of a [LivingCorpus], and later is its last sound night.
	Before, After *Set
	// What names the changes, with their sizes.
	What string
	// Causes is empty on an ordinary night. Otherwise a gate must stop the night, and name one of them first.
	Causes []string
	// Damaged lists the ids of the rows that a fault touched, if it touched only some.
	Damaged []string
	// NewModel says that the run is told of a new model, as by --new-model.
	NewModel bool
	// Undecided marks damage that is still so slight that a gate may stop the night or not.
	Undecided bool
}

// GoString keeps the vectors out of rapid's log.
func (n *Night) GoString() string { return n.What }

// Mistake says how a gate was wrong about the night, or returns "". It must stop
// a fault and no other night, name a right cause first, and list 95% of the damaged ids.
func (n *Night) Mistake(stopped bool, causes, listed []string) string {
	switch {
	case len(n.Causes) == 0 && stopped:
		return fmt.Sprintf("a false alarm, with the causes %v", causes)
	case len(n.Causes) == 0, n.Undecided:
		return ""
	case !stopped:
		return "not stopped"
	case len(causes) == 0 || !slices.Contains(n.Causes, causes[0]):
		return fmt.Sprintf("the causes are %v, and the first is none of %v", causes, n.Causes)
	}
	// A row can be damaged to no effect, as when it is given the vector of its own repeat.
	missed := slices.DeleteFunc(slices.Clone(n.Damaged), func(id string) bool { return slices.Contains(listed, id) })
	if 20*len(missed) > len(n.Damaged) {
		return fmt.Sprintf("%d of %d damaged rows are not listed", len(missed), len(n.Damaged))
	}
	return ""
}

// A Change is something that can happen to a corpus overnight: see [Faults] and [HarmlessChanges].
type Change struct {
	Name string
	// Size says what the size of the change measures. From Least to Most, and on
	// any sound set of 500 to 7,000 rows and at least 64 dimensions, the built-in checks
	// stop and name a fault, and let a harmless change through. A larger set needs a reference.
	Size        string
	Least, Most float64
	// Causes holds the right names for a fault, and is empty for a harmless change.
	Causes []string

	apply func(c *corpus, size float64) error
}

// Apply returns the night on which the change befalls a set, whose rows must be
// finite. Rows without ids are given their numbers. The size may be under Least.
func (c Change) Apply(rng *rand.Rand, s *Set, size float64) (*Night, error) {
	return nightOf(rng, s, step{c, size})
}

// OrdinaryNight returns a night on which the corpus grows, loses some rows and is
// shuffled, or not, and then undergoes one of the other harmless changes, or none.
func OrdinaryNight(rng *rand.Rand, s *Set) (*Night, error) {
	var steps []step
	sized := func(c Change) step { return step{c, c.Least + (c.Most-c.Least)*rng.Float64()} }
	for _, c := range turnover() {
		if rng.IntN(2) == 0 {
			steps = append(steps, sized(c))
		}
	}
	if list, k := roundings(), rng.IntN(len(roundings())+1); k < len(list) {
		steps = append(steps, sized(list[k]))
	}
	return nightOf(rng, s, steps...)
}

// OrdinaryNights is the rapid generator of [OrdinaryNight].
func OrdinaryNights(s *Set) *rapid.Generator[*Night] {
	return seededDraws(func(_ *rapid.T, rng *rand.Rand) (*Night, error) { return OrdinaryNight(rng, s) })
}

// FaultyNights is the rapid generator of nights with one of [Faults], at a size from its Least to its Most.
func FaultyNights(s *Set) *rapid.Generator[*Night] {
	return seededDraws(func(t *rapid.T, rng *rand.Rand) (*Night, error) {
		faults := Faults()
		c := faults[rapid.IntRange(0, len(faults)-1).Draw(t, "fault")]
		return c.Apply(rng, s, rapid.Float64Range(c.Least, c.Most).Draw(t, "size"))
	})
}

type step struct {
	Change
	size float64
}

func nightOf(rng *rand.Rand, s *Set, steps ...step) (*Night, error) {
	c, err := corpusOf(rng, s)
	if err != nil {
		return nil, err
	}
	night := &Night{}
	for _, st := range steps {
		if st.apply == nil || !(st.size >= 0 && st.size <= st.Most) {
			return nil, fmt.Errorf("%q is not a built-in change with a size from 0 to %g", st.Name, st.Most)
		}
		if err := st.apply(c, st.size); err != nil {
			return nil, err
		}
		night.What += fmt.Sprintf(", %s %.3g", st.Name, st.size)
		if !c.spared {
			night.Causes = append(night.Causes, st.Causes...)
		}
	}
	night.What = cmp.Or(night.What, ", unchanged")[len(", "):]
	night.Before, night.After, night.Damaged = setOf(s, c.before), setOf(s, c.rows), c.damaged
	return night, nil
}
