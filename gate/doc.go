// Package gate is the one run that the command and verifytest share. It chooses the
// checks, runs them, compares what they found with an earlier run, and decides.
//
// A [Record] holds what a run found, the rules of its checks and its [Decision].
// Only decision.go says what fails a run. Package report writes a record in its formats.
package gate
