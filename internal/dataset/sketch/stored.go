package sketch

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
)

// StoredRows is the most entries that a report holds. In base64 they take 860 kB; and if a tenth have been
// deleted and none has moved, the rest still show at 99% that under 0.1% of all the rows have.
const StoredRows = 7000

// Method names the hash of ids, the projection and the layout of an entry.
const Method = "xxh64-fold32-v1"

// packedSize is the length of an entry as it is stored, without its key. The last textSize bytes are its text's hash.
const packedSize, textSize = 12 + 2*Width + textSize, 8

// pack appends the entry, without its key. Of the norm it keeps the upper half: its whole range, to six digits.
func (e *Entry) pack(b []byte) []byte {
	b = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(b, uint32(math.Float64bits(e.Norm)>>32)), e.Row)
	b = binary.LittleEndian.AppendUint16(binary.LittleEndian.AppendUint16(b, e.Peak), e.Filled)
	for _, v := range e.Sketch {
		b = binary.LittleEndian.AppendUint16(b, uint16(v))
	}
	return binary.LittleEndian.AppendUint64(b, uint64(e.Text))
}

// unpack returns the entry at the start of b, but for its key.
func unpack(b []byte) Entry {
	e := Entry{
		Norm: math.Float64frombits(uint64(binary.LittleEndian.Uint32(b)) << 32), Row: binary.LittleEndian.Uint32(b[4:]), Peak: binary.LittleEndian.Uint16(b[8:]), Filled: binary.LittleEndian.Uint16(b[10:]),
		Text: Text(binary.LittleEndian.Uint64(b[packedSize-textSize:])),
	}
	for k := range e.Sketch {
		e.Sketch[k] = int16(binary.LittleEndian.Uint16(b[12+2*k:]))
	}
	return e
}

// admits reports whether an entry that was stored can follow those of the outline.
func (o *Outline) admits(e *Entry) bool {
	return (o.Count == 0 || e.Key > o.Last) && !(e.Norm < 0) && !math.IsInf(e.Norm, 0)
}

// Stored is a table as a report holds it: the entries with the lowest keys, and no id or group.
type Stored struct {
	Method string `json:"method"`
	Traits
	// Entries holds each key and its packed entry, by rising key. The hashes of their texts, if any, are apart.
	Entries    []byte `json:"entries"`
	TextHashes []byte `json:"text_hashes,omitempty"`
}

// Store returns what a report keeps of a table with ids.
func (l *Table) Store() Stored {
	s := Stored{Method: Method, Traits: l.Traits}
	for i := range min(l.Len(), StoredRows) {
		e := l.At(i)
		packed := e.pack(nil)
		if s.Entries = append(binary.LittleEndian.AppendUint64(s.Entries, e.Key), packed[:packedSize-textSize]...); l.Texts {
			s.TextHashes = append(s.TextHashes, packed[packedSize-textSize:]...)
		}
	}
	return s
}

// UnmarshalJSON refuses a summary that cannot be opened.
func (s *Stored) UnmarshalJSON(text []byte) error {
	type plain Stored
	if err := json.Unmarshal(text, (*plain)(s)); err != nil {
		return fmt.Errorf("%w: %w", errDamaged, err)
	}
	_, err := s.Open()
	return err
}

var errDamaged = errors.New("the summary of rows is damaged")

// Open returns the table that was stored.
func (s Stored) Open() (*Table, error) {
	const keySize = 8
	const size = keySize + packedSize - textSize
	switch n := min(max(s.Records, 0), StoredRows); {
	case s.Method != Method:
		return nil, fmt.Errorf("the summary of rows was made by the method %.40q, which this release does not know", s.Method)
	case len(s.Entries) != n*size || s.Texts && len(s.TextHashes) != n*textSize:
		return nil, fmt.Errorf("%w: it should have %d entries", errDamaged, n)
	case n == 0 || min(float64(s.Dims), float64(s.Dead), s.Step) < 0:
		return nil, fmt.Errorf("%w: it has no rows, or a negative size", errDamaged)
	}
	l := &Table{Traits: s.Traits, Outline: Outline{Named: true}}
	for k := range len(s.Entries) / size {
		var packed [packedSize]byte
		if copy(packed[:], s.Entries[k*size+keySize:(k+1)*size]); s.Texts {
			copy(packed[packedSize-textSize:], s.TextHashes[k*textSize:])
		}
		e := unpack(packed[:])
		e.Key = binary.LittleEndian.Uint64(s.Entries[k*size:])
		if !l.admits(&e) {
			return nil, fmt.Errorf("%w: entry %d is out of order, or has no possible norm", errDamaged, k)
		}
		l.entries.Append(e, nil)
		l.extend(outlineOf(&e, nil))
	}
	return l, nil
}
