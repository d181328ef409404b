package sketch

import (
	"encoding/binary"
	"errors"
	"math"
)

// MarshalBinary encodes a table that has not been sealed, for another process of the same program. Unlike [Stored], it is no lasting format.
func (l *Table) MarshalBinary() (data []byte, _ error) {
	for r, note := range l.unsorted.All {
		data = binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(data, r.Key), math.Float64bits(r.Value.Norm))
		data = append(binary.LittleEndian.AppendUint32(r.Value.Pack(data), uint32(len(note))), note...)
	}
	return data, nil
}

// UnmarshalBinary decodes what [Table.MarshalBinary] gave.
func (l *Table) UnmarshalBinary(data []byte) error {
	const head = 8 + 8 + PackedSize + 4
	for *l = (Table{}); len(data) > 0; {
		if len(data) < head || len(data)-head < int(binary.LittleEndian.Uint32(data[head-4:])) {
			return errors.New("the sketches of a shard were cut short")
		}
		e, end := Unpack(data[16:]), head+int(binary.LittleEndian.Uint32(data[head-4:]))
		e.Key, e.Norm = binary.LittleEndian.Uint64(data), math.Float64frombits(binary.LittleEndian.Uint64(data[8:]))
		l.add(e, data[head:end])
		data = data[end:]
	}
	return nil
}
