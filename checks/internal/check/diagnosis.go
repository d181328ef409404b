package check

import (
	"iter"

	"example.com/embedverify/internal/dataset/sketch"
)

// A RowSummary is what a report keeps of a set with ids, so that a later run can
// compare row with row: for up to 7,000 rows, a hash of the id, the length and a
// projection on 32 dimensions. Store it as JSON; its fields are internal.
type RowSummary = sketch.Stored

// A Diagnosis says why a run failed, and in which rows.
type Diagnosis struct {
	// Causes has the one that explains most first. It is empty if none fits.
	Causes []Cause
	// BadRows yields every row that is known to be bad, in order, and then the ids that are gone.
	BadRows iter.Seq[BadRow]
}

// A Cause is one kind of damage.
type Cause struct {
	// Cause is non-finite, zero-rows, one-vector, near-copies, lengths, dead-dims, overflow,
	// crowded, strays, wrong-ids, rows-changed, rows-missing, dims-changed or other-space.
	Cause string `json:"cause"`
	// Rows counts the rows that it explains.
	Rows int `json:"rows"`
	// Note says where the damage is and what was seen, and Advice what to do.
	Note   string `json:"note"`
	Advice string `json:"advice"`
	// BadRows yields the rows, if they are known. A row's Cause may be left empty.
	BadRows iter.Seq[BadRow] `json:"-"`
}

// A BadRow is a row, and what is wrong with it.
type BadRow struct {
	// Row counts from 0 over all the shards. It is −1 for an id that is gone.
	Row               int
	ID, Cause, Detail string
}
