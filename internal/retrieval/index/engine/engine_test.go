package engine

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/embedverify/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func normals(rng *rand.Rand, n int, offset float64) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(offset + rng.NormFloat64())
	}
	return values
}

// sorted returns the rows but one, the best first, by one score at a time.
func sorted(e *Engine, q Query) (rows []int) {
	for row := range e.Len() {
		if row != q.Without {
			rows = append(rows, row)
		}
	}
	slices.SortStableFunc(rows, func(a, b int) int {
		return cmp.Compare(e.score(q.Vector, e.Vector(nil, b)), e.score(q.Vector, e.Vector(nil, a)))
	})
	return rows
}

func TestAScanIsExactEvenFarFromTheOrigin(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		rng := rand.New(rand.NewPCG(rapid.Uint64().Draw(rt, "seed"), 0))
		dims, rows := rapid.SampledFrom([]int{1, 7, 33}).Draw(rt, "dims"), rapid.SampledFrom([]int{1, 95, 97, 200}).Draw(rt, "rows")
		offset := rapid.SampledFrom([]float64{0, 1000}).Draw(rt, "offset")
		e := &Engine{Codes: Floats(normals(rng, rows*dims, offset), dims), Dot: rapid.Bool().Draw(rt, "dot")}
		queries := make([]Query, rapid.SampledFrom([]int{1, 70}).Draw(rt, "queries"))
		for i := range queries {
			queries[i] = Query{Vector: normals(rng, dims, offset), Without: rng.IntN(rows+1) - 1}
		}
		found, err := e.Search(t.Context(), queries, 5, 0)
		for i, q := range queries {
			if want := sorted(e, q); err != nil || !slices.Equal(found[i], want[:min(5, len(want))]) {
				rt.Fatalf("query %d: got %v, %v; want %v", i, found[i], err, want)
			}
		}
	})
}

func TestAnInsertedGraphFindsTheNearestLiveRows(t *testing.T) {
	const dims, slots = 8, 900
	rng := rand.New(rand.NewPCG(1, 0))
	e := &Engine{Codes: Floats(normals(rng, slots*dims, 0), dims), Graph: NewGraph(8, 16)}
	if err := e.Insert(t.Context(), 60, rng); err != nil || e.Graph.Check(slots) != nil || e.Unreachable() != nil {
		t.Fatalf("%v, %v, and %v are unreachable", err, e.Graph.Check(slots), e.Unreachable())
	}
	rows := slices.Repeat([]int{Deleted}, slots)
	for row := range slots / 3 {
		rows[3*row] = row
	}
	e.SetRows(rows, slots/3)
	// Deleted rows take no place in the beam, so a search is as wide as it was asked to be.
	missed := 0
	for row := range 100 {
		q := Query{Vector: e.Vector(nil, row), Without: row}
		found, err := e.Search(t.Context(), []Query{q}, 5, 20)
		if err != nil || len(found[0]) != 5 || slices.Contains(found[0], row) || slices.Contains(found[0], Deleted) {
			t.Fatalf("row %d: got %v, %v", row, found, err)
		}
		missed += len(slices.DeleteFunc(sorted(e, q)[:5], func(near int) bool { return slices.Contains(found[0], near) }))
	}
	if missed > 10 {
		t.Errorf("%d of 500 neighbours were missed", missed)
	}
}

func TestALinkInAnUpperLayerServesOnlyASearchThatIsStillUpThere(t *testing.T) {
	g := NewGraph(2, 2)
	for _, links := range [][][]int32{{{1}, nil}, {{0}, {2}}, {{0}, {1}}} {
		g.Append(links)
	}
	g.Entry, g.Top = 0, 1
	if got := (&Engine{Codes: Floats([]float32{0, 1, 2}, 1), Graph: g}).Unreachable(); !slices.Equal(got, []int{2}) {
		t.Errorf("got %v", got)
	}
}

// FuzzGraph searches and extends a graph whose links and values are any bytes.
func FuzzGraph(f *testing.F) {
	f.Add([]byte("\x01\x02\xff\x03\x00\x00\x01\x02\x03\x03\x03\x03"), []byte("\x10\x00\x80\xff"), int8(0), uint8(1), int8(2), true)
	f.Fuzz(func(t *testing.T, links, values []byte, entry int8, top uint8, width int8, shallow bool) {
		values = values[:min(len(values), 100)]
		e := &Engine{Graph: NewGraph(2, 2), Dot: shallow}
		data, rows, live := make([]float32, len(values)), make([]int, len(values)), 0
		for slot, v := range values {
			data[slot], rows[slot] = float32(int8(v))/float32(v%7), Deleted // among them infinities and NaN
			if v%5 != 0 {
				rows[slot], live = live, live+1
			}
			if slot < len(values)-int(top)/64 { // the rest are inserted
				layers := make([][]int32, v%4)
				for i := range min(2*len(layers), len(links)) {
					layers[i/2] = append(layers[i/2], int32(int8(links[i])))
				}
				links = links[min(2*len(layers), len(links)):]
				e.Graph.Append(layers)
			}
		}
		e.Codes, e.Graph.Entry, e.Graph.Top, e.Graph.Shallow = Floats(data, 1), int(entry), int(top%64), shallow
		if e.SetRows(rows, live); e.Graph.Check(len(e.Graph.Offsets)-1) != nil {
			return
		}
		if err := e.Insert(t.Context(), int(width), rand.New(rand.NewPCG(1, 0))); err != nil {
			t.Fatal(err)
		}
		found, err := e.Search(t.Context(), []Query{{Vector: []float32{1}, Without: live/2 - 1}}, 3, int(width))
		if err != nil {
			t.Fatal(err)
		}
		for i, row := range found[0] {
			if row == Deleted || row == live/2-1 || slices.Contains(found[0][:i], row) || slices.Contains(e.Unreachable(), row) {
				t.Errorf("got %v, and %v are unreachable", found[0], e.Unreachable())
			}
		}
	})
}
