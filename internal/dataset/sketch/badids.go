package sketch

import (
	"fmt"
)

// badIDs counts the rows without an id and those that repeat one, and has the first of each.
type badIDs struct {
	Blank, Repeats           int
	FirstBlank, First, Again int
	Repeated                 string
}

// see looks at the next entry. Previous is nil for the first.
func (b *badIDs) see(e, previous *Entry, id []byte) {
	switch row := int(e.Row); {
	case len(id) == 0:
		b.extend(badIDs{Blank: 1, FirstBlank: row})
	case previous != nil && e.Key == previous.Key:
		b.extend(badIDs{Repeats: 1, First: int(previous.Row), Again: row, Repeated: string(id)})
	}
}

func (b *badIDs) extend(more badIDs) {
	if more.Blank > 0 && (b.Blank == 0 || more.FirstBlank < b.FirstBlank) {
		b.FirstBlank = more.FirstBlank
	}
	if more.Repeats > 0 && (b.Repeats == 0 || more.Again < b.Again) {
		b.First, b.Again, b.Repeated = more.First, more.Again, more.Repeated
	}
	b.Blank, b.Repeats = b.Blank+more.Blank, b.Repeats+more.Repeats
}

// CheckIDs returns an error if only some rows have an id, or if two have the same.
// Locate names a row for a person.
func (l *Table) CheckIDs(locate func(row int) string) error {
	switch b := l.badIDs; {
	case l.Named && b.Blank > 0:
		return fmt.Errorf("row %s (counting from 0) has no id; every row needs one, and %d of %d have none", locate(b.FirstBlank), b.Blank, l.Len())
	case b.Repeats > 0:
		return fmt.Errorf("the id %.100q is repeated, on rows %s and %s (counting from 0); ids must be unique, and %d of %d repeat an earlier one",
			b.Repeated, locate(b.First), locate(b.Again), b.Repeats, l.Len())
	}
	return nil
}
