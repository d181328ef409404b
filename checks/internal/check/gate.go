package check

// A Gate says how a check's figures decide a run. With the zero value, a FAIL
// fails the run, and against a baseline the error may rise by half the tolerance.
type Gate struct {
	// Topic is the question that the check helps to answer.
	Topic Topic
	// Floor marks a check whose error is the shortfall below a minimum that the
	// user set. A shortfall then fails the run even if it is INCONCLUSIVE, and no baseline excuses it.
	Floor bool
	// SameModel marks a check that any new model would fail. [Settings.NewModel] skips it.
	SameModel bool
	// Rejects names a control of the bundled sample, such as "tf-idf", that the check must reject.
	Rejects string
	// Error says how the check's error is compared with a baseline's.
	Error Rule
	// Measures names the check's measures that are compared too.
	Measures map[string]Rule
}

// A Topic keeps one question apart from the others: many sound sets fail a check of the theory.
type Topic int

const (
	// Other is the topic of a check that names none.
	Other Topic = iota
	// Soundness asks whether the vectors are broken.
	Soundness
	// Theory asks whether the theory describes the vectors. With ids, a new
	// model or a search for recall, such a check is shown, and its own verdict does not fail the run.
	Theory
)

// A Rule says how a figure is compared with its baseline. A change must pass two
// tests: disjoint intervals show that it is not chance, and Drift that it
// matters, however many rows have narrowed the intervals.
type Rule struct {
	// Drift is the largest change that does not matter. For a measure it is in
	// the measure's unit. For an error it is a share of the tolerance in force, by
	// default a half, so that a sound input is flagged on its way to failing.
	// A negative share allows no change.
	Drift float64
	// Proportion adds to Drift this share of the baseline's figure.
	Proportion float64
	// Relative makes a measure's Drift the excess over 1 of the larger figure divided by the smaller.
	Relative bool
	// Rose and Fell say what a move of a measure that way means, and what to try.
	// A move with nothing to say is an improvement. An error is worse when it rises.
	Rose, Fell string
	// Rows says how the figure depends on the number of rows.
	Rows RowEffect
	// TwoClasses marks a figure of the two largest classes alone, which does not compare with one of another pair.
	TwoClasses bool
	// SameModel marks a figure that differs between sound models. [Settings.NewModel] leaves it out of the comparison.
	SameModel bool
	// Optional marks a figure that a sound run may lack, so that it is never lost.
	Optional bool
	// Absolute marks an error that is never compared: its own verdict decides.
	Absolute bool
	// Yardsticks names the cases of a measure that are not figures of the user's vectors.
	Yardsticks []string
}

// A RowEffect is the way in which a figure depends on the number of rows.
type RowEffect int

const (
	// AnyRows figures estimate the same thing from any number of rows.
	AnyRows RowEffect = iota
	// EqualRows figures are compared only if the two counts are within 10%.
	EqualRows
	// LearningCurve figures are accuracies. They are as EqualRows, but a fall that the counts cannot explain is still worse.
	LearningCurve
	// Counted figures are exact shares of all the rows. A pipeline that makes some bad
	// rows makes a varying number, so if the baseline has any, both get the interval of a sample.
	Counted
)
