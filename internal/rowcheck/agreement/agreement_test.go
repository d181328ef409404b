package agreement

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/stats/seed"
)

const corpusRows, trainedRows = 12000, 1000

// corpus is sound rows.
var corpus = sync.OnceValue(func() []Row {
	c, err := generators.NewLivingCorpus(seed.Rand(1, "corpus"), corpusRows, 128)
	if err != nil {
		panic(err)
	}
	nights, err := c.Live(generators.Events()[0])
	if err != nil {
		panic(err)
	}
	set, rows := nights[0].After, make([]Row, corpusRows-200)
	for i := range rows {
		rows[i] = Row{Number: i, Text: set.Texts[i], Values: mat.Row(nil, i, set.X)}
	}
	return rows
})

func soundRows(n int) []Row { return slices.Clone(corpus()[:n]) }

// trainOn trains on evenly spaced rows, damaged or not.
func trainOn(t testing.TB, rows []Row) *Model {
	t.Helper()
	spaced := make([]Row, min(len(rows), trainedRows))
	for i := range spaced {
		spaced[i] = rows[i*len(rows)/len(spaced)]
	}
	m, err := Train(t.Context(), seed.Rand(1, "model"), slices.Values(spaced))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func tallyOf(t testing.TB, m *Model, rows []Row) *Tally {
	t.Helper()
	tally, err := m.Score(t.Context(), func(yield func(Row) error) error {
		for _, r := range rows {
			if err := yield(r); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return tally
}

func verdictOf(t testing.TB, m *Model, tally *Tally) Verdict {
	t.Helper()
	v, err := m.Judge(t.Context(), tally)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func between(from, to int) []int { return upTo(to)[from:] }

// ring passes the vectors of some rows on by one place, and returns those rows.
func ring(rows []Row, numbers []int) []int {
	for k := 1; k < len(numbers); k++ {
		a, b := &rows[numbers[k-1]], &rows[numbers[k]]
		a.Values, b.Values = b.Values, a.Values
	}
	return numbers
}

// strangers gives some rows the vectors of texts that are not in the corpus.
func strangers(rows []Row, numbers []int) []int {
	for k, i := range numbers {
		rows[i].Values = corpus()[len(corpus())-1-k].Values
	}
	return numbers
}

func TestWrongRowsAreListed(t *testing.T) {
	scattered := func(n, count int) []int { return seed.Rand(1, "scattered").Perm(n)[:count] }
	for _, c := range []struct {
		name   string
		rows   int
		damage func([]Row) []int
	}{
		{"a ring of six", 2000, func(r []Row) []int { return ring(r, scattered(2000, 6)) }},
		{"a shift", 2000, func(r []Row) []int { return ring(r, between(700, 850)) }},
		{"a tenth of the rows", 2000, func(r []Row) []int { return ring(r, scattered(2000, 200)) }},
		{"more rows than the pool holds", 11000, func(r []Row) []int { return ring(r, between(7000, 11000)) }},
		{"a stretch of strangers", 2000, func(r []Row) []int { return strangers(r, between(500, 600)) }},
		{"a scattered batch of strangers", 2000, func(r []Row) []int {
			for _, i := range scattered(2000, 100) {
				r[i].New = true
			}
			return strangers(r, scattered(2000, 100))
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			rows := soundRows(c.rows)
			damaged := c.damage(rows)
			m, right := trainOn(t, rows), 0
			wrong := verdictOf(t, m, tallyOf(t, m, rows)).Wrong
			for _, w := range wrong {
				if slices.Contains(damaged, w.Row) {
					right++
				}
			}
			if 10*right < 9*len(damaged) || 20*right < 19*len(wrong) {
				t.Errorf("%d of %d damaged rows are listed, and %d others", right, len(damaged), len(wrong)-right)
			}
		})
	}
}

func TestUnusualRowsRaiseNoAlarm(t *testing.T) {
	rng := seed.Rand(1, "unusual")
	columns, fallback := rng.Perm(128), corpus()[5000].Values
	values := func(of func(r Row, j int) float64) func(*Row) {
		return func(r *Row) {
			was := *r
			r.Values = make([]float64, len(was.Values))
			for j := range r.Values {
				r.Values[j] = of(was, j)
			}
		}
	}
	for name, change := range map[string]func(*Row){
		"sound":    func(*Row) {},
		"empty":    func(r *Row) { r.Text = "" },
		"one word": func(r *Row) { r.Text = strings.Fields(r.Text)[0] },
		"hashes":   func(r *Row) { r.Text = fmt.Sprintf("%x", sha256.Sum256([]byte(r.Text))) },
		"template": func(r *Row) { r.Text = fmt.Sprint(corpus()[0].Text, " ", r.Number) },
		"another language": func(r *Row) {
			r.Text = strings.NewReplacer("a", "e", "e", "i", "i", "o", "o", "u", "u", "a").Replace(r.Text)
		},
		"near-copies": func(r *Row) {
			r.Text, r.Values = corpus()[r.Number%40].Text+fmt.Sprint(" ", r.Number), corpus()[r.Number%40].Values
		},
		"zero":          values(func(Row, int) float64 { return 0 }),
		"not finite":    values(func(Row, int) float64 { return math.Inf(1) }),
		"one vector":    values(func(_ Row, j int) float64 { return fallback[j] + 1e-6*rng.NormFloat64() }),
		"random":        values(func(Row, int) float64 { return rng.NormFloat64() }),
		"another model": values(func(r Row, j int) float64 { return r.Values[columns[j]] }),
	} {
		for _, count := range []int{50, 250} {
			rows := soundRows(600)
			for i := range rows[:count] {
				rows[i].New = true
				change(&rows[i])
			}
			if m := trainOn(t, rows); m.CannotTell != "" {
				t.Errorf("%s in %d rows: %s", name, count, m.CannotTell)
			} else if wrong := verdictOf(t, m, tallyOf(t, m, rows)).Wrong; len(wrong) > 0 {
				t.Errorf("%s in %d rows: %d are listed", name, count, len(wrong))
			}
		}
	}
}

// Two rows that share a rare word predict each other's vectors, if the model has seen them.
func TestTwinTextsWithUnrelatedVectorsAreNoExchange(t *testing.T) {
	rows := soundRows(1000)
	for i := range rows[:200] {
		rows[i].Text = fmt.Sprintf("photo%d view%d", i/2, i%2)
	}
	m := trainOn(t, rows)
	if wrong := verdictOf(t, m, tallyOf(t, m, rows)).Wrong; len(wrong) > 0 {
		t.Errorf("%d rows are listed", len(wrong))
	}
}

func TestShardsMergeInAnyOrder(t *testing.T) {
	rows := soundRows(11000)
	m := trainOn(t, rows)
	ring(rows, seed.Rand(1, "merge").Perm(len(rows))[:5000])
	merged := tallyOf(t, m, rows[7001:])
	merged.Merge(tallyOf(t, m, rows[:95]))
	merged.Merge(tallyOf(t, m, rows[95:7001]))
	want := verdictOf(t, m, tallyOf(t, m, rows))
	if diff := cmp.Diff(want, verdictOf(t, m, merged)); diff != "" || len(want.Wrong) < 4000 {
		t.Errorf("%d of 5000 rows are listed\n%s", len(want.Wrong), diff)
	}
}

// Where the pool is full of rows that fit worse, a swapped pair is not seen, and the control must not say that it would be.
func TestTheControlKnowsWhatThePoolLeavesOut(t *testing.T) {
	rows := soundRows(2000)
	m := trainOn(t, rows)
	tally := tallyOf(t, m, rows)
	before := verdictOf(t, m, tally).Control
	for i := range poolSize {
		tally.old.add(suspect{row: i % len(rows), key: uint64(i), fit: -9, predicted: m.controls[0].predicted, vector: m.controls[0].vector})
	}
	if after := verdictOf(t, m, tally).Control; before.Alone == 0 || after.Alone > 0 {
		t.Errorf("the control is %+v, and with a full pool %+v", before, after)
	}
}

func TestScoreReturnsTheScansError(t *testing.T) {
	broken := errors.New("broken")
	if _, err := trainOn(t, soundRows(400)).Score(t.Context(), func(func(Row) error) error { return broken }); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}

func TestShiftFindsItsSize(t *testing.T) {
	for _, want := range []int{0, 1, -1, 17} {
		rows := soundRows(WindowRows)
		for i := range rows {
			rows[i].Text = corpus()[100+i].Text
			rows[i].Values = corpus()[100+i-want].Values
		}
		if got, err := Shift(t.Context(), seed.Rand(1, "shift"), rows); got != want || err != nil {
			t.Errorf("got %d and %v, want %d", got, err, want)
		}
	}
}

func TestLeavingRowsOutIsRefitting(t *testing.T) {
	const n, kept = 30, 26
	rng, b, z := seed.Rand(1, "ridge"), mat.NewDense(n, 20, nil), mat.NewDense(n, 3, nil)
	for _, m := range []*mat.Dense{b, z} {
		m.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, m)
	}
	refit := func(rows int) *mat.Dense { // the predictions from the first rows, by the normal equations
		var normal, right, a, predicted mat.Dense
		from := b.Slice(0, rows, 0, 20)
		normal.Mul(from.T(), from)
		for j := range 20 {
			normal.Set(j, j, normal.At(j, j)+penalty)
		}
		right.Mul(from.T(), z.Slice(0, rows, 0, 3))
		if err := a.Solve(&normal, &right); err != nil {
			t.Fatal(err)
		}
		predicted.Mul(b, &a)
		return &predicted
	}
	var gram, fromDual mat.Dense
	gram.Mul(b, b.T())
	r, err := newRidge(mat.DenseCopyOf(&gram), z)
	if err != nil {
		t.Fatal(err)
	}
	if !mat.EqualApprox(r.leaveOneOut().RowView(n-1), refit(n-1).RowView(n-1), 1e-9) {
		t.Error("the prediction without one row is wrong")
	}
	out, err := r.leaveOut(between(kept, n))
	fromDual.Mul(&gram, r.dual())
	if err != nil || !mat.EqualApprox(out, refit(kept).Slice(kept, n, 0, 3), 1e-9) || !mat.EqualApprox(&fromDual, refit(kept), 1e-9) {
		t.Errorf("the predictions without four rows are wrong, or %v", err)
	}
}

func TestTextsAreSplitAlike(t *testing.T) {
	terms := func(text string) []uint64 { return new(splitter).split(text) }
	for _, pair := range [][2]string{{"Café  ΟΔΟΣ", "cafe\u0301, οδος!"}, {"ｆｉｌｅ ２", "file 2"}, {"ﾃﾞｰﾀ", "データ"}} {
		if !slices.Equal(terms(pair[0]), terms(pair[1])) {
			t.Errorf("%q and %q have other terms", pair[0], pair[1])
		}
	}
	for _, pair := range [][2]string{{"数据", "向量数据库"}, {"ภาษา", "เรียนภาษาไทย"}, {"embed", "embeddings"}} {
		whole := terms(pair[1])
		if !slices.ContainsFunc(terms(pair[0]), func(term uint64) bool { return slices.Contains(whole, term) }) {
			t.Errorf("%q shares no term with %q", pair[0], pair[1])
		}
	}
	if n := len(terms(strings.Repeat("word \xff", 1e5))); n > maxTerms+termsPerWord {
		t.Errorf("a long text has %d terms", n)
	}
}

// BenchmarkScore reports the time for a row of 768 dimensions.
func BenchmarkScore(b *testing.B) {
	rows := soundRows(4000)
	for i := range rows {
		rows[i].Values = slices.Repeat(rows[i].Values, 6)
	}
	m := trainOn(b, rows)
	for b.Loop() {
		tallyOf(b, m, rows)
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*len(rows)), "ns/row")
}
