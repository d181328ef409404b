package sketch

import (
	"context"
	"slices"

	"example.com/embedverify/internal/dataset/remote"
)

// A layout tells a worker where a table's parts are.
type layout struct {
	Traits  Traits
	Outline Outline
	Files   []File
	Stored  bool
}

// layout holds the entries themselves if the table is here. It is then a baseline's, or has one part.
func (l *Table) layout() layout {
	if l.away != nil {
		return layout{l.Traits, l.Outline, l.away.files, l.away.stored}
	}
	var all parcel
	for i := range l.Len() {
		all.add(l.At(i), l.noteAt(i))
	}
	return layout{Traits: l.Traits, Outline: l.Outline, Files: []File{{Rows: l.Len(), Data: all.data}}}
}

// open returns a table that holds only the entries in one of some ranges of keys.
func (y layout) open(ctx context.Context, files remote.Files, k, ranges int) (*Table, error) {
	l := &Table{Traits: y.Traits, Outline: y.Outline}
	from, to := k*len(y.Files)/ranges, ((k+1)*len(y.Files)+ranges-1)/ranges
	for _, f := range y.Files[:from] {
		l.first += f.Rows
	}
	for _, f := range y.Files[from:to] {
		if err := f.read(ctx, files, y.Stored, func(e *Entry, note []byte) {
			if at := remote.RangeOf(e.Key, ranges); at < k {
				l.first++
			} else if at == k {
				l.entries.Append(*e, note)
			}
		}); err != nil {
			return l, err
		}
	}
	return l, nil
}

// tables are those of a pass: Now, and the earlier ones that it is matched with.
type tables struct {
	Now     layout
	Earlier []layout
	// Paired says that the pass is over the matching with the first earlier table.
	Paired bool
}

// tablesOf returns the tables of a pass over m, and the matching of each earlier one.
func tablesOf(m *Matching, others []*Matching) (tables, []*Matching) {
	t := tables{Now: m.Now.layout(), Paired: m.Was != nil}
	if t.Paired {
		others = slices.Insert(slices.DeleteFunc(others, func(o *Matching) bool { return o == m }), 0, m)
	}
	for _, o := range others {
		t.Earlier = append(t.Earlier, o.Was.layout())
	}
	return t, others
}

// open reads one part.
func (t tables) open(ctx context.Context, files remote.Files, k int) (*Part, error) {
	now, err := t.Now.open(ctx, files, k, len(t.Now.Files))
	p := &Part{Matching: now.paired(), number: k, from: now.first, to: now.first + now.entries.Len(), onWorker: true}
	if err == nil && t.Paired {
		p.Matching, err = t.join(ctx, files, p, 0)
		p.earlierFrom, p.earlierTo = p.Was.first, p.Was.first+p.Was.entries.Len()
	}
	return p, err
}

// close gives back the disk space of a part that was too large for memory.
func (p *Part) close() {
	if p.Now.entries.Close(); p.Was != nil {
		p.Was.entries.Close()
	}
}

// join matches a part with one of the earlier tables.
func (t tables) join(ctx context.Context, files remote.Files, p *Part, earlier int) (*Matching, error) {
	was, err := t.Earlier[earlier].open(ctx, files, p.number, len(t.Now.Files))
	m := &Matching{Now: p.Now, Was: was}
	m.merge(p.to, was.first+was.entries.Len(), nil, nil)
	return m, err
}

// A delivery holds the entries that a part has sent and, for each earlier table, their partners.
type delivery struct {
	Now     crate
	Earlier []crate
	// Pairs has the numbers of entries in Now and in the earlier table. Either may be None.
	Pairs [][][2]int
}

// A crate holds some entries of a table, with their numbers.
type crate struct {
	Numbers []int
	Data    []byte
}

func crateOf(l *Table, numbers []int) crate {
	var all parcel
	for _, i := range numbers {
		all.add(l.At(i), l.noteAt(i))
	}
	return crate{numbers, all.data}
}

func (t tables) deliver(ctx context.Context, files remote.Files, p *Part) (d delivery, err error) {
	if len(p.sent)+len(p.sentEarlier) == 0 {
		return d, nil
	}
	d.Now = crateOf(p.Now, p.sent)
	for k := range t.Earlier {
		m, partners := p.Matching, p.sentEarlier
		if k > 0 || !t.Paired {
			if m, err = t.join(ctx, files, p, k); err != nil {
				return d, err
			}
			partners = nil
		}
		var pairs [][2]int
		for _, j := range partners {
			pairs = append(pairs, [2]int{m.Later(j), j})
		}
		for _, i := range p.sent {
			if pairs = append(pairs, [2]int{i, m.Earlier(i)}); m.Earlier(i) != None {
				partners = append(partners, m.Earlier(i))
			}
		}
		d.Earlier, d.Pairs = append(d.Earlier, crateOf(m.Was, partners)), append(d.Pairs, pairs)
	}
	return d, nil
}
