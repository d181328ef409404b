package summary

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"math/bits"
	"slices"

	"example.com/embedverify/internal/dataset/remote"
	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/dataset/spill"
)

// BlockShards is how many shards a worker merges, so that 4,000 shards leave the driver 63 summaries. Tests lower it.
var BlockShards = 64

// A Saved builder is that of one shard, in a file of what [Builder.MarshalBinary] gave.
type Saved struct {
	Name string
	Rows int
}

// Gather has workers merge the builders of some shards, in two steps. First each block of shards is merged, and its rows'
// entries are shuffled by the hashes of their ids, and their sightings by those of their vectors. Then each range of hashes is
// sorted. The table of sketches stays with the workers; only the blocks' summaries and the repeats come here.
func Gather(ctx context.Context, w remote.Workers, shards []Saved) (*Builder, error) {
	g, rows := gathering{Blocks: slices.Collect(slices.Chunk(shards, BlockShards))}, 0
	for _, s := range shards {
		rows += s.Rows
	}
	// With √parts ranges, a receiver writes no more files than a sender.
	g.Parts = sketch.PartsFor(rows)
	ranges := 1 << (bits.Len(uint(g.Parts)) / 2)
	g.Entries, g.Sightings = remote.Shuffle{Prefix: w.Prefix(), Ranges: ranges}, remote.Shuffle{Prefix: w.Prefix(), Ranges: ranges}
	whole := &Builder{}
	err := merging(ctx, w, g, len(g.Blocks), func(b block) error {
		g.Entries.Sent, g.Sightings.Sent = append(g.Entries.Sent, b.Entries), append(g.Sightings.Sent, b.Sightings)
		whole.Merge(b.Builder)
		return nil
	})
	if err != nil {
		return nil, err
	}
	var stretches []sketch.Stretch
	if err := sorting(ctx, w, g, ranges, func(s sorted) error {
		stretches = append(stretches, s.Stretch)
		for _, r := range s.Repeated {
			whole.sightings.Add(r.Key, r.Value, nil)
		}
		return nil
	}); err != nil {
		return nil, err
	}
	whole.sum.Sketches, err = sketch.Assemble(ctx, w, stretches)
	return whole, err
}

type gathering struct {
	Blocks             [][]Saved
	Entries, Sightings remote.Shuffle
	Parts              int
}

// A block is a builder that has sent its entries and sightings, with its lines of their shuffles.
type block struct {
	Builder            *Builder
	Entries, Sightings []int
}

var merging = remote.Define("merge shards", func(ctx context.Context, files remote.Files, g gathering, k int) (b block, err error) {
	b.Builder = &Builder{}
	for _, saved := range g.Blocks[k] {
		data, err := files.Read(ctx, saved.Name)
		next := &Builder{}
		if err == nil {
			err = next.UnmarshalBinary(data)
		}
		if err != nil {
			return b, fmt.Errorf("%s: %w", saved.Name, err)
		}
		b.Builder.Merge(next)
	}
	before := 0
	for _, saved := range slices.Concat(g.Blocks[:k]...) {
		before += saved.Rows
	}
	entries := b.Builder.sum.Sketches
	if before > 0 {
		entries = &sketch.Table{}
		entries.Skip(before)
		entries.Merge(b.Builder.sum.Sketches)
	}
	b.Entries, err = entries.Send(ctx, files, g.Entries, k)
	defer b.Builder.sightings.Close()
	var again error
	b.Sightings, again = g.Sightings.Send(ctx, files, k, func(yield func(uint64, []byte) bool) {
		var record []byte
		for r := range b.Builder.sightings.All {
			r.Value.Row += uint32(before)
			if record = r.Value.append(record[:0]); !yield(r.Key, record) {
				return
			}
		}
	})
	return b, cmp.Or(err, again)
})

// sorted is one range of hashes: its parts of the table, and the sightings of the vectors that were seen more than once.
type sorted struct {
	Stretch  sketch.Stretch
	Repeated []spill.Keyed[sighting]
}

var sorting = remote.Define("sort rows", func(ctx context.Context, files remote.Files, g gathering, k int) (s sorted, err error) {
	var all spill.Sorter[sighting]
	defer all.Close()
	if err := g.Sightings.Receive(ctx, files, k, func(hash uint64, record []byte) { all.Add(hash, sightingOf(record), nil) }); err != nil {
		return s, err
	}
	for r, first := range repeated(&all) {
		if n := len(s.Repeated); n == 0 || s.Repeated[n-1].Key != r.Key {
			s.Repeated = append(s.Repeated, spill.Keyed[sighting]{Key: r.Key, Value: first})
		}
		s.Repeated = append(s.Repeated, *r)
	}
	s.Stretch, err = sketch.Receive(ctx, files, g.Entries, k, g.Parts)
	return s, err
})

// append writes a byte after the numbers if the sighting is Known.
func (s sighting) append(b []byte) []byte {
	if b = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint64(b, s.Label), s.Row); s.Known {
		b = append(b, 1)
	}
	return b
}

func sightingOf(b []byte) sighting {
	return sighting{binary.LittleEndian.Uint64(b), binary.LittleEndian.Uint32(b[8:]), len(b) > 12}
}

// Withdraw has workers take some rows out of a builder. Each file holds some, as a gob.
func Withdraw(ctx context.Context, w remote.Workers, picked []string, from *Builder) error {
	blocks := slices.Collect(slices.Chunk(picked, BlockShards))
	return withdrawing(ctx, w, withdrawals{blocks, *from.Withdrawal()}, len(blocks), func(w Withdrawal) error {
		from.TakeBack(&w)
		return nil
	})
}

type withdrawals struct {
	Blocks [][]string
	Empty  Withdrawal
}

var withdrawing = remote.Define("withdraw repeats", func(ctx context.Context, files remote.Files, all withdrawals, k int) (Withdrawal, error) {
	w := all.Empty
	w.Scatter.Buckets = slices.Clone(w.Scatter.Buckets)
	for _, name := range all.Blocks[k] {
		data, err := files.Read(ctx, name)
		if err != nil {
			return w, err
		}
		rows, err := remote.Decode[[]Row](data)
		if err != nil {
			return w, err
		}
		for _, r := range rows {
			w.Add(r)
		}
	}
	return w, nil
})
