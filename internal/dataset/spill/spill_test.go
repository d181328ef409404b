package spill

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/embedverify/internal/stats/seed"
	"example.com/embedverify/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

type record struct {
	key   uint64
	value int
	note  string
}

func roundTrip(t *rapid.T) {
	Held = rapid.SampledFrom([]int{40, 255, 256, 257, 700}).Draw(t, "held")
	rng, keys := seed.Rand(rapid.Uint64().Draw(t, "seed"), "records"), rapid.SampledFrom([]uint64{1, 50, 1 << 63}).Draw(t, "keys")
	noted := rapid.SampledFrom([]float64{0, 0.002, 1}).Draw(t, "share with notes")
	want := make([]record, rapid.SampledFrom([]int{0, 1, 256, 257, 513, 3000}).Draw(t, "records"))
	var sorter Sorter[int]
	for i := range want {
		if want[i] = (record{key: rng.Uint64N(keys) * (1<<64 - 1) / keys, value: i}); rng.Float64() < noted {
			want[i].note = strings.Repeat("n", rng.IntN(9))
		}
		want[i].key ^= rng.Uint64N(keys) << 1
		sorter.Add(want[i].key, i, []byte(want[i].note))
	}
	slices.SortStableFunc(want, func(a, b record) int { return cmp.Compare(a.key, b.key) })
	var table Table[Keyed[int]]
	for r, note := range sorter.All {
		table.Append(*r, note)
	}
	if sorter.Close(); table.Len() != len(want) {
		t.Fatalf("%d of %d records came back", table.Len(), len(want))
	}
	for _, i := range rng.Perm(len(want)) {
		if got := (record{table.At(i).Key, table.At(i).Value, string(table.Note(i))}); got != want[i] {
			t.Fatalf("record %d is %v, want %v", i, got, want[i])
		}
	}
}

func TestRecordsComeBackInOrder(t *testing.T) {
	defer func(held int) { Held = held }(Held)
	dir := t.TempDir()
	for _, folder := range []string{dir, filepath.Join(dir, "missing")} { // With nowhere to write, they stay in memory.
		t.Setenv("TMPDIR", folder)
		rapid.Check(t, roundTrip)
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("%d files are left", len(left))
	}
}
