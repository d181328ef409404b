package verifytest_test

import (
	"bytes"
	"encoding/csv"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/stats/seed"
	"example.com/embedverify/verifytest"
)

var lives = flag.Int("nights.lives", 2, "how many sequences of nights the state machine runs")

// unfazed lets a run fail without failing the test.
type unfazed struct{ verifytest.TB }

func (unfazed) Errorf(string, ...any) {}
func (unfazed) Logf(string, ...any)   {}

// judgeNight runs the row gate on a night, against the history in a folder.
func judgeNight(t verifytest.TB, dir string, night *generators.Night) {
	t.Helper()
	badRows := filepath.Join(dir, "bad.csv")
	r := verifytest.Run(unfazed{t}, checks.Input{Set: night.After}, verifytest.Options{
		Settings: checks.Settings{NewModel: night.NewModel}, History: filepath.Join(dir, "history"), BadRows: badRows,
		Skip: []string{"concentration/*", "universality/*", "lssvm/*"},
	})
	text, err := os.ReadFile(badRows)
	if err != nil {
		t.Fatalf("%v", err)
	}
	records, err := csv.NewReader(bytes.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatalf("%v", err)
	}
	var causes, listed []string
	for _, c := range r.Causes {
		causes = append(causes, c.Cause)
	}
	for _, record := range records[1:] {
		listed = append(listed, record[1])
	}
	if mistake := night.Mistake(r.Decision.ExitCode != 0, causes, listed); mistake != "" {
		t.Fatalf("%s: %s: %q", night.What, mistake, r.Problems())
	}
	// A row that borders on a damaged stretch, and fits poorly, cannot be told from it.
	sound := slices.DeleteFunc(listed, func(id string) bool { return slices.Contains(night.Damaged, id) })
	if (night.Damaged != nil || night.Causes == nil) && 10*len(sound) > len(night.Damaged) {
		t.Fatalf("%s: %d sound rows are listed, beside %d damaged ones", night.What, len(sound), len(night.Damaged))
	}
}

func TestEveryEventOfALivingCorpus(t *testing.T) {
	corpus, err := generators.NewLivingCorpus(seed.Rand(1, "life"), 800, 96)
	if err != nil {
		t.Fatal(err)
	}
	// The first night is broken, and has no earlier run to be compared with.
	dir, events := t.TempDir(), generators.Events()
	firstFault := slices.IndexFunc(events, func(e generators.Event) bool { return e.Causes != nil })
	for _, e := range slices.Concat(events[firstFault:], events[:firstFault]) {
		nights, err := corpus.Live(e)
		if err != nil {
			t.Fatal(err)
		}
		for _, night := range nights {
			judgeNight(t, dir, night)
		}
	}
}

func TestSequencesOfNights(t *testing.T) {
	for name, value := range map[string]any{"rapid.checks": *lives, "rapid.steps": 3} {
		was := flag.Lookup(name).Value.String()
		t.Cleanup(func() { _ = flag.Set(name, was) })
		if err := flag.Set(name, fmt.Sprint(value)); err != nil {
			t.Fatal(err)
		}
	}
	rapid.Check(t, func(rt *rapid.T) {
		corpus, dir := generators.LivingCorpora().Draw(rt, "corpus"), t.TempDir()
		actions := corpus.Actions(func(rt *rapid.T, night *generators.Night) { judgeNight(rt, dir, night) })
		actions["ordinary"](rt) // a sequence may be empty
		rt.Repeat(actions)
	})
}
