package finding

import (
	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/stats"
)

// Of returns the finding whose error is e.
func Of(e stats.Estimate, rows int) check.Finding {
	return check.Finding{Error: e.Value, Low: e.Low, High: e.High, Rows: rows}
}

// Measure returns the measure whose value is e.
func Measure(id string, e stats.Estimate, unit check.Unit, rows int) check.Measure {
	return check.Measure{ID: id, Value: e.Value, Low: &e.Low, High: &e.High, Unit: unit, Rows: rows}
}
