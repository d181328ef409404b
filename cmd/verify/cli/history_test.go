package cli

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/dataset/npy"
	"example.com/embedverify/internal/dataset/spill"
	"example.com/embedverify/internal/testenv"
)

// A living corpus has rows in a cone, as a model's are, under the ids doc-0, doc-1 and so on.
type living struct {
	t          *testing.T
	history    string
	x          [][]float64
	ids, texts []string
	drawn      uint64
}

const livingDims = 96

func newLiving(t *testing.T, rows int) *living {
	c := &living{t: t, history: filepath.Join(t.TempDir(), "state")}
	c.add(rows)
	return c
}

// embedded returns a text that no row has had, and its vector.
func (c *living) embedded() (string, []float64) {
	c.drawn++
	row := testenv.Gaussian(c.drawn, 1, livingDims).RawRowView(0)
	floats.AddConst(1, row)
	return fmt.Sprint("secret-", c.drawn), row
}

func (c *living) add(rows int) {
	for range rows {
		text, row := c.embedded()
		c.x, c.texts, c.ids = append(c.x, row), append(c.texts, text), append(c.ids, fmt.Sprint("doc-", c.drawn-1))
	}
}

func (c *living) edit(from, to int) {
	for i := from; i < to; i++ {
		c.texts[i], c.x[i] = c.embedded()
	}
}

// broken returns a copy of the corpus, to be damaged.
func (c *living) broken() *living {
	b := *c
	b.ids, b.texts, b.x = slices.Clone(c.ids), slices.Clone(c.texts), nil
	for _, row := range c.x {
		b.x = append(b.x, slices.Clone(row))
	}
	return &b
}

func (c *living) command(flags ...string) []string {
	x := saved(c.t, "x.npy", npy.Matrix(mat.NewDense(len(c.x), livingDims, slices.Concat(c.x...))))
	return append([]string{"data", x, "--ids", lines(c.t, c.ids), "--texts", lines(c.t, c.texts), "--history", c.history, "--only", "health/*,drift/*"}, flags...)
}

// night runs the gate, and holds it to its exit code, its first cause and the number of rows that it lists.
func (c *living) night(status int, cause string, listed int, flags ...string) outcome {
	c.t.Helper()
	got, r := verifyReport(c.t, c.command(flags...)...)
	if got.status != status || (len(r.Causes) > 0) != (cause != "") || cause != "" && r.Causes[0].Cause != cause || r.BadRowCount != listed {
		c.t.Fatalf("want exit %d, the cause %q and %d bad rows, not exit %d and %d:\n%.1500s", status, cause, listed, got.status, r.BadRowCount, got.stdout)
	}
	return got
}

