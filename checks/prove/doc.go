// Package prove tests a theorem on generated cases. The built-in theorems are
// written with it, and one of your own gets the same table and baseline.
//
// A [Claim] has a rapid generator of cases, and a function that simulates one
// case and returns some figures, each a measurement beside what the theorem
// expects of it. [Theorem] makes a check of some claims and their controls.
//
// A [Figure] must hold in every case, unless it is pooled. A pooled figure must
// hold on average: its signed errors are averaged over the cases, so that noise
// falls and a bias stays. Cases are added until its 99% interval lies on one
// side of the allowance, and the claim fails if it never does. The allowance then
// need only cover what the formula leaves out, and a pass rules out an error of
// twice the allowance. A pool also fails if some range of its cases does.
//
// Three things make a theorem sharp:
//
//   - Isolate: give each term a claim in which it is nearly all of the sum.
//   - Pool whatever is noisy, with [Figure.Pooled].
//   - Climb: cancel the bias of a finite size, with [Climb].
//
// The result depends on the run's seed alone. Rapid's flags, which belong to
// the whole process, are never set, and have no effect on it.
package prove
