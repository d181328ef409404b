// Package report writes what a run found as a table, JSON, Markdown, JUnit XML or HTML.
//
// [New] makes a [Report] from the outcome of [checks.Run]. Its JSON is the only
// stored form: [Load] reads it back, and [Report.Compare] takes it as a baseline.
// Package gate decides the run; to load or write a report decides nothing.
//
// The package also writes the documentation of the checks ([Explain]) and the
// papers' figures ([SaveFigures]).
package report
