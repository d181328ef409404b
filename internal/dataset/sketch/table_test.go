package sketch

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/internal/testenv"
)

func described(values []float64, index []int) Entry {
	return Describe(values, index, floats.Norm(values, 2), floats.Norm(values, math.Inf(1)), 0)
}

// of returns the table of Gaussian rows with the given ids.
func of(dims int, ids ...string) *Table {
	l, x := &Table{}, testenv.Gaussian(1, len(ids), dims)
	for i, id := range ids {
		l.Add(described(x.RawRowView(i), nil), id, "")
	}
	l.Seal()
	l.Dims = dims
	return l
}

func numbered(n int) (ids []string) {
	for i := range n {
		ids = append(ids, fmt.Sprint("customer-", i))
	}
	return ids
}

func TestSketchesKeepDistances(t *testing.T) {
	const n, p = 2000, 300
	l, x := of(p, numbered(n)...), testenv.Gaussian(1, n, p)
	var ratios []float64
	ids := numbered(n)
	for i := 0; i < n; i += 2 {
		e, f := l.At(l.Find(ids[i])), l.At(l.Find(ids[i+1]))
		ratios = append(ratios, Gap(e, f, e.Norm, f.Norm)/math.Pow(floats.Distance(x.RawRowView(i), x.RawRowView(i+1), 2), 2))
	}
	// χ²/32 has mean 1 and deviation 0.25. The mean of 300 squared weights is itself off by about 0.017.
	if mean, sd := stat.MeanStdDev(ratios, nil); math.Abs(mean-1) > 0.07 || sd > 0.28 {
		t.Errorf("the ratios have mean %g and deviation %g", mean, sd)
	}
}

func TestSparseAndDenseRowsHaveOneSketch(t *testing.T) {
	dense := make([]float64, 100)
	dense[3], dense[35], dense[99] = 2, -1, 2
	var l Table
	l.Add(described(dense, nil), "", "")
	l.Add(described([]float64{2, -1, 2}, []int{3, 35, 99}), "", "")
	l.Seal()
	if a, b := l.At(0), l.At(1); a.Sketch != b.Sketch || math.Abs(b.Largest()-2) > 1e-4 {
		t.Errorf("dense %v, sparse %v", a, b)
	}
}

// A report of an earlier release must still be compared, so the hash, the projection and the layout are fixed.
func TestStoredSummariesNeverChange(t *testing.T) {
	var l Table
	l.Add(described([]float64{3, 0, -4}, nil), "a", "")
	l.Seal()
	l.Dims = 3
	if got := fmt.Sprintf("%x", bytes.TrimRight(l.Store().Entries, "\x00")); got != "5b6e8ca9f1c44ed20000144000000000cccc0300d6d200002625" {
		t.Errorf("stored as %s", got)
	}
}

func TestStoredSummaryIsSmallAndHasNoID(t *testing.T) {
	whole := of(4, numbered(3*StoredRows)...)
	text, err := json.MarshalIndent(whole.Store(), "", "  ")
	if err != nil || len(text) > 800_000 || bytes.Contains(text, []byte("customer")) || bytes.Contains(whole.Store().Entries, []byte("customer")) {
		t.Fatalf("%d bytes, or an id in clear; error %v", len(text), err)
	}
	var read Stored
	if err := json.Unmarshal(text, &read); err != nil {
		t.Fatal(err)
	}
	was, _ := read.Open() // Unmarshal has opened it once
	m := Match(whole, was)
	if m.Pairs != StoredRows || was.Whole() {
		t.Fatalf("%d pairs", m.Pairs)
	}
	for j := range was.Len() {
		if e, f := whole.At(m.Later(j)), was.At(j); e.Sketch != f.Sketch || e.Row != f.Row || math.Abs(f.Norm/e.Norm-1) > 1e-6 {
			t.Fatalf("stored %v, read %v", e, f)
		}
	}
}

func TestDamagedSummariesAreRefused(t *testing.T) {
	for name, damage := range map[string]func(*Stored){
		"another method":  func(s *Stored) { s.Method = "v2" },
		"cut short":       func(s *Stored) { s.Entries = s.Entries[1:] },
		"too long":        func(s *Stored) { s.Records-- },
		"negative width":  func(s *Stored) { s.Dims = -1 },
		"a repeated key":  func(s *Stored) { copy(s.Entries, s.Entries[len(s.Entries)/3:]) },
		"negative length": func(s *Stored) { s.Entries[11] |= 0x80 },
	} {
		s := of(4, numbered(3)...).Store()
		damage(&s)
		if _, err := s.Open(); err == nil {
			t.Errorf("%s: opened", name)
		}
	}
}

func TestRowsAreMatchedByIDOrElseByPosition(t *testing.T) {
	for _, c := range []struct {
		now, was []string
		earlier  []int
		gone     int
	}{
		{[]string{"c", "new", "a"}, []string{"a", "b", "c", "d"}, []int{2, None, 0}, 2},
		{[]string{"c", "b", "a"}, []string{"", ""}, []int{0, 1, None}, 0},
	} {
		m := Match(of(2, c.now...), of(2, c.was...))
		got := slices.Repeat([]int{None}, len(c.now))
		for i := range c.now {
			if j := m.Earlier(i); j != None && m.Later(j) == i {
				got[m.Now.At(i).Row] = int(m.Was.At(j).Row)
			}
		}
		if !slices.Equal(got, c.earlier) || m.Gone() != c.gone {
			t.Errorf("%q against %q: %v, with %d gone", c.now, c.was, got, m.Gone())
		}
	}
}

func TestBadIDsAreNamed(t *testing.T) {
	for want, ids := range map[string][]string{
		`"b" is repeated, on rows 1 and 3`:  {"a", "b", "c", "b", "a"},
		"row 1 (counting from 0) has no id": {"a", "", "c", ""},
	} {
		if err := of(2, ids...).CheckIDs(func(row int) string { return fmt.Sprint(row) }); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", ids, err)
		}
	}
}

func TestATableCanBeSentAndMerged(t *testing.T) {
	ids, merged := numbered(600), &Table{}
	x, from := testenv.Gaussian(1, len(ids), 3), 0
	for _, to := range []int{0, 5, 300, len(ids)} {
		var shard, received Table
		for ; from < to; from++ {
			shard.Add(described(x.RawRowView(from), nil), ids[from], "group")
		}
		data, err := shard.MarshalBinary()
		if err != nil || received.UnmarshalBinary(data) != nil {
			t.Fatal("cannot be sent: ", err)
		}
		merged.Merge(&received)
	}
	merged.Seal()
	whole := of(3, ids...)
	for i := range ids {
		if *merged.At(i) != *whole.At(i) || merged.ID(i) != ids[whole.At(i).Row] || merged.Group(i) != "group" {
			t.Fatalf("row %d: %v, want %v", i, merged.At(i), whole.At(i))
		}
	}
}
