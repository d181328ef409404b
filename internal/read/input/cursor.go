package input

import (
	"context"
	"fmt"
	"io"
	"iter"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/table"
)

// A cursor gives the tags of a file, one for each row.
type cursor struct {
	tags
	next  func() (string, bool)
	stop  func()
	given int
	// err is what ended the file early.
	err error
}

// open begins a pass, which the caller must stop.
func (t *tags) open(ctx context.Context) *cursor {
	c := &cursor{tags: *t}
	c.next, c.stop = iter.Pull(func(yield func(string) bool) {
		if c.held != nil {
			for i := c.header; i < c.held.len() && yield(c.role.Spell(c.held.at(i), c.company)); i++ {
			}
			return
		}
		c.err = c.read(ctx, func(tag string) error {
			if !yield(tag) {
				return io.ErrClosedPipe
			}
			return nil
		})
	})
	return c
}

func (c *cursor) tag() (tag string, ok bool) {
	if tag, ok = c.next(); ok {
		c.given++
	}
	return tag, ok
}

// finish makes sure that there was a tag for each row, and no more but blank lines.
func (c *cursor) finish(o *generators.Origin, rows int) error {
	n := c.given
	for tag, ok := c.tag(); ok; tag, ok = c.tag() {
		if tag != "" || c.held != nil && c.held.at(c.header+c.given-1) != "" {
			n = c.given
		}
	}
	if !c.plain {
		n = c.given
	}
	switch {
	case c.err != nil:
		return c.err
	case n != rows:
		return countError{c.role, fmt.Errorf("%s: %s", c.name, c.miscount(o, n, rows))}
	case c.guessed:
		o.Warnings = append(o.Warnings, fmt.Sprintf("%s: took line 1, %s, for a header", c.name, cell.Quote(c.held.at(0))))
	}
	return nil
}

func (c *cursor) miscount(o *generators.Origin, n, rows int) string {
	subject := o.Files[0].Name
	if len(o.Files) > 1 {
		subject = fmt.Sprintf("the %d shards", len(o.Files))
	}
	counts := fmt.Sprintf("%s for the %s of %s", counted(n, c.role.Noun()), counted(rows, "row"), subject)
	switch {
	case c.role == table.Content && n == rows+1:
		return counts + "; if line 1 is a header, give --texts FILE:COLUMN"
	case c.role == table.Content && n > rows && c.plain:
		return counts + "; if a text may hold a line break, save the texts as JSON Lines"
	case n == rows-1 && c.guessed:
		return fmt.Sprintf("line 1 was taken for a name, but the rows need it; put a line %q above it", c.role.Noun())
	case c.header > 0:
		return fmt.Sprintf("a header, %s, and %s", cell.Quote(c.held.at(0)), counts)
	case n != rows+1 || !c.plain:
		return counts
	case c.role == table.Label:
		return fmt.Sprintf("%s; if line 1 is a header, give --label-column %s", counts, cell.Quote(c.held.at(0)))
	}
	return fmt.Sprintf("%s; if line 1 is a header, give --%ss %s", counts, c.role.Noun(), cell.Quote("FILE:"+c.held.at(0)))
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
