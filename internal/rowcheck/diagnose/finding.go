package diagnose

import (
	"fmt"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/stats"
)

// NotFinite is the finding about rows that are null or not finite.
func NotFinite(rows []int) Finding {
	return Finding{Cause: NonFinite, Rows: rows, What: "the vector is null or not finite"}
}

// Zero is the finding about rows that are all zeros.
func Zero(rows []int) Finding {
	return Finding{Cause: ZeroRows, Rows: rows, What: "the vector is all zeros"}
}

// Shared is the finding about rows that hold one vector.
func Shared(rows []int) Finding {
	return Finding{Cause: OneVector, Rows: rows, What: "one vector, up to rounding, stands for many inputs"}
}

// Cut is the finding about dense rows that end in zeros.
func Cut(l *sketch.Table, rows []int) Finding {
	end := func(i int) float64 { return float64(l.At(i).Filled) }
	return Finding{
		Cause: DeadDims, Rows: rows, What: sprintf("the values from dimension %.0f on are 0", stats.MedianOf(rows, end)),
		Detail: func(i int) string { return fmt.Sprintf("0 from dimension %.0f on", end(i)) },
	}
}

// Dead describes some dead columns, of which there is at least one.
func Dead(columns []int) string {
	first, last := columns[0], columns[len(columns)-1]
	switch {
	case len(columns) <= 3:
		return "nothing varies in " + plural("dimension", columns) + " (counting from 0)"
	case last-first+1 <= len(columns):
		return sprintf("nothing varies in dimensions %d to %d (counting from 0)", first, last)
	}
	return sprintf("nothing varies in %d of the dimensions from %d to %d (counting from 0)", len(columns), first, last)
}

// A Finding puts some rows down to a cause.
type Finding struct {
	Cause Cause
	// Rows are rising.
	Rows []int
	// What says what is wrong with them, and Detail what is wrong with one, if there is more to say.
	What   string
	Detail func(row int) string
	// Advice, if set, replaces that of the cause.
	Advice string
	// Unseen lists the rows that could not have been found.
	Unseen []int
	// Partial is set if only the rows in Seen were looked at, and others may be as bad. It says how to have them all looked at.
	Partial string
	Seen    []int

	tolerated bool
}

// AmongMatched returns the finding as one that rests on earlier rows, of which a baseline holds only a sample.
func (c Finding) AmongMatched(m *sketch.Matching) Finding {
	if !m.Was.Whole() {
		c.Seen, c.Partial = m.Covered(), "a --history lists them all"
	}
	return c
}
