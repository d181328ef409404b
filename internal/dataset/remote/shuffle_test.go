package remote

import (
	"bytes"
	"cmp"
	"context"
	"math"
	"reflect"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/embedverify/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

// inMemory has the files that a shuffle needs.
type inMemory struct {
	Files
	held map[string][]byte
}

func (m inMemory) Read(_ context.Context, name string) ([]byte, error) { return m.held[name], nil }

func (m inMemory) Write(_ context.Context, name string, data []byte) error {
	m.held[name] = slices.Clone(data)
	return nil
}

type record struct {
	Key  uint64
	Data string
}

// shuffled returns what each range receives, and the number of files.
func shuffled(t rapid.TB, senders [][]record, ranges int) (received [][]record, written int) {
	s, files := Shuffle{Prefix: "p", Ranges: ranges}, inMemory{held: map[string][]byte{}}
	for sender, records := range senders {
		sent, err := s.Send(context.Background(), files, sender, func(yield func(uint64, []byte) bool) {
			for _, r := range records {
				if !yield(r.Key, []byte(r.Data)) {
					return
				}
			}
		})
		if s.Sent = append(s.Sent, sent); err != nil {
			t.Fatal(err)
		}
	}
	received = make([][]record, ranges)
	for to := range ranges {
		if err := s.Receive(context.Background(), files, to, func(key uint64, data []byte) {
			received[to] = append(received[to], record{key, string(data)})
		}); err != nil {
			t.Fatal(err)
		}
	}
	return received, len(files.held)
}

func TestEveryRecordArrivesOnceInItsRange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rangeBits := rapid.IntRange(0, 4).Draw(t, "bits of a range")
		records := rapid.Custom(func(t *rapid.T) record {
			// Rapid favours small numbers, so a key is drawn as a sixteenth of all the keys and a place within it.
			within := rapid.OneOf(rapid.Uint64Max(math.MaxUint64>>4), rapid.Just[uint64](math.MaxUint64>>4))
			return record{rapid.Uint64Max(15).Draw(t, "sixteenth")<<60 | within.Draw(t, "within"), rapid.StringN(0, 3, -1).Draw(t, "data")}
		})
		senders, want := rapid.SliceOfN(rapid.SliceOfN(records, 0, 20), 0, 4).Draw(t, "senders"), make([][]record, 1<<rangeBits)
		for _, sent := range senders {
			slices.SortStableFunc(sent, func(a, b record) int { return cmp.Compare(a.Key, b.Key) })
			for _, r := range sent {
				want[r.Key>>(64-rangeBits)] = append(want[r.Key>>(64-rangeBits)], r)
			}
		}
		if got, _ := shuffled(t, senders, len(want)); !reflect.DeepEqual(got, want) {
			t.Fatalf("the ranges received %v, and not %v", got, want)
		}
	})
}

func TestALargeRangeTakesSeveralFiles(t *testing.T) {
	sent := []record{{1, string(make([]byte, fileBytes))}, {1, "next"}, {2, "last"}}
	if got, files := shuffled(t, [][]record{sent}, 1); !slices.Equal(got[0], sent) || files != 2 {
		t.Errorf("%d records arrived, in %d files", len(got[0]), files)
	}
}

func TestAFileThatEndsWithinARecordIsRefused(t *testing.T) {
	whole := AppendRecord(nil, 7, bytes.Repeat([]byte{1}, 5))
	for end := 1; end < len(whole); end++ {
		if EachRecord(whole[:end], func(uint64, []byte) { t.Error("part of a record was taken") }) == nil {
			t.Errorf("%d of %d bytes pass for a record", end, len(whole))
		}
	}
}
