package checks

import "example.com/embedverify/internal/stats"

// estimateFinding returns the finding whose error is e.
func estimateFinding(e stats.Estimate, rows int) Finding {
	return Finding{Error: e.Value, Low: e.Low, High: e.High, Rows: rows}
}

// estimateMeasure returns the measure whose value is e.
func estimateMeasure(id string, e stats.Estimate, unit Unit, rows int) Measure {
	return Measure{ID: id, Value: e.Value, Low: &e.Low, High: &e.High, Unit: unit, Rows: rows}
}
