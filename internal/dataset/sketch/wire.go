package sketch

import (
	"context"
	"encoding/binary"
	"fmt"
	"math"

	"example.com/embedverify/internal/dataset/remote"
)

// appendWire appends an entry, but for its key, as it travels between processes. Unlike [Stored], that is no lasting format, and it loses nothing.
func appendWire(b []byte, e *Entry, note []byte) []byte {
	return append(e.pack(binary.LittleEndian.AppendUint64(b, math.Float64bits(e.Norm))), note...)
}

func fromWire(key uint64, b []byte) (e Entry, note []byte) {
	e = unpack(b[8:])
	e.Key, e.Norm = key, math.Float64frombits(binary.LittleEndian.Uint64(b))
	return e, b[8+packedSize:]
}

// A parcel is some entries on their way to another process.
type parcel struct{ data, record []byte }

func (p *parcel) add(e *Entry, note []byte) {
	p.record = appendWire(p.record[:0], e, note)
	p.data = remote.AppendRecord(p.data, e.Key, p.record)
}

func unwrap(data []byte, take func(e *Entry, note []byte)) error {
	var e Entry
	return remote.EachRecord(data, func(key uint64, record []byte) {
		var note []byte
		e, note = fromWire(key, record)
		take(&e, note)
	})
}

// MarshalBinary encodes a table that has not been sealed, for another process of the same program.
func (l *Table) MarshalBinary() ([]byte, error) {
	var all parcel
	for r, note := range l.unsorted.All {
		all.add(&r.Value, note)
	}
	return all.data, nil
}

// UnmarshalBinary adds the entries that [Table.MarshalBinary] encoded.
func (l *Table) UnmarshalBinary(data []byte) error {
	return unwrap(data, func(e *Entry, note []byte) { l.add(*e, note) })
}

// Send hands the entries of a table that has not been sealed to a shuffle, which leaves it empty. It returns the sender's line of Sent.
func (l *Table) Send(ctx context.Context, files remote.Files, s remote.Shuffle, sender int) ([]int, error) {
	defer l.unsorted.Close()
	return s.Send(ctx, files, sender, func(yield func(uint64, []byte) bool) {
		var record []byte
		for r, note := range l.unsorted.All {
			if record = appendWire(record[:0], &r.Value, note); !yield(r.Key, record) {
				return
			}
		}
	})
}

// A Stretch is the parts of a table that one worker has written, and what is known of their entries.
type Stretch struct {
	Files   []File
	Outline Outline
	Texts   bool
	BadIDs  badIDs
}

// Receive sorts one range of a shuffle, and writes the parts that lie in it. The whole table is to have that many parts.
func Receive(ctx context.Context, files remote.Files, s remote.Shuffle, to, parts int) (Stretch, error) {
	l := &Table{}
	defer l.unsorted.Close()
	err := s.Receive(ctx, files, to, func(key uint64, record []byte) { l.add(fromWire(key, record)) })
	var written []File
	var part parcel
	first, rows := to*parts/s.Ranges, 0
	writeUpTo := func(end int) {
		for k := first + len(written); k < end && err == nil; k++ {
			f := File{Name: fmt.Sprintf("%s-part-%d", s.Prefix, k), Rows: rows}
			written, err = append(written, f), files.Write(ctx, f.Name, part.data)
			part.data, rows = part.data[:0], 0
		}
	}
	l.drain(func(e *Entry, note []byte) {
		if writeUpTo(remote.RangeOf(e.Key, parts)); err == nil {
			part.add(e, note)
			rows++
		}
	})
	writeUpTo(first + parts/s.Ranges)
	return Stretch{written, l.Outline, l.Texts, l.badIDs}, err
}

// Assemble returns the sealed table of some stretches. Unless it has but one part, its entries stay with the workers.
func Assemble(ctx context.Context, w remote.Workers, stretches []Stretch) (*Table, error) {
	return assemble(ctx, w, stretches, false)
}

func assemble(ctx context.Context, w remote.Workers, stretches []Stretch, stored bool) (*Table, error) {
	l := &Table{away: &away{ctx: ctx, workers: w, stored: stored, places: map[uint32]uint32{}}}
	for _, s := range stretches {
		l.extend(s.Outline)
		l.badIDs.extend(s.BadIDs)
		l.away.files, l.Texts = append(l.away.files, s.Files...), l.Texts || s.Texts
	}
	if l.Records = l.Len(); len(l.away.files) > 1 {
		return l, nil
	}
	here, err := l.layout().open(ctx, w, 0, 1)
	here.badIDs = l.badIDs
	return here, err
}
