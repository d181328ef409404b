package gate

import "example.com/embedverify/checks"

// A Comparison says how a run differs from its baseline.
type Comparison struct {
	// Version, Seed and Inputs are the baseline's.
	Version string   `json:"version"`
	Seed    uint64   `json:"seed"`
	Inputs  []Input  `json:"inputs"`
	Changes []Change `json:"changes"`
	// Omitted says what has no entry in Changes, though it might be expected to, and why.
	Omitted []string `json:"omitted,omitempty"`
	// History says that the baseline is the last accepted run of a history.
	History bool `json:"history,omitempty"`
	// Upgraded marks a baseline that another release made from the very same input. Vouched then
	// lists the checks that it lacks, or has by another method: whatever they find, it was accepted.
	Upgraded bool     `json:"upgraded,omitempty"`
	Vouched  []string `json:"vouched,omitempty"`
}

// A Change compares one metric of the baseline, a check's error or a measure,
// with the same metric now.
type Change struct {
	ID     string `json:"id"`
	Case   string `json:"case"`
	Status Status `json:"status"`
	// Check is the id of the check that gives the metric.
	Check string `json:"check,omitempty"`
	// Was is the baseline's verdict. It is empty for a measure.
	Was    checks.Verdict `json:"was,omitempty"`
	Before Reading        `json:"before"`
	// After is nil if the metric is lost.
	After *Reading `json:"after"`
	// Allowed is the drift tolerance, in the metric's own unit. Detectable is the smallest
	// change that would have counted as worse, which is larger where the intervals are wide.
	Allowed    float64     `json:"allowed"`
	Detectable float64     `json:"detectable"`
	Unit       checks.Unit `json:"unit,omitempty"`
	Note       string      `json:"note"`
	// Expected marks a metric that cannot be compared through no fault of the run, as after a change of method.
	Expected bool `json:"expected,omitempty"`
}

// A Reading is a metric within its 99% interval, and the rows that it rests on.
type Reading struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
	Rows  int     `json:"rows,omitempty"`
}

// A Status is the outcome of comparing one metric with the baseline.
type Status string

const (
	// Same means that the intervals overlap, or that the change is within the drift tolerance.
	Same Status = "same"
	// Better and Worse mean that the intervals are disjoint and the change is past the drift tolerance.
	// A check that passed in the baseline and fails now is Worse too.
	Better Status = "better"
	Worse  Status = "worse"
	// Lost means that the baseline has the metric, and its check was selected but did not give it.
	Lost Status = "lost"
	// Incomparable means that the two metrics do not estimate the same thing. The note says why.
	Incomparable Status = "incomparable"
)
