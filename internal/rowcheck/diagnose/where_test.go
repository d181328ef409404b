package diagnose

import (
	"slices"
	"testing"

	"example.com/embedverify/internal/dataset/summary"
	"example.com/embedverify/internal/stats/seed"
)

// rowsWhere returns those of 4,000 rows that pass a test.
func rowsWhere(test func(int) bool) (rows []int) {
	for i := range 4000 {
		if test(i) {
			rows = append(rows, i)
		}
	}
	return rows
}

var (
	everyRow = rowsWhere(func(int) bool { return true })
	shards   = []summary.File{{Name: "a", Rows: 1000}, {Name: "b", Rows: 1000}, {Name: "c", Rows: 1000}, {Name: "d", Rows: 1000}}
)

func TestPatternsAreNamed(t *testing.T) {
	rng := seed.Rand(1, "rows")
	for want, bad := range map[string]func(int) bool{
		"in every row":                                              func(int) bool { return true },
		"in rows 7 and 3,000":                                       func(i int) bool { return i == 7 || i == 3000 },
		"in every 32nd row (31, 63, …)":                             func(i int) bool { return i%32 == 31 },
		"in rows 0 and 1 of every 50 (counting from 0)":             func(i int) bool { return i%50 < 2 },
		"only in shard 0 (a) and shard 1 (b), in rows 900 to 1,199": func(i int) bool { return i >= 900 && i < 1200 },
		"only in shard 3 (d), from row 3,614 on":                    func(i int) bool { return i >= 3614 },
		"throughout shard 1 (b)":                                    func(i int) bool { return i/1000 == 1 },
		"only in shard 2 (c)":                                       func(i int) bool { return i/1000 == 2 && rng.IntN(10) == 0 },
		"in 4 runs of about 64 rows, the first from row 128 to 191": func(i int) bool {
			return slices.Contains([]int{2, 20, 41, 55}, i/64)
		},
	} {
		if got := where(rowsWhere(bad), setOf(everyRow), shards); got != want {
			t.Errorf("%q, want %q", got, want)
		}
	}
}

func TestRandomDamageHasNoPattern(t *testing.T) {
	rng := seed.Rand(1, "rows")
	for _, count := range []int{4, 6, 10, 40, 400, 3000} {
		for range 20 {
			bad := slices.Sorted(slices.Values(rng.Perm(len(everyRow))[:count]))
			if got := where(bad, setOf(everyRow), shards); got != "" {
				t.Errorf("%d random rows are %s", count, got)
			}
		}
	}
}

func TestAPatternShowsThroughASampleOfRows(t *testing.T) {
	rng := seed.Rand(1, "rows")
	seen := rowsWhere(func(i int) bool { return i == 15 || rng.IntN(4) == 0 })
	if got := where(filter(seen, func(i int) bool { return i%16 == 15 }), setOf(seen), nil); got != "in every 16th row (15, 31, …)" {
		t.Error(got)
	}
}

func setOf(rows []int) rowSet {
	s := newRowSet(len(everyRow))
	for _, row := range rows {
		s.add(row)
	}
	return s
}
