package check

// A Gate says how a check's metrics decide a run. With the zero value, a FAIL
// fails the run, and against a baseline the error may rise by half the tolerance.
type Gate struct {
	// Topic is the question that the check helps to answer.
	Topic Topic `json:"topic,omitempty"`
	// Floor marks a check whose error is the shortfall below a minimum that the
	// user set. The run fails unless it passes, and no baseline excuses it.
	Floor bool `json:"floor,omitempty"`
	// NeverMeant marks a fault that a run cannot accept into its history as a change that was meant.
	NeverMeant bool `json:"never_meant,omitempty"`
	// SameModel marks a check that any new model would fail. [Settings.NewModel] skips it.
	SameModel bool `json:"same_model,omitempty"`
	// Rejects names a control of the bundled sample, such as "tf-idf", that the check must reject.
	Rejects string `json:"rejects,omitempty"`
	// Error says how the check's error is compared with a baseline's.
	Error Rule `json:"error,omitzero"`
	// Measures names the check's measures that are compared too.
	Measures map[string]Rule `json:"measures,omitempty"`
}

// A Topic keeps one question apart from the others: many sound sets fail a check of the theory.
type Topic string

const (
	// Other is the topic of a check that names none.
	Other Topic = ""
	// Soundness asks whether the vectors are broken.
	Soundness Topic = "soundness"
	// Theory asks whether the theory describes the vectors. Such a check fails a run only
	// if the user selects it by a pattern or gives it a tolerance, or if it is worse than in a baseline.
	Theory Topic = "theory"
)

// A Rule says how a metric is compared with its baseline. A change must pass two
// tests: disjoint intervals show that it is not chance, and Drift that it
// matters, however many rows have narrowed the intervals.
type Rule struct {
	// Drift is the largest change that does not matter. For a measure it is in
	// the measure's unit. For an error it is a share of the tolerance in force, by
	// default a half, so that a sound input is flagged on its way to failing.
	// A negative share allows no change.
	Drift float64 `json:"drift,omitempty"`
	// Proportion adds to Drift this share of the baseline's metric.
	Proportion float64 `json:"proportion,omitempty"`
	// Relative makes a measure's Drift the excess over 1 of the larger metric divided by the smaller.
	Relative bool `json:"relative,omitempty"`
	// Rose and Fell say what a move of a measure that way means, and what to try.
	// A move with nothing to say is an improvement. An error is worse when it rises.
	Rose string `json:"rose,omitempty"`
	Fell string `json:"fell,omitempty"`
	// Rows says how the metric depends on the number of rows.
	Rows RowEffect `json:"rows,omitempty"`
	// TwoClasses marks a metric of the two largest classes alone, which does not compare with one of another pair.
	TwoClasses bool `json:"two_classes,omitempty"`
	// SameModel marks a metric that differs between sound models. [Settings.NewModel] leaves it out of the comparison.
	SameModel bool `json:"same_model,omitempty"`
	// SupersededBy names checks that look at the same thing more closely. If all of them pass, the metric is not compared.
	SupersededBy []string `json:"superseded_by,omitempty"`
	// Optional marks a metric that a sound run may lack, so that it is never lost.
	Optional bool `json:"optional,omitempty"`
	// Absolute marks an error that is never compared: its own verdict decides.
	Absolute bool `json:"absolute,omitempty"`
	// Yardsticks names the cases of a measure that are not metrics of the user's vectors.
	Yardsticks []string `json:"yardsticks,omitempty"`
}

// A RowEffect is the way in which a metric depends on the number of rows.
type RowEffect string

const (
	// AnyRows metrics estimate the same thing from any number of rows.
	AnyRows RowEffect = ""
	// EqualRows metrics are compared only if the two counts are within 10%.
	EqualRows RowEffect = "equal"
	// LearningCurve metrics are accuracies. They are as EqualRows, but a fall that the counts cannot explain is still worse.
	LearningCurve RowEffect = "learning-curve"
	// Counted metrics are exact shares of all the rows. A pipeline that makes some bad
	// rows makes a varying number, so if the baseline has any, both get the interval of a sample.
	Counted RowEffect = "counted"
)
