package sketch

import (
	"encoding/binary"
	"errors"
	"math"
)

// MarshalBinary encodes a ledger that has not been sealed, for another process of the same program. Unlike [Stored], it is no lasting format.
func (l *Ledger) MarshalBinary() (data []byte, _ error) {
	for r, note := range l.unsorted.All {
		data = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(data, r.Key), math.Float64bits(r.Value.Length))
		data = append(binary.LittleEndian.AppendUint32(r.Value.Pack(data), uint32(len(note))), note...)
	}
	return data, nil
}

// UnmarshalBinary decodes what [Ledger.MarshalBinary] gave.
func (l *Ledger) UnmarshalBinary(data []byte) error {
	const head = 8 + 8 + PackedSize + 4
	for *l = (Ledger{}); len(data) > 0; {
		if len(data) < head || len(data)-head < int(binary.LittleEndian.Uint32(data[head-4:])) {
			return errors.New("the sketches of a shard were cut short")
		}
		e, end := Unpack(data[16:]), head+int(binary.LittleEndian.Uint32(data[head-4:]))
		e.Key, e.Length = binary.LittleEndian.Uint64(data), math.Float64frombits(binary.LittleEndian.Uint64(data[8:]))
		l.add(e, data[head:end])
		data = data[end:]
	}
	return nil
}
