package prove

import (
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"sort"
	"sync"
	"testing"

	"pgregory.net/rapid"
)

// A tape is the random words from which a generator makes a value. Rapid's
// generators make simpler values of smaller words.
type tape []uint64

// draw returns the value that g makes of a tape. It fails if the tape is too
// short, or if g refuses what is on it.
//
// rapid.Check takes its seed, its number of cases and its time for shrinking
// from flags of the whole process, which a user's own properties read at the
// same time. MakeFuzz is rapid's one entry that takes its randomness from the
// caller. It only logs to the test that it is given, so a blank one will do.
func draw[C any](g *rapid.Generator[C], words tape) (value C, err error) {
	initTesting()
	input := make([]byte, 0, 8*len(words))
	for _, w := range words {
		input = binary.LittleEndian.AppendUint64(input, w)
	}
	rapid.MakeFuzz(func(t *rapid.T) {
		defer func() {
			if r := recover(); r != (drawn{}) {
				err = fmt.Errorf("the generator gave no case: %v", r)
			}
		}()
		rapid.Custom(func(t *rapid.T) drawn {
			value = g.Draw(t, "case")
			panic(drawn{})
		}).Draw(t, "")
	})(new(testing.T), input)
	return value, err
}

// A panic with drawn leaves the outermost draw before rapid logs it, which would cost more than the draw.
type drawn struct{}

// initTesting lets a blank test log outside "go test". Inside it, it does nothing.
var initTesting = sync.OnceFunc(testing.Init)

// An origin is all that it takes to draw a case again.
type origin struct {
	seed uint64
	// corner makes each word of the tape the least or the greatest. Rapid then gives one end of a range or the other.
	corner bool
}

// drawSeeded returns a random value of g, and its tape. A tape that gives none
// is replaced by a longer one, which is not for a corner.
func drawSeeded[C any](g *rapid.Generator[C], from origin) (value C, words tape, err error) {
	rng := rand.NewPCG(from.seed, from.seed)
	for try := range 100 {
		words = make(tape, 128<<min(try, 10))
		for i := range words {
			if words[i] = rng.Uint64(); from.corner && try == 0 {
				words[i] = -(words[i] & 1)
			}
		}
		if value, err = draw(g, words); err == nil {
			break
		}
	}
	return value, words, err
}

// readsAll reports whether g reads a tape to its last word, and needs no more.
func readsAll[C any](g *rapid.Generator[C], words tape) bool {
	if _, err := draw(g, words); err != nil || len(words) == 0 {
		return err == nil
	}
	_, err := draw(g, words[:len(words)-1])
	return err != nil
}

// wordsRead returns how much of a tape g reads.
func wordsRead[C any](g *rapid.Generator[C], words tape) int {
	return sort.Search(len(words), func(n int) bool {
		_, err := draw(g, words[:n])
		return err == nil
	})
}
