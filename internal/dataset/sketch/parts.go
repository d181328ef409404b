package sketch

import (
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"math/bits"
	"path"

	"github.com/cespare/xxhash/v2"

	"example.com/embedverify/internal/dataset/remote"
)

// PartRows is about the most rows in a part, which then takes some 12 MB. Tests lower it.
var PartRows = 1 << 17

// PartsFor returns the number of parts for some rows: a power of two. The parts divide the range of keys evenly.
func PartsFor(rows int) int { return 1 << bits.Len(uint(max(0, rows-1)/PartRows)) }

// A File holds one part of a table.
type File struct {
	Name string
	Rows int
	// Checksum is set for a part of a history.
	Checksum string
	// Data holds the part if it has no name.
	Data []byte
}

// Checksum returns that of a history's file.
func Checksum(data []byte) string { return fmt.Sprintf("%016x", xxhash.Sum64(data)) }

// Damage is the error of a history's part that is not as it was written.
type Damage struct{ error }

// Writer returns the way to write a table's parts as a history holds them, and is for package variables. For each row, a part has the length
// of its id, the id, and the entry that is to be stored for it. A name is the prefix, the part's number and its checksum, so that no two runs fight over one.
func Writer[A any](name string, stored func(*Part, A) func(i int) Entry) func(ctx context.Context, files remote.Files, prefix string, m *Matching, args A) ([]File, error) {
	type order struct {
		Prefix string
		Args   A
	}
	write := newPass(name, func(ctx context.Context, files remote.Files, p *Part, o order) (File, error) {
		entry, data := stored(p, o.Args), make([]byte, 0, (p.to-p.from)*(packedSize+16))
		for i := p.from; i < p.to; i++ {
			id, _ := split(p.Now.noteAt(i))
			e := entry(i)
			data = e.pack(appendNote(data, id, nil))
		}
		f := File{Rows: p.to - p.from, Checksum: Checksum(data)}
		f.Name = fmt.Sprintf("%s-%04d-%s.bin", o.Prefix, p.number, f.Checksum)
		return f, files.Write(ctx, f.Name, data)
	})
	return func(ctx context.Context, files remote.Files, prefix string, m *Matching, args A) (written []File, err error) {
		err = write.run(ctx, files, m, order{prefix, args}, func(f File) error {
			written = append(written, f)
			return nil
		})
		// A worker cannot know that the arguments rest on rows which this process failed to fetch.
		return written, cmp.Or(err, m.Now.Err(), m.Was.Err())
	}
}

// read gives take the entries of a part, in the format of a history if it is stored.
func (f File) read(ctx context.Context, files remote.Files, stored bool, take func(e *Entry, note []byte)) (err error) {
	data := f.Data
	if f.Name != "" {
		if data, err = files.Read(ctx, f.Name); err != nil {
			return err
		}
	}
	if !stored {
		return unwrap(data, take)
	}
	if Checksum(data) != f.Checksum {
		return Damage{errors.New(path.Base(f.Name) + " does not match its checksum")}
	}
	for e := new(Entry); len(data) > 0; {
		size, n := binary.Uvarint(data)
		if n <= 0 || size > uint64(len(data)) || len(data)-n-int(size) < packedSize {
			return Damage{errors.New(path.Base(f.Name) + " ends within a row")}
		}
		note := data[:n+int(size)]
		*e, data = unpack(data[len(note):]), data[len(note)+packedSize:]
		e.Key = xxhash.Sum64(note[n:])
		take(e, note)
	}
	return ctx.Err()
}

// verify reads part k of a history, and refuses entries that are not in their places.
func verify(ctx context.Context, files remote.Files, parts []File, k int, take func(e *Entry, note []byte)) (o Outline, err error) {
	sound := true
	err = parts[k].read(ctx, files, true, func(e *Entry, note []byte) {
		sound = sound && o.admits(e) && remote.RangeOf(e.Key, len(parts)) == k
		o.extend(outlineOf(e, note))
		take(e, note)
	})
	if err == nil && !sound {
		err = Damage{errors.New(path.Base(parts[k].Name) + " has a row that is out of order, or has no possible norm")}
	}
	return o, err
}

type verified struct {
	Outline Outline
	Damage  string
}

var verifying = remote.Define("verify a history", func(ctx context.Context, files remote.Files, parts []File, k int) (verified, error) {
	o, err := verify(ctx, files, parts, k, func(*Entry, []byte) {})
	if damage, ok := errors.AsType[Damage](err); ok {
		return verified{Damage: damage.Error()}, nil
	}
	return verified{Outline: o}, err
})

// ReadParts returns the table that a [Writer] wrote. If files are workers, a table of several parts stays with them.
func ReadParts(ctx context.Context, files remote.Files, parts []File, t Traits) (l *Table, err error) {
	if w, ok := files.(remote.Workers); ok && len(parts) > 1 {
		var all []Stretch
		err = verifying(ctx, w, parts, len(parts), func(v verified) error {
			if v.Damage != "" {
				return Damage{errors.New(v.Damage)}
			}
			f := parts[len(all)]
			f.Rows = v.Outline.Count
			all = append(all, Stretch{Files: []File{f}, Outline: v.Outline})
			return nil
		})
		if err == nil {
			l, err = assemble(ctx, w, all, true)
		}
	} else {
		l = &Table{}
		for k := 0; k < len(parts) && err == nil; k++ {
			var o Outline
			o, err = verify(ctx, files, parts, k, func(e *Entry, note []byte) { l.entries.Append(*e, note) })
			l.extend(o)
		}
	}
	if err != nil {
		return nil, err
	}
	if l.Traits = t; l.Len() == 0 || !l.Whole() {
		return nil, Damage{fmt.Errorf("it has %d rows, and should have %d", l.Len(), l.Records)}
	}
	return l, nil
}
