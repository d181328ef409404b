// Package check is the core of package checks: what a check is, how it reports,
// and the rule that turns its report into a verdict.
//
// A [Check] is a value: an id, its documentation, what it needs, a tolerance
// and a function. The function reports how far a measurement is from what the
// theory says, with a 99% interval, and [Decide] makes the [Verdict].
//
// Package checks has the built-in checks, and names these types again, so most programs import only that one.
package check
