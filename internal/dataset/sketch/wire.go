package sketch

import (
	"bytes"
	"encoding/gob"
	"slices"
)

// wire is a ledger on its way to another process of the same program. Unlike [Stored], it is no lasting format.
type wire struct {
	Pages             [][]Entry
	IDs, Groups       []byte
	IDEnds, GroupEnds []int
}

// MarshalBinary encodes a ledger that has not been sealed.
func (l *Ledger) MarshalBinary() ([]byte, error) {
	var b bytes.Buffer
	err := gob.NewEncoder(&b).Encode(wire{l.pages, l.ids.bytes, l.groups.bytes, l.ids.ends, l.groups.ends})
	return b.Bytes(), err
}

// UnmarshalBinary decodes what [Ledger.MarshalBinary] gave.
func (l *Ledger) UnmarshalBinary(data []byte) error {
	var w wire
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&w); err != nil {
		return err
	}
	*l = Ledger{pages: slices.Clip(w.Pages), ids: packedStrings{w.IDs, w.IDEnds}, groups: packedStrings{w.Groups, w.GroupEnds}}
	for _, page := range l.pages {
		l.count += len(page)
	}
	return nil
}
