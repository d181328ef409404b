package sketch

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
)

// StoredRows is the most entries that are stored. At 112 bytes each in base64
// they take 784 kB; and if a tenth have been deleted and none has moved, the
// rest still show at 99% that under 0.1% of all the rows have.
const StoredRows = 7000

// method names the hash of ids, the projection and the layout of an entry.
const method = "xxh64-fold32-v1"

// Stored is a ledger as a report holds it: the entries with the lowest keys, and no id or group.
type Stored struct {
	Method string `json:"method"`
	Traits
	// Entries holds a record for each, by rising key.
	Entries []byte `json:"entries"`
}

// A record is an entry as stored, in little-endian order.
type record struct {
	Key uint64
	// Length is the upper half of a float64: its whole range, to six digits.
	Length, Row  uint32
	Peak, Filled uint16
	Sketch       Sketch
}

// Store returns what a report keeps of a ledger with ids.
func (l *Ledger) Store() Stored {
	records := make([]record, min(l.count, StoredRows))
	for k := range records {
		e := l.At(int(l.byKey[k]))
		records[k] = record{e.Key, uint32(math.Float64bits(e.Length) >> 32), e.Row, e.Peak, e.Filled, e.Sketch}
	}
	entries, _ := binary.Append(nil, binary.LittleEndian, records) // a record has a fixed size, so this cannot fail
	return Stored{method, l.Traits, entries}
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

// Open returns the ledger that was stored.
func (s Stored) Open() (*Ledger, error) {
	if s.Method != method {
		return nil, fmt.Errorf("the summary of rows was made by the method %.40q, which this release does not know", s.Method)
	}
	records := make([]record, min(max(s.Records, 0), StoredRows))
	if n, err := binary.Decode(s.Entries, binary.LittleEndian, records); err != nil || n != len(s.Entries) {
		return nil, fmt.Errorf("%w: it should have %d entries", errDamaged, len(records))
	}
	if len(records) == 0 || min(float64(s.Dims), float64(s.Dead), s.Step) < 0 {
		return nil, fmt.Errorf("%w: it has no rows, or a negative size", errDamaged)
	}
	l := &Ledger{Traits: s.Traits, Named: true}
	for k, r := range records {
		e := Entry{r.Key, math.Float64frombits(uint64(r.Length) << 32), r.Row, r.Peak, r.Filled, r.Sketch}
		unordered := k > 0 && r.Key <= records[k-1].Key
		if unordered || e.Length < 0 || math.IsInf(e.Length, 0) {
			return nil, fmt.Errorf("%w, at entry %d", errDamaged, k)
		}
		l.push(e)
		l.byKey = append(l.byKey, uint32(k))
	}
	return l, nil
}