func snapshot(t *testing.T, dir string) map[string]string {
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, e fs.DirEntry, err error) error {
		if err == nil && !e.IsDir() {
			files[filepath.Base(path)] = contents(t, path)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestAHistoryTellsEditsFromDamage(t *testing.T) {
	c := newLiving(t, 600)
	wantText(t, c.night(0, "", 0, "--strict").stdout, "starts it with 600 rows")
	c.add(40)
	c.edit(0, 30)
	c.texts[50], c.texts[51] = strings.ToUpper(c.texts[50]), " "+c.texts[51]
	_, c.x[51] = c.embedded() // Some models read spaces.
	for _, fault := range []struct {
		cause  string
		listed int
		damage func(b *living)
	}{
		{"wrong-ids", 2, func(b *living) { b.x[100], b.x[200] = b.x[200], b.x[100] }},
		{"zero-rows", 1, func(b *living) { clear(b.x[639]) }},
		{"stale", 20, func(b *living) {
			for i := 100; i < 120; i++ {
				b.texts[i] += " and more"
			}
		}},
		{"near-copies", 30, func(b *living) {
			b.x, b.texts, b.ids = append(b.x, b.x[300:330]...), append(b.texts, b.texts[300:330]...), append(b.ids, numbered("again-", 30)...)
		}},
		{"wrong-ids", 8, func(b *living) { copy(b.x[600:608], b.x[300:]) }},
		{"rows-missing", 200, func(b *living) {
			b.x, b.texts, b.ids = slices.Delete(b.x, 400, 600), slices.Delete(b.texts, 400, 600), slices.Delete(b.ids, 400, 600)
		}},
		// Two known texts under new ids have other vectors, so every row of tonight came from another pipeline.
		{"rows-changed", 71, func(b *living) {
			for i := 400; i < 402; i++ {
				b.ids[i] += "-tonight"
				floats.AddConst(0.3, b.x[i])
			}
			b.x, b.texts, b.ids = b.x[:638], b.texts[:638], b.ids[:638]
		}},
	} {
		b := c.broken()
		fault.damage(b)
		b.night(exitFailed, fault.cause, fault.listed)
	}
	wantText(t, c.night(0, "", 0).stdout, "40 added, 30 edited and 0 gone")
	wantText(t, verify(t, "history", c.history).stdout, "FAIL: stale")
	wantText(t, verify(t, "history", c.history, "--format", "html").stdout, "Size of the corpus")
	for name, text := range snapshot(t, c.history) {
		if strings.Contains(text, "secret") {
			t.Error("a text has reached", name)
		}
	}
}

func TestAStaleRowThatWasToleratedMayFollowItsText(t *testing.T) {
	c := newLiving(t, 300)
	c.night(0, "", 0)
	c.texts[7] += " and more"
	c.night(0, "", 1)
	c.night(0, "", 0)
	_, c.x[7] = c.embedded()
	c.night(0, "", 0)
	_, c.x[7] = c.embedded()
	c.night(exitFailed, "rows-changed", 1)
}

func TestCreepAddsUpUntilItIsAccepted(t *testing.T) {
	c := newLiving(t, 300)
	c.night(0, "", 0)
	towards := testenv.Gaussian(0, 300, livingDims)
	for nights := 1; ; nights++ {
		for i, row := range c.x {
			floats.AddScaled(row, 0.01, towards.RawRowView(i)) // a cosine of 0.99997 with the night before
		}
		if verify(t, c.command()...).status == exitFailed {
			break
		} else if nights == 30 {
			t.Fatal("a month of creep has passed")
		}
	}
	got := verify(t, c.command("--accept")...)
	if wantStatus(t, got, 0); !strings.HasPrefix(got.stdout, "ACCEPTED: rows-changed") {
		t.Error(got.stdout)
	}
	c.night(0, "", 0)
}

func TestOneFactorOnEveryRowLeavesNoTwoScalesInAHistory(t *testing.T) {
	c := newLiving(t, 300)
	c.night(0, "", 0)
	c.add(50)
	for _, row := range c.x {
		floats.Scale(20, row)
	}
	c.night(0, "", 0)
	c.night(0, "", 0)
}

func TestAMigrationMustBeWholeAndInOrder(t *testing.T) {
	c := newLiving(t, 600)
	c.night(0, "", 0)
	old := c.broken()
	for _, row := range c.x {
		slices.Reverse(row)
		floats.Scale(-1, row[:livingDims/2])
	}
	b := c.broken()
	copy(b.x[597:], old.x[597:])
	b.night(exitFailed, "mixed-models", 3, "--new-model")
	b = c.broken()
	slices.Reverse(b.x)
	b.night(exitFailed, "wrong-ids", 600, "--new-model")
	c.night(exitFailed, "other-space", 600)
	c.night(0, "", 0, "--new-model")
	c.night(0, "", 0)
}

func TestAFolderThatIsNotThisCorpussHistoryIsLeftAsItWas(t *testing.T) {
	// A name may be a pattern.
	file := func(c *living, name string) string {
		found, _ := filepath.Glob(filepath.Join(c.history, name))
		return append(found, filepath.Join(c.history, name))[0]
	}
	write := func(name, text string) func(*living) error {
		return func(c *living) error { return os.WriteFile(file(c, name), []byte(text), 0o644) }
	}
	replace := func(name, old, new string) func(*living) error {
		return func(c *living) error {
			return write(name, strings.Replace(contents(t, file(c, name)), old, new, 1))(c)
		}
	}
	const part = "rows-*"
	for _, c := range []struct {
		want   string
		change func(*living) error
	}{
		{"does not match its checksum", replace(part, "doc-1", "doc-x")},
		{"does not match its checksum", replace("history.json", `"rows":100`, `"rows":101`)},
		{"is damaged", write("report-*", "")},
		{"is damaged", write("history.json", `{"format":`)},
		{"is damaged", func(c *living) error { return os.Remove(file(c, part)) }},
		{"history.json is missing", func(c *living) error { return os.Remove(filepath.Join(c.history, "history.json")) }},
		{"upgrade verify", replace("history.json", `"version":1`, `"version":2`)},
		{"another program's", write("history.json", `{"commands":[]}`)},
		{`holds "notes.txt"`, func(c *living) error { c.history = t.TempDir(); return write("notes.txt", "mine")(c) }},
		{"another corpus", func(c *living) error { c.edit(0, 100); return nil }},
	} {
		corpus := newLiving(t, 100)
		corpus.night(0, "", 0)
		if err := c.change(corpus); err != nil {
			t.Fatal(err)
		}
		before := snapshot(t, corpus.history)
		got := verify(t, corpus.command()...)
		wantStatus(t, got, exitCannotRun)
		if wantText(t, got.stderr, c.want); !maps.Equal(before, snapshot(t, corpus.history)) {
			t.Errorf("%s: the folder has changed", c.want)
		}
	}
}

func TestRowsOnDiskGiveTheSameVerdictsAsInMemory(t *testing.T) {
	defer func(held int) { spill.Held = held }(spill.Held)
	nights := func() (text string) {
		c, bad := newLiving(t, 3000), filepath.Join(t.TempDir(), "bad.csv")
		for i := 2950; i < 3000; i++ {
			c.x[i], c.texts[i] = c.x[i-2950], c.texts[i-2950] // Repeats, long after their first rows were forgotten.
		}
		c.night(0, "", 0)
		c.add(100)
		c.edit(200, 230)
		c.x[100], c.x[2000] = c.x[2000], c.x[100]
		clear(c.x[3050])
		_, r := verifyReport(t, c.command("--bad-rows", bad, "--sample", "100")...)
		for _, res := range r.Results {
			text += fmt.Sprintf("%s %s %s\n", res.ID, res.Verdict, res.Note)
		}
		return text + fmt.Sprintf("%.6g", r.Measures[0].Value) + contents(t, bad)
	}
	want := nights()
	spill.Held = 64
	if diff := cmp.Diff(want, nights()); diff != "" || strings.Count(want, "wrong-ids") != 2 {
		t.Error(want, diff)
	}
}
