// Package spill holds lists that may be longer than memory. Past a few megabytes, a list goes on in a temporary file.
//
// A record is a value without pointers, and a note of any length.
package spill

import (
	"slices"
	"sync/atomic"
	"unsafe"
)

const (
	// A page is small enough to be read for the sake of one record, and large enough that a scan makes few calls.
	pageBits = 8
	pageLen  = 1 << pageBits
	// A table caches cachedPages of those that it has written.
	cachedPages = 256
)

// Held is how many records a table keeps in memory, and a sorter sorts at a time. Tests lower it.
var Held = 1 << 17

// A Table is a list of records. Its zero value is empty. Once the last is appended, several goroutines may read it.
type Table[T any] struct {
	pages []slot[T]
	count int
	// file is shared by the runs of a sorter, which hold no page in memory.
	file  *file
	isRun bool
	cache []atomic.Pointer[page[T]]
}

// A slot is a page in memory, or else its place in the file.
type slot[T any] struct {
	held      *page[T]
	at, notes int64
}

type page[T any] struct {
	number int
	values []T
	// notes are end to end. Ends is nil if all are empty, or if they have not been read.
	ends  []uint32
	notes []byte
}

func (p *page[T]) add(v T, note []byte) {
	if len(note) > 0 || p.ends != nil {
		p.notes = append(p.notes, note...)
		p.ends = append(append(p.ends, make([]uint32, len(p.values)-len(p.ends))...), uint32(len(p.notes)))
	}
	p.values = append(p.values, v)
}

func (p *page[T]) note(k int) []byte {
	switch {
	case p.ends == nil:
		return nil
	case k == 0:
		return p.notes[:p.ends[0]]
	}
	return p.notes[p.ends[k-1]:p.ends[k]]
}

// Len returns the number of records.
func (t *Table[T]) Len() int { return t.count }

// Append adds a record. It keeps no reference to the note.
func (t *Table[T]) Append(v T, note []byte) {
	if t.count%pageLen == 0 {
		t.pages = append(t.pages, slot[T]{held: t.nextPage()})
	}
	t.pages[len(t.pages)-1].held.add(v, note)
	t.count++
}

// nextPage returns an empty page: the last one, if that could be written out. One that cannot stays in memory, where it is as good.
func (t *Table[T]) nextPage() *page[T] {
	if t.count == 0 {
		return &page[T]{} // A short table does not pay for a whole page.
	}
	last := &t.pages[len(t.pages)-1]
	if full := last.held; t.isRun || t.count > Held {
		if t.file == nil {
			t.file, t.cache = &file{}, make([]atomic.Pointer[page[T]], cachedPages)
		}
		if at, err := t.file.append(bytesOf(full.values), bytesOf(full.ends), full.notes); err == nil {
			*last = slot[T]{at: at, notes: int64(len(full.notes))}
			return &page[T]{values: make([]T, 0, pageLen), notes: full.notes[:0]}
		}
	}
	return &page[T]{values: make([]T, 0, pageLen)}
}

// Close empties the table, and gives its disk space back at once.
func (t *Table[T]) Close() {
	t.file.close()
	*t = Table[T]{}
}

// At returns a record's value, which the caller must not change.
func (t *Table[T]) At(i int) *T {
	p := t.pages[i>>pageBits].held
	if p == nil {
		p = t.cached(i>>pageBits, false)
	}
	return &p.values[i%pageLen]
}

// Note returns a record's note, which the caller must not change.
func (t *Table[T]) Note(i int) []byte {
	switch s := t.pages[i>>pageBits]; {
	case s.held != nil:
		return s.held.note(i % pageLen)
	case s.notes == 0:
		return nil
	}
	return t.cached(i>>pageBits, true).note(i % pageLen)
}

func (t *Table[T]) cached(number int, notes bool) *page[T] {
	// The number is scrambled, or readers that stay a round number of records apart would evict each other's pages.
	entry := &t.cache[uint64(number)*0x9e3779b97f4a7c15>>56%cachedPages]
	p := entry.Load()
	if p == nil || p.number != number || notes && p.ends == nil {
		p = t.read(number, notes, &page[T]{}) // A caller may still point into the page that it replaces.
		entry.Store(p)
	}
	return p
}

// read fills p with a page that was written, and returns it.
func (t *Table[T]) read(number int, notes bool, p *page[T]) *page[T] {
	s := t.pages[number]
	p.number, p.values, p.ends = number, slices.Grow(p.values[:0], pageLen)[:pageLen], nil
	at := t.file.read(s.at, bytesOf(p.values))
	if notes && s.notes > 0 {
		p.ends, p.notes = make([]uint32, pageLen), slices.Grow(p.notes[:0], int(s.notes))[:s.notes]
		t.file.read(t.file.read(at, bytesOf(p.ends)), p.notes)
	}
	return p
}

// bytesOf returns the memory of some values. Only this process reads them back.
func bytesOf[T any](values []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(*new(T))))
}
