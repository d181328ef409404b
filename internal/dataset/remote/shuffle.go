package remote

import (
	"context"
	"encoding/binary"
	"fmt"
	"iter"
	"math/bits"
)

// A Shuffle brings together the records whose keys lie in one range. Each sender writes files for each range, which its receiver reads.
type Shuffle struct {
	Prefix string
	Ranges int
	// Sent counts the files of each sender, for each range.
	Sent [][]int
}

// fileBytes is about the most that a sender or receiver holds at a time.
const fileBytes = 16 << 20

// RangeOf returns which of some equal ranges holds a key.
func RangeOf(key uint64, ranges int) int {
	k, _ := bits.Mul64(key, uint64(ranges))
	return int(k)
}

func (s Shuffle) name(sender, to, file int) string {
	return fmt.Sprintf("%s-%d-%d-%d", s.Prefix, sender, to, file)
}

// Send writes a sender's records, whose keys must not fall, and returns its line of Sent.
func (s Shuffle) Send(ctx context.Context, files Files, sender int, records iter.Seq2[uint64, []byte]) ([]int, error) {
	sent, to := make([]int, s.Ranges), 0
	var data []byte
	flush := func() (err error) {
		if len(data) > 0 {
			err = files.Write(ctx, s.name(sender, to, sent[to]), data)
			sent[to], data = sent[to]+1, data[:0]
		}
		return err
	}
	for key, record := range records {
		if next := RangeOf(key, s.Ranges); next != to || len(data) >= fileBytes {
			if err := flush(); err != nil {
				return nil, err
			}
			to = next
		}
		data = AppendRecord(data, key, record)
	}
	return sent, flush()
}

// Receive gives take the records of a range, sender by sender.
func (s Shuffle) Receive(ctx context.Context, files Files, to int, take func(key uint64, record []byte)) error {
	for sender, sent := range s.Sent {
		for file := range sent[to] {
			data, err := files.Read(ctx, s.name(sender, to, file))
			if err == nil {
				err = EachRecord(data, take)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

const recordHead = 8 + 4

// AppendRecord appends a record with its key, for [EachRecord].
func AppendRecord(data []byte, key uint64, record []byte) []byte {
	return append(binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint64(data, key), uint32(len(record))), record...)
}

// EachRecord gives take the records that were appended to some data.
func EachRecord(data []byte, take func(key uint64, record []byte)) error {
	for len(data) > 0 {
		if len(data) < recordHead || len(data)-recordHead < int(binary.LittleEndian.Uint32(data[8:])) {
			return fmt.Errorf("a worker's file ends %d bytes into a record", len(data))
		}
		end := recordHead + int(binary.LittleEndian.Uint32(data[8:]))
		take(binary.LittleEndian.Uint64(data), data[recordHead:end])
		data = data[end:]
	}
	return nil
}
