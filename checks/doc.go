// Package checks turns claims about embeddings into verdicts.
//
// A [Check] is a value: an id, its documentation, what it needs, a tolerance
// and a function. The function reports how far a measurement is from what the
// theory says, with a 99% interval, and one rule makes the [Verdict]: PASS if
// the whole interval is within the tolerance, FAIL if it is all beyond, and
// INCONCLUSIVE otherwise.
//
// [Run] applies checks to an [Input]. [All] lists the built-in ones, and checks
// of your own can be run beside them.
//
// "The paper" is that of Couillet et al. (2020), which package theory cites in full.
package checks
