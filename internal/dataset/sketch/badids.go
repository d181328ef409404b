package sketch

import (
	"fmt"
)

// badIDs counts the rows without an id and those that repeat one, and has the first of each.
type badIDs struct {
	blank, repeats           int
	firstBlank, first, again int
	repeated                 string
}

func (b *badIDs) see(e, previous *Entry, id []byte, hasPrevious bool) {
	switch row := int(e.Row); {
	case len(id) == 0:
		if b.blank++; b.blank == 1 || row < b.firstBlank {
			b.firstBlank = row
		}
	case hasPrevious && e.Key == previous.Key:
		if b.repeats++; b.repeats == 1 || row < b.again {
			b.first, b.again, b.repeated = int(previous.Row), row, string(id)
		}
	}
}

// CheckIDs returns an error if only some rows have an id, or if two have the same.
// Locate names a row for a person.
func (l *Table) CheckIDs(locate func(row int) string) error {
	switch b := l.badIDs; {
	case l.Named && b.blank > 0:
		return fmt.Errorf("row %s (counting from 0) has no id; every row needs one, and %d of %d have none", locate(b.firstBlank), b.blank, l.Len())
	case b.repeats > 0:
		return fmt.Errorf("the id %.100q is repeated, on rows %s and %s (counting from 0); ids must be unique, and %d of %d repeat an earlier one",
			b.repeated, locate(b.first), locate(b.again), b.repeats, l.Len())
	}
	return nil
}
