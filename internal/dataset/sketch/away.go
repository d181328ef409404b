package sketch

import (
	"cmp"
	"context"
	"slices"
	"sync"

	"example.com/embedverify/internal/dataset/remote"
	"example.com/embedverify/internal/dataset/spill"
)

// An away table lies with workers. This process holds the entries that passes have sent it, and the parts that it had
// to fetch for any other. That is the first part, from which samples are taken; and seldom more, unless most rows are bad.
type away struct {
	// ctx is that of the run, which the table does not outlive.
	ctx     context.Context
	workers remote.Workers
	files   []File
	stored  bool

	mu   sync.Mutex
	held spill.Table[Entry]
	// places gives the place in held of each entry that is here.
	places map[uint32]uint32
	err    error
}

// Err returns the first failure of the workers that hold the table. Whatever was read from it since then is wrong.
func (l *Table) Err() error {
	if l == nil || l.away == nil {
		return nil
	}
	l.away.mu.Lock()
	defer l.away.mu.Unlock()
	return l.away.err
}

func (a *away) fail(err error) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.err = cmp.Or(a.err, err)
}

// entry returns an entry and its note. It is a zero row if it cannot be had.
func (a *away) entry(l *Table, i int) (*Entry, []byte) {
	if e, note := a.find(i); e != nil {
		return e, note
	}
	k := 0
	for end := a.files[0].Rows; end <= i; end += a.files[k].Rows {
		k++
	}
	fetch(l.paired(), k)
	e, note := a.find(i)
	return cmp.Or(e, &Entry{}), note
}

func (a *away) find(i int) (*Entry, []byte) {
	a.mu.Lock()
	defer a.mu.Unlock()
	place, ok := a.places[uint32(i)]
	if !ok {
		return nil, nil
	}
	return a.held.At(int(place)), slices.Clone(a.held.Note(int(place)))
}

// fetch does here what a worker would for a pass that sends all of one part.
func fetch(m *Matching, k int) {
	a := m.Now.away
	if m.Now.Err() != nil {
		return
	}
	t, matchings := tablesOf(m, nil)
	p, err := t.open(a.ctx, a.workers, k)
	defer p.close()
	if err != nil {
		a.fail(err)
		return
	}
	for i := p.from; i < p.to; i++ {
		p.Send(i)
	}
	p.sendGone()
	d, err := t.deliver(a.ctx, a.workers, p)
	a.fail(cmp.Or(err, d.unload(m.Now, matchings)))
}

// unload keeps what a worker has sent.
func (d delivery) unload(now *Table, matchings []*Matching) error {
	err := d.Now.unload(now)
	for k, c := range d.Earlier {
		err = cmp.Or(err, c.unload(matchings[k].Was))
		matchings[k].known.add(d.Pairs[k])
	}
	return err
}

func (c crate) unload(l *Table) error {
	a := l.away
	if a == nil {
		return nil
	}
	a.mu.Lock()
	defer a.mu.Unlock()
	return unwrap(c.Data, func(e *Entry, note []byte) {
		i := uint32(c.Numbers[0])
		if _, here := a.places[i]; !here {
			a.places[i] = uint32(a.held.Len())
			a.held.Append(*e, note)
		}
		c.Numbers = c.Numbers[1:]
	})
}

// Bring has workers send some entries, which rise. It does nothing to a table that is here.
func (l *Table) Bring(entries []int) {
	if l.away != nil && len(entries) > 0 {
		bring(l, entries)
	}
}

var bring = List("bring some rows", func(p *Part, entries []int) []int {
	from, _ := slices.BinarySearch(entries, p.from)
	to, _ := slices.BinarySearch(entries, p.to)
	p.sent = entries[from:to]
	return nil
})

// known holds the partners that workers have sent: those of entries of Now, and those of entries of Was.
type known struct {
	mu       sync.Mutex
	partners [2]map[int]int
}

func (k *known) add(pairs [][2]int) {
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, pair := range pairs {
		k.partners[0][pair[0]], k.partners[1][pair[1]] = pair[1], pair[0]
	}
}

func (k *known) find(side, i int) (int, bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	partner, ok := k.partners[side][i]
	return partner, ok
}

// partner returns that of an entry of a table that is one side of the matching. It is None if it cannot be had.
// That table has then failed too, or a search of it for rows that have partners would go on to fetch every part.
func (m *Matching) partner(side int, l *Table, i int) int {
	partner, ok := m.known.find(side, i)
	if !ok {
		fetch(m, remote.RangeOf(l.At(i).Key, len(m.Now.away.files)))
		if partner, ok = m.known.find(side, i); !ok {
			if l.away != nil {
				l.away.fail(m.Now.Err())
			}
			return None
		}
	}
	return partner
}
