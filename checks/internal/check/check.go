package check

import (
	"cmp"
	"context"
	"slices"
	"strings"
)

// A Check is one claim, and the means to test it.
type Check struct {
	// ID is "family/name".
	ID  string
	Doc Doc
	// Needs says which inputs the check is for.
	Needs Need
	// Unit is that of the error and the tolerance.
	Unit Unit
	// Tolerance is the largest error that passes, unless the settings give another.
	Tolerance float64
	// Method is the version of the method. Raise it when a change moves the check's metrics on
	// the same input: they are then not compared with those of a baseline that has another.
	Method int
	// Gate says how the metrics decide a run, alone and against a baseline.
	Gate Gate
	// Run reports through the Pass. A claim that does not hold is a finding;
	// an error means that the check itself broke.
	Run func(context.Context, *Pass) error
	// Reads says which parts of a [Shared] value the check takes, so that one
	// sweep can compute what all the selected checks need: see [Pass.Reads].
	Reads Parts

	detectors []Detector
}

// Parts is a set of bits, to which a [Shared] value gives its own meanings.
type Parts uint64

// Doc explains a check. It is the text of "verify explain" and of the manual.
type Doc struct {
	// Claim is what is asserted, in one plain sentence.
	Claim string
	// Method gives the formula, the measurement and the interval.
	Method string
	// Tolerance gives the reason for the default tolerance.
	Tolerance string
	// Failure says what a FAIL means in practice, and what a PASS does not.
	Failure string
}

// A Need is the kind of input that a check is for.
type Need int

const (
	// NeedsSet marks a check of an embedding set.
	NeedsSet Need = iota
	// NeedsReference marks a comparison of a set with an earlier embedding of its rows.
	NeedsReference
	// NeedsWords marks a check of word vectors.
	NeedsWords
	// NeedsNothing marks a theorem, which generates its own cases.
	NeedsNothing
	// NeedsEarlier marks a comparison of each row with its earlier self: in a reference or, given ids, in a baseline.
	NeedsEarlier
	// NeedsIDs marks a comparison of a set that has ids with a reference or a baseline.
	NeedsIDs
	// NeedsTexts marks a check of a set that has texts.
	NeedsTexts
	// NeedsCorpus marks a search of a whole corpus.
	NeedsCorpus
	// NeedsCodecs marks a search of a corpus that has no reference, and so is compressed by the built-in codecs.
	NeedsCodecs
	// NeedsQueries marks a check of the queries of any corpus.
	NeedsQueries
	// NeedsIndex marks a check of a search that has an index, or an engine's results.
	NeedsIndex
	// NeedsJudgements marks a check of a search that has relevance judgements.
	NeedsJudgements
)

// Compares reports whether the need is that of a comparison with earlier vectors.
func (n Need) Compares() bool { return n == NeedsReference || n == NeedsEarlier || n == NeedsIDs }

// OfSet reports whether the need is that of a check of a set's rows.
func (n Need) OfSet() bool { return n == NeedsSet || n == NeedsTexts || n.Compares() }

// A Unit says how a metric is shown.
type Unit string

const (
	// Plain metrics are shown as they are.
	Plain Unit = ""
	// Share metrics are fractions, shown as percentages, and their differences as points.
	Share Unit = "share"
	// Allowance is the unit of a theorem's error: a fraction of what the worst
	// case allows. Its measured and expected metrics are plain.
	Allowance Unit = "allowance"
)

// builtin is filled while the families are initialised, and never changes after.
var builtin []Check

// Register makes a check built in. Each check's file calls it once, in a
// declaration. A check of your own needs no registering: add it to the list that you run.
func Register(c Check, detectors ...Detector) struct{} {
	c.detectors = detectors
	builtin = append(builtin, c)
	return struct{}{}
}

// All returns the registered checks, by family and then by name.
func All() []Check {
	families := []string{"health", "concentration", "universality", "lssvm", "recovery", "drift", "compress", "search"}
	rank := func(c Check) int {
		family, _, _ := strings.Cut(c.ID, "/")
		return slices.Index(families, family)
	}
	return slices.SortedFunc(slices.Values(builtin), func(a, b Check) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(a.ID, b.ID))
	})
}
