package history

import (
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"math/bits"

	"example.com/embedverify/internal/dataset/sketch"
)

// partRows is about the most rows in a part, which then takes some 12 MB.
const partRows = 1 << 17

// Rows are what a history is to hold: an entry for each row of a table of sketches, under its id.
type Rows struct {
	Sketches *sketch.Table
	Traits   sketch.Traits
	Entry    func(i int) sketch.Entry
}

// partOf returns which of some parts holds a key. They divide the range of keys evenly.
func partOf(key uint64, parts int) int {
	part, _ := bits.Mul64(key, uint64(parts))
	return int(part)
}

// writeRows writes the rows by rising key: for each the length of its id, the id, and its entry.
func writeRows(ctx context.Context, path string, run int, rows *Rows) ([]file, error) {
	l := rows.Sketches
	parts, i := make([]file, 1<<bits.Len(uint(max(0, l.Len()-1)/partRows))), 0
	var data []byte
	for k := range parts {
		var err error
		parts[k], err = writeFile(path, fmt.Sprintf("rows-%06d-%04d.bin", run, k), func(w io.Writer) error {
			for data = data[:0]; i < l.Len() && partOf(l.At(i).Key, len(parts)) == k; i++ {
				id, e := l.ID(i), rows.Entry(i)
				data = e.Pack(append(binary.AppendUvarint(data, uint64(len(id))), id...))
			}
			if _, err := w.Write(data); err != nil {
				return err
			}
			return ctx.Err()
		})
		if err != nil {
			return nil, err
		}
	}
	return parts, nil
}

func readRows(ctx context.Context, path string, a *accepted) (*sketch.Table, error) {
	if a.Method != sketch.Method {
		return nil, fmt.Errorf("its rows were sketched by the method %.40q, which this release does not know", a.Method)
	}
	l := &sketch.Table{Traits: a.Traits, Named: true}
	for _, part := range a.Parts {
		data, err := readFile(path, part)
		for err == nil && len(data) > 0 {
			size, n := binary.Uvarint(data)
			if n <= 0 || size > uint64(len(data)) || len(data)-n-int(size) < sketch.PackedSize {
				return nil, fmt.Errorf("%s ends within a row", part.Name)
			}
			id, rest := string(data[n:][:size]), data[n+int(size):]
			e := sketch.Unpack(rest)
			e.Key = sketch.KeyOf(id)
			err, data = l.Restore(e, id), rest[sketch.PackedSize:]
		}
		if err != nil {
			return nil, err
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
	}
	if l.Len() == 0 || !l.Whole() {
		return nil, fmt.Errorf("it has %d rows, and should have %d", l.Len(), l.Records)
	}
	return l, nil
}
