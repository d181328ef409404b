package check

import (
	"context"
	"iter"

	"example.com/embedverify/internal/rowcheck/diagnose"
)

// A Diagnosis says why a run failed, and in which rows.
type Diagnosis struct {
	// Causes has the one that explains most first. It is empty if none fits.
	Causes []Cause
	// BadRows yields every row that is known to be bad, in order, and then the ids that are gone.
	BadRows     iter.Seq[BadRow]
	BadRowCount int
}

// A Cause is one kind of damage.
type Cause struct {
	// Cause is a short name that scripts can match, such as "wrong-ids".
	Cause string `json:"cause"`
	// Rows counts the rows that it explains. Estimated says that only a sample was looked at, and fewer are listed.
	Rows      int  `json:"rows"`
	Estimated bool `json:"estimated,omitempty"`
	// Note says where the damage is and what was seen, and Advice what to do.
	Note   string `json:"note"`
	Advice string `json:"advice"`
	// BadRows yields the rows, if they are known. A row's Cause may be left empty.
	BadRows iter.Seq[BadRow] `json:"-"`
}

// A BadRow is a row, and what is wrong with it.
type BadRow struct {
	// Row counts from 0 over all the shards. It is −1 for an id that is gone.
	// A check of a set may give either the row, which [generators.Set.Row] finds, or its id.
	Row               int
	ID, Cause, Detail string
}

// A Detector finds the rows behind the failure of a built-in check. It runs only
// when asked, since a check may fail by its baseline, and finding every row may cost another pass.
type Detector struct {
	Stage Stage
	// Certain marks rows that are known to be bad even if their check passes.
	Certain bool
	Detect  func(context.Context, *Pass, *diagnose.Diagnosis) error
}

// A Stage says how telling a detector's evidence is. A row keeps the first cause that it is given.
type Stage int

const (
	// Evident evidence needs no judgement, as that a row is all zeros.
	Evident Stage = iota
	// Compared evidence comes from a row's earlier vector.
	Compared
	// Repeated evidence is that many rows are one vector.
	Repeated
	// Alone evidence sets a row against the others.
	Alone
	// Reported evidence comes with a [Finding].
	Reported
	// WholeSet evidence names no row in particular.
	WholeSet
	// Last is for the rows that are bad for no known reason.
	Last
)

// DetectorsOf returns those that a check was registered with.
func DetectorsOf(c Check) []Detector { return c.detectors }
