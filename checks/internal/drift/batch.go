package drift

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/rowcheck/movement"
	"example.com/embedverify/internal/rowcheck/outlier"
)

const (
	// A share of a batch is taken of fewestInBatch rows or more, so that it takes fewestOdd to pass a tenth.
	fewestInBatch, fewestOdd = 25, 3
	// It takes fewestStill rows to say what is usual, and usualRows to say how often a row is repeated.
	fewestStill, usualRows = 50, 2000
	// A document that is added twice gives a few copies, and is no fault of the pipeline.
	fewestCopies = 10
)

// A batch is tonight's new and edited rows, set against those that have not moved.
type batch struct {
	prepared.Comparison
	// rows are those of the batch that have a direction, and are not stale.
	rows  []int
	usual outlier.ReferenceRange
	// Each of these lists the rows with one sign. Against a sampled baseline, the first four hold rows that are not known to be new too.
	empty, long, cut, alien []int
	// foreign lists the rows that, taken together, are from another model.
	foreign []int
	mixed   mixture
	// copies gives the row that each copy repeats.
	copies map[int]int
	// same and changed are the rows whose texts were embedded before.
	same, changed []movement.Known
	// unseen says why the rows could not be set against the others.
	unseen string
	// doubt says why rows of another model would not have shown, though the other signs were looked for.
	doubt string
}

var tonight = &check.Shared[*batch]{Compute: func(ctx context.Context, p *check.Pass) (*batch, error) {
	m, err := prepared.Moves.Get(ctx, p)
	if err != nil {
		return nil, err
	}
	b, stale := &batch{Comparison: m}, m.Stale()
	b.empty = b.unjudged(newlyEmpty(m.Matching))
	b.rows = slices.DeleteFunc(slices.Clone(m.Batch), func(i int) bool { return !m.Now.FiniteNonZero(i) || holds(stale, i) })
	if b.size() == 0 {
		return b, nil
	}
	b.same, b.changed = m.KnownTexts(b.rows)
	if m.Judged-len(m.Moved) < fewestStill {
		b.unseen = fmt.Sprintf("under %d rows are where they were", fewestStill)
		return b, nil
	}
	b.usual = outlier.FitReferenceRange(m.Now, m.IsStill)
	if b.cut = b.unjudged(b.usual.EndingEarlyIn(m.Now)); !p.Settings.Normalize {
		b.long = b.unjudged(b.usual.OddNormsIn(m.Now))
	}
	b.seekCopies()
	return b, b.seekAliens(ctx, p)
}}

func holds(rising []int, i int) bool {
	_, found := slices.BinarySearch(rising, i)
	return found
}

func (b *batch) unjudged(rows []int) []int { return slices.DeleteFunc(rows, b.IsJudged) }

// size returns the number of rows in the batch. Against a sampled baseline it is an estimate, and at least the growth.
func (b *batch) size() int {
	return max(len(b.Batch)*b.Was.Records/b.Was.Len(), b.Now.Records-b.Was.Records)
}

// seekCopies finds the rows that repeat another, if they are far more than this corpus usually has.
func (b *batch) seekCopies() {
	if len(b.rows) < fewestOdd {
		return
	}
	still := b.Now.Sample(usualRows, func(i int) bool { return b.Now.FiniteNonZero(i) && b.IsStill(i) })
	probes := slices.Concat(b.rows, still)
	copies, usual, otherTexts := map[int]int{}, 0, 0
	radius := outlier.RepeatRadius(b.Now)
	for k, j := range repeats(b.Matching, &b.Rule, len(probes), func(k int) sketch.Probe[bool] {
		return sketch.Probe[bool]{Entry: *b.Now.At(probes[k]), Within: radius, Tag: k < len(b.rows)}
	}) {
		switch i := probes[k]; {
		case j == sketch.None:
		case k >= len(b.rows):
			usual++
		default:
			if copies[i] = j; b.otherText(i, j) {
				otherTexts++
			}
		}
	}
	if !unusual(len(copies), len(b.rows), usual, len(still)) {
		return
	}
	if b.copies = copies; len(copies) < fewestCopies && otherTexts < fewestOdd && (b.Now.Texts || len(b.clumps()) == 0) {
		b.copies = nil
	}
}

// repeats finds another row that has a probe's vector. It must be an old one or, if the probe is tagged as of the batch, come before it.
var repeats = sketch.Lookup("repeats of new rows", func(p *sketch.Part, r *movement.Rule, probe *sketch.Probe[bool], j int) bool {
	other, judge := p.Now.At(j), movement.Judge{Matching: p.Matching, Rule: *r}
	return other.Row != probe.Entry.Row && outlier.Clump{Centre: &probe.Entry, Radius: probe.Within}.Holds(other) &&
		(!judge.InBatch(j) || probe.Tag && other.Row < probe.Entry.Row)
})

// clumps returns the vectors that several of the copies hold.
func (b *batch) clumps() []outlier.Clump {
	return outlier.Clumps(b.Now, slices.Sorted(maps.Keys(b.copies)))
}

// otherText reports whether two rows are known to have different words.
func (b *batch) otherText(i, j int) bool { return !b.Now.At(i).Text.SameWords(b.Now.At(j).Text) }
