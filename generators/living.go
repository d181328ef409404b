package generators

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"pgregory.net/rapid"

	"example.com/embedverify/internal/stats/seed"
)

// A LivingCorpus is texts and their vectors, to which rows are added and in which
// texts are edited and deleted, night after night. Its nights are run in order against one history.
type LivingCorpus struct {
	rng   *rand.Rand
	model embedder
	// rows holds the vectors as the model gives them, without any night's noise.
	rows     []item
	accepted *Set
	made     int
}

// The least size of a living corpus, from which the built-in checks stop and name each of its faults.
const fewestLivingRows, fewestLivingDims = 800, 96

// NewLivingCorpus returns a corpus of short texts on six subjects, in an invented language.
// It needs at least 800 rows and 96 dimensions.
func NewLivingCorpus(rng *rand.Rand, rows, dims int) (*LivingCorpus, error) {
	const subjects = 6
	if rows < fewestLivingRows || dims < fewestLivingDims {
		return nil, fmt.Errorf("a living corpus needs %d rows and %d dimensions, not %d × %d", fewestLivingRows, fewestLivingDims, rows, dims)
	}
	model, err := newLanguage(rng, dims).embedder(0)
	if err != nil {
		return nil, err
	}
	c := &LivingCorpus{rng: rng, model: model}
	for range subjects {
		model.addSubject(rng)
	}
	c.grow(rows, c.anySubject)
	return c, nil
}

// LivingCorpora is the rapid generator of [NewLivingCorpus], with 800 to 1,200 rows.
func LivingCorpora() *rapid.Generator[*LivingCorpus] {
	return seededDraws(func(t *rapid.T, rng *rand.Rand) (*LivingCorpus, error) {
		rows := rapid.IntRange(fewestLivingRows, 1200).Draw(t, "rows")
		return NewLivingCorpus(rng, rows, rapid.SampledFrom([]int{fewestLivingDims, 128}).Draw(t, "dims"))
	})
}

// GoString keeps the vectors out of rapid's log.
func (c *LivingCorpus) GoString() string {
	return fmt.Sprintf("a living corpus of %d × %d", len(c.rows), c.model.dims)
}

// Live lets an event happen, and returns its nights. The last of them is sound: a fault is followed by its repair.
// If the corpus has had no night yet and the event needs one, its first night comes before.
func (c *LivingCorpus) Live(e Event) ([]*Night, error) {
	if e.happen == nil {
		return nil, fmt.Errorf("%q is not a built-in event", e.Name)
	}
	var first []*Night
	if c.accepted == nil && !e.first {
		first = []*Night{c.accept(c.tonight(), "first-night")}
	}
	nights, err := e.happen(c)
	return append(first, nights...), err
}

// Actions returns the corpus as a state machine for [rapid.T.Repeat], with an action for each of
// [Events]. Judge is called with each night in turn.
func (c *LivingCorpus) Actions(judge func(*rapid.T, *Night)) map[string]func(*rapid.T) {
	actions := map[string]func(*rapid.T){}
	for _, e := range Events() {
		actions[e.Name] = func(t *rapid.T) {
			c.rng = seed.Rand(rapid.Uint64().Draw(t, "seed"), e.Name, c.made)
			nights, err := c.Live(e)
			if err != nil {
				t.Fatal(err)
			}
			for _, night := range nights {
				judge(t, night)
			}
		}
	}
	return actions
}

func (c *LivingCorpus) anySubject() int { return 1 + c.rng.IntN(len(c.model.subjects)-1) }

// grow adds rows, and returns their numbers.
func (c *LivingCorpus) grow(count int, subject func() int) (rows []int) {
	for range count {
		text := c.model.text(c.rng, subject())
		rows = append(rows, len(c.rows))
		c.rows, c.made = append(c.rows, item{id: fmt.Sprint("doc-", c.made), text: text, values: c.model.embed(text)}), c.made+1
	}
	return rows
}

// A day is what was done to the texts before a night.
type day struct {
	// These list rows, rising.
	added, edited, kept []int
	// was holds the vectors from before the edits.
	was []item
}

// day deletes, edits and adds rows. An edit rewrites a text, or its second half.
func (c *LivingCorpus) day(added, edited, deleted int) day {
	c.rows = without(c.rows, slices.Sorted(slices.Values(c.rng.Perm(len(c.rows))[:deleted])))
	order := c.rng.Perm(len(c.rows))
	d := day{edited: slices.Sorted(slices.Values(order[:edited])), kept: slices.Sorted(slices.Values(order[edited:])), was: slices.Clone(c.rows)}
	for _, i := range d.edited {
		row, words := &c.rows[i], strings.Fields(c.model.text(c.rng, c.anySubject()))
		if old := strings.Fields(row.text); c.rng.IntN(2) == 0 {
			words = append(old[:len(old)/2], words[len(words)/2:]...)
		}
		row.text = strings.Join(words, " ")
		row.values = c.model.embed(row.text)
	}
	d.added = c.grow(added, c.anySubject)
	return d
}

// migrate embeds every text with the next model.
func (c *LivingCorpus) migrate() (err error) {
	if c.model, err = c.model.embedder(c.model.version + 1); err != nil {
		return err
	}
	for i, row := range c.rows {
		c.rows[i].values = c.model.embed(row.text)
	}
	return nil
}

// tonight returns a copy of the rows, with the noise of another processor.
func (c *LivingCorpus) tonight() *corpus {
	night := &corpus{rng: c.rng, rows: slices.Clone(c.rows)}
	for i := range night.rows {
		night.rows[i].values = slices.Clone(night.rows[i].values)
	}
	night.each(func(values []float64) { night.turn(values, 0.999999) })
	return night
}

func (c *LivingCorpus) night(rows *corpus, what string, causes ...string) *Night {
	after := setOf(&Set{Name: "a living corpus", Texts: []string{}}, rows.rows)
	return &Night{Before: c.accepted, After: after, What: what, Causes: causes, Damaged: rows.damaged}
}

func (c *LivingCorpus) accept(rows *corpus, what string) *Night {
	night := c.night(rows, what)
	c.accepted = night.After
	return night
}
