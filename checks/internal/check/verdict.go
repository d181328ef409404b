package check

import (
	"fmt"
	"math"
)

// A Verdict is the outcome of a check, or of a control.
type Verdict string

const (
	// Passed means that the error's whole interval is within the tolerance.
	Passed Verdict = "pass"
	// Failed means that the whole interval is beyond the tolerance.
	Failed Verdict = "fail"
	// Inconclusive means that the interval straddles the tolerance.
	Inconclusive Verdict = "inconclusive"
	// Skipped means that the check does not apply to the input.
	Skipped Verdict = "skipped"
	// Rejected means that a control failed its check, as it must.
	Rejected Verdict = "rejected"
	// NotRejected means that a control did not fail, so the check has shown nothing.
	NotRejected Verdict = "not-rejected"
)

// Decide is the verdict rule, for every check and control.
func Decide(low, high, tolerance float64, control bool) Verdict {
	switch {
	case control && low > tolerance:
		return Rejected
	case control:
		return NotRejected
	case low > tolerance:
		return Failed
	case high <= tolerance:
		return Passed
	}
	return Inconclusive
}

// toSettle says how many rows would move an inconclusive interval off the
// tolerance, if the error stayed where it is and the interval shrank as 1/√n.
// A run uses at most sample of them.
func toSettle(f Finding, tolerance float64, what string, sample int) string {
	reach := f.High - f.Error
	if f.Error > tolerance {
		reach = f.Error - f.Low
	}
	ratio := reach / (tolerance - f.Error)
	growth := ratio * ratio
	if !(growth <= 100) {
		return fmt.Sprintf("so near the tolerance that 100 times the %s would not settle it", what)
	}
	need := max(1.1, growth) * float64(f.Rows)
	step := math.Pow(10, max(0, math.Floor(math.Log10(need))-1))
	need = math.Ceil(need/step) * step
	note := fmt.Sprintf("about %.0f %s would settle it", need, what)
	switch {
	case need > MaxSample:
		note += ", which is more than --sample allows"
	case need > float64(sample):
		note += ", with a --sample as large"
	}
	return note
}
