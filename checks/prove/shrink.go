package prove

import (
	"cmp"
	"context"
	"fmt"
	"math/bits"
	"reflect"
	"slices"
)

// counterexample says what refutes a series, in as simple a case as can be found.
func (pr *proof[C]) counterexample(ctx context.Context, t *tally, s *series) (string, error) {
	from := s.cases[pr.start(s)]
	value, words, err := drawSeeded(pr.Cases, pr.cases[from])
	if err != nil {
		return "", err
	}
	sh := &shrinker[C]{proof: pr, control: t.control, first: from, streams: 1, budget: cmp.Or(pr.Shrinks, 24)}
	if pr.isControl(t) {
		sh.budget = cmp.Or(pr.Shrinks, 6)
	}
	if !s.pooled() {
		s = &series{figures: []Figure{s.figures[pr.start(s)]}}
	}
	if !s.pooled() || !pr.varied {
		sh.found = fmt.Sprintf("counterexample %+v: %v", value, s)
		sh.seen = []verdict[C]{{value, sh.found}}
	}
	if s.pooled() {
		// One case must fail alone, on as many streams as the pool had.
		sh.first, sh.streams, sh.budget = 0, min(pr.met, 4*pr.Count), sh.budget/6
		if pr.isControl(t) {
			sh.budget = 0
		}
	}
	sh.shrink(ctx, words)
	return cmp.Or(sh.found, fmt.Sprintf("on average%s, %v", s.where, s)), sh.err
}

// start returns the place of the figure to shrink from: the worst one. If that is
// at a corner, whose tape has few smaller ones, another that fails is taken.
func (pr *proof[C]) start(s *series) int {
	worst := s.worst()
	if pr.cases[s.cases[worst]].corner && !s.pooled() {
		for i, f := range s.figures {
			if !pr.cases[s.cases[i]].corner && f.kind.size(f.used()) > s.tolerance {
				return i
			}
		}
	}
	return worst
}

// A shrinker lowers the words of a tape for as long as its case fails. It
// counts the cases that it judges, not the time, so its result repeats.
type shrinker[C any] struct {
	*proof[C]
	control string
	// A case is judged on so many streams, numbered from first.
	first, streams int
	budget         int

	seen  []verdict[C]
	found string
	err   error
}

type verdict[C any] struct {
	value C
	// failure is empty if the case passes.
	failure string
}

func (sh *shrinker[C]) shrink(ctx context.Context, words tape) {
	// A wrong formula is most often wrong in the simplest case of all.
	if sh.fails(ctx, make(tape, len(words))) || !sh.fails(ctx, words) {
		return
	}
	for before := (tape{}); sh.budget > 0 && !slices.Equal(before, words); {
		before = slices.Clone(words)
		for i, read := 0, wordsRead(sh.Cases, words); i < read && sh.budget > 0; i++ {
			words = sh.cut(ctx, words, i)
			sh.lower(ctx, words, i)
		}
	}
}

// cut removes a few words from place i on, if the case still fails: an element of a slice, say.
func (sh *shrinker[C]) cut(ctx context.Context, words tape, i int) tape {
	read := wordsRead(sh.Cases, words)
	for size := 1; size <= 8 && i+size <= read; size++ {
		shorter := slices.Concat(words[:i], words[i+size:], make(tape, size))
		if readsAll(sh.Cases, shorter[:read-size]) && sh.fails(ctx, shorter) {
			return shorter
		}
	}
	return words
}

// lower makes word i as small as it can. A generator reads only a word's low
// bits, so the high ones are cleared first, and what is left is bisected.
func (sh *shrinker[C]) lower(ctx context.Context, words tape, i int) {
	try := func(w uint64) bool {
		w, words[i] = words[i], w
		if sh.fails(ctx, words) {
			return true
		}
		words[i] = w
		return false
	}
	if words[i] == 0 || try(0) {
		return
	}
	for words[i] > 1 && try(words[i]&^(1<<(bits.Len64(words[i])-1))) {
	}
	for low := uint64(0); low+1 < words[i]; {
		if middle := low + (words[i]-low)/2; !try(middle) {
			low = middle
		}
	}
}

// fails reports whether a tape's case is a counterexample. Each case is judged
// once, and when the budget is spent, new ones count as passing.
func (sh *shrinker[C]) fails(ctx context.Context, words tape) bool {
	value, err := draw(sh.Cases, words)
	if err != nil {
		return false
	}
	at := slices.IndexFunc(sh.seen, func(v verdict[C]) bool { return reflect.DeepEqual(v.value, value) })
	if at < 0 {
		if sh.budget <= 0 {
			return false
		}
		sh.budget--
		at, sh.seen = len(sh.seen), append(sh.seen, verdict[C]{value, sh.failure(ctx, value)})
	}
	sh.found = cmp.Or(sh.seen[at].failure, sh.found)
	return sh.seen[at].failure != ""
}

// failure judges a case, and says how it fails, if it does.
func (sh *shrinker[C]) failure(ctx context.Context, value C) string {
	figures, err := sh.judge(ctx, slices.Repeat([]C{value}, sh.streams), sh.first)
	if err != nil {
		sh.err, sh.budget = err, 0
		return ""
	}
	t := tally{tolerance: sh.pass.Tolerance}
	for _, f := range slices.Concat(figures...) {
		if f.control == sh.control {
			t.add(f, 0, profile{})
		}
	}
	if t.error(miss).Low <= sh.pass.Tolerance {
		return ""
	}
	return fmt.Sprintf("counterexample %+v: %v", value, t.worst())
}
