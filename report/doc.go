// Package report holds what a run found, decides its exit status, compares it
// with a baseline, and writes it as a table, JSON, Markdown, JUnit XML or HTML.
//
// [New] makes a [Report] from the outcome of [checks.Run]. Its JSON is the only
// stored form: [Load] reads it back, and [Report.Compare] takes it as a baseline.
//
// The package also writes the documentation of the checks ([Explain]) and the
// papers' figures ([SaveFigures]).
package report
