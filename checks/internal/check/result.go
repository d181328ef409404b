package check

// A Finding is what a check saw. The verdict rule makes a [Result] of it.
type Finding struct {
	// Case names the generator or the control, where a check has several.
	Case string
	// Control marks an input, or a wrong formula, that the check must reject.
	Control bool
	// Measured and Expected are the two metrics compared, where there are such.
	Measured, Expected *float64
	// Error is how far the measurement is from the claim, and Low and High
	// bound its 99% interval. An exact error has all three equal.
	Error, Low, High float64
	// DefaultMinimum says that the user gave no minimum to a check with a [Gate.Floor]. Only a FAIL then fails the run.
	DefaultMinimum bool
	// Tolerance, if it is set, replaces the check's for this case. It comes from [Pass.ToleranceOr].
	Tolerance float64
	// Certain says that some of the error is damage beyond doubt, which no tolerance allows.
	Certain bool
	// Resolution is the least error of a theorem's formula, as a share of it, that
	// would have failed on the same measurements. Zero is none that is known.
	Resolution float64
	// Rows is how many rows or documents the metrics rest on.
	Rows int
	// Note is shown whatever the verdict.
	Note string
	// Advice is added unless the check passes: what was seen, and what to try.
	Advice string
	// Causes say what broke, and in which rows. The report has them if the finding fails the run.
	Causes []Cause
	// Plot is the finding's picture in the HTML report.
	Plot *Plot
}

// A Result is the verdict on one case of one check. An absent metric is nil.
type Result struct {
	ID        string   `json:"id"`
	Case      string   `json:"case"`
	Subject   string   `json:"subject"`
	Verdict   Verdict  `json:"verdict"`
	Measured  *float64 `json:"measured"`
	Expected  *float64 `json:"expected"`
	Error     *float64 `json:"error"`
	Low       *float64 `json:"low"`
	High      *float64 `json:"high"`
	Tolerance float64  `json:"tolerance"`
	Note      string   `json:"note"`
	Unit      Unit     `json:"unit,omitempty"`
	Rows      int      `json:"rows,omitempty"`
	// Resolution and DefaultMinimum are those of the finding.
	Resolution     float64 `json:"resolution,omitempty"`
	DefaultMinimum bool    `json:"default_minimum,omitempty"`
	// Required marks a skipped check that the user asked for, and which therefore fails the run.
	Required bool `json:"required,omitempty"`
	// Causes are those of the finding. A report stores them apart, with those of the other results.
	Causes []Cause `json:"-"`
	// Claim and Plot are for display, and are not stored.
	Claim string `json:"-"`
	Plot  *Plot  `json:"-"`
}

// A Measure is a metric with no claim attached, and its 99% interval if it has one.
type Measure struct {
	ID      string   `json:"id"`
	Case    string   `json:"case"`
	Subject string   `json:"subject"`
	Value   float64  `json:"value"`
	Low     *float64 `json:"low"`
	High    *float64 `json:"high"`
	Note    string   `json:"note,omitempty"`
	Unit    Unit     `json:"unit,omitempty"`
	Rows    int      `json:"rows,omitempty"`
	// Check is the id of the check that recorded the measure.
	Check string `json:"check,omitempty"`
	// The classifier that a predicted accuracy is for.
	TrainSize int      `json:"train_size,omitempty"`
	Gamma     float64  `json:"gamma,omitempty"`
	Bandwidth float64  `json:"bandwidth,omitempty"`
	Threshold *float64 `json:"threshold,omitempty"`
	// The search that a recall is for, the bytes of a row, and the recall that the error law gives.
	Codec      string   `json:"codec,omitempty"`
	Rescore    int      `json:"rescore,omitempty"`
	CorpusRows int      `json:"corpus_rows,omitempty"`
	Bytes      int      `json:"bytes,omitempty"`
	Predicted  *float64 `json:"predicted,omitempty"`
}

// An Outcome is everything that a run found. Controls are among the results.
type Outcome struct {
	Results  []Result  `json:"results"`
	Measures []Measure `json:"measures"`
	Warnings []string  `json:"warnings"`
	// Answers are the sentences that a report begins with.
	Answers []string `json:"answers,omitempty"`
	Kept    Kept     `json:"kept,omitempty"`
	// Streamed describes the sources of a corpus. A report lists them among its inputs.
	Streamed []Streamed `json:"-"`
}
