package health

import (
	"context"
	"fmt"
	"strings"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/checks/internal/prepared"
	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/dataset/summary"
	"example.com/embedverify/internal/rowcheck/diagnose"
)

// countRows returns the check whose error is the share of rows with some fault.
func countRows(fault, advice string, of func(*summary.Summary) summary.Offenders) func(context.Context, *check.Pass) error {
	return func(ctx context.Context, p *check.Pass) error {
		set, err := prepared.Counted.Get(ctx, p)
		if err != nil {
			return err
		}
		f := offenders(set.Summary, fault, of(set.Summary))
		if f.Error > p.Tolerance {
			f.Note += "; " + advice
		}
		p.Report(f)
		return nil
	}
}

// offenders returns the finding whose error is the exact share of rows with some fault.
func offenders(s *summary.Summary, fault string, found summary.Offenders) check.Finding {
	share := float64(found.Count) / float64(s.Records())
	f := check.Finding{Measured: &share, Error: share, Low: share, High: share, Rows: s.Records()}
	if found.Count == 0 {
		return f
	}
	var first []string
	for _, row := range found.First {
		first = append(first, s.Locate(row))
	}
	if found.Count > len(first) {
		first = append(first, "…")
	}
	f.Note = fmt.Sprintf("%s: %d of %d rows (counting from 0, row %s)", fault, found.Count, s.Records(), strings.Join(first, ", "))
	return f
}

// counted is offenders, given all the rows.
func counted(s *summary.Summary, fault string, entries []int) check.Finding {
	rows := s.Sketches.Rows(entries)
	return offenders(s, fault, summary.Offenders{Count: len(rows), First: rows[:min(5, len(rows))]})
}

// blameRows returns the detector of the zero or non-finite rows whose entries pass a test.
func blameRows(finding func([]int) diagnose.Finding, test func(*sketch.Entry) bool) func(context.Context, *check.Pass, *diagnose.Diagnosis) error {
	return func(ctx context.Context, p *check.Pass, d *diagnose.Diagnosis) error {
		set, err := prepared.Counted.Get(ctx, p)
		if err == nil {
			d.Add(finding(set.Summary.Sketches.Empties(test)))
		}
		return err
	}
}
