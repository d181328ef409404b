package agreement

import (
	"cmp"
	"math"
	"slices"
)

// poolSize bounds the suspects that are compared with one another, for old rows and for new ones.
const poolSize = 2048

// A kind says how much a row's fit can show.
type kind uint8

const (
	// unusable rows were not read, or have a vector that is for other checks: zero, not finite, or of another space.
	unusable kind = iota
	// unknown rows have a text of which the model knows too little.
	unknown
	// judged rows have a fit.
	judged
	// ordinary rows are judged, and both the text and the vector are like those that the model was trained on.
	ordinary
)

// A mark is all that is kept of most rows.
type mark struct {
	// grade is the fit, in steps of 1/gradeSteps. A row that passed the screen has the highest.
	grade int8
	kind  kind
	isNew bool
}

const gradeSteps = 8

func gradeOf(fit float64) int8 {
	return int8(max(math.MinInt8, min(math.Floor(fit*gradeSteps), math.MaxInt8)))
}

func (k mark) fit() float64 { return (float64(k.grade) + 0.5) / gradeSteps }

// A suspect is a row that fits poorly.
type suspect struct {
	row   int
	key   uint64
	fit   float64
	isNew bool
	// predicted and vector are of unit norm.
	predicted, vector []float32
}

func worstFirst(a, b suspect) int {
	return cmp.Or(cmp.Compare(a.fit, b.fit), cmp.Compare(a.row, b.row))
}

// A pool keeps the suspects that fit worst, and of those with one text only the worst.
type pool struct {
	suspects []suspect
	// full says that the first poolSize suspects are in order, so that no better fit than theirs is wanted.
	full bool
}

func (p *pool) wants(fit float64) bool { return !p.full || fit <= p.suspects[poolSize-1].fit }

func (p *pool) add(more ...suspect) {
	if p.suspects = append(p.suspects, more...); len(p.suspects) >= 2*poolSize {
		p.trim()
	}
}

func (p *pool) trim() {
	slices.SortFunc(p.suspects, worstFirst)
	seen := map[uint64]bool{}
	p.suspects = slices.DeleteFunc(p.suspects, func(s suspect) bool {
		drop := seen[s.key] || len(seen) == poolSize
		if !drop {
			seen[s.key] = true
		}
		return drop
	})
	p.full = len(p.suspects) == poolSize
}

// A Tally is what a model found in some rows: three bytes for each, and a bounded number of suspects.
type Tally struct {
	runs     []run
	old, new pool
}

// A run holds the marks of consecutive rows.
type run struct {
	first int
	marks []mark
}

// Merge adds the tally of other rows. The order of merging has no effect on what is found.
func (t *Tally) Merge(other *Tally) {
	t.runs = append(t.runs, other.runs...)
	t.old.add(other.old.suspects...)
	t.new.add(other.new.suspects...)
}

// marks returns the marks by the numbers of their rows.
func (t *Tally) marks() []mark {
	rows := 0
	for _, r := range t.runs {
		rows = max(rows, r.first+len(r.marks))
	}
	marks := make([]mark, rows)
	for _, r := range t.runs {
		copy(marks[r.first:], r.marks)
	}
	return marks
}

// suspects returns those of both pools, the worst first.
func (t *Tally) suspects() []suspect {
	t.old.trim()
	t.new.trim()
	return slices.SortedFunc(slices.Values(slices.Concat(t.old.suspects, t.new.suspects)), worstFirst)
}
