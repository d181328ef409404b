//go:build unix

package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"example.com/embedverify/internal/dataset/history"
)

// secondNight returns a corpus one night after its history began, and the way to put the history back as it then was.
func secondNight(t *testing.T) (c *living, restore func()) {
	c = newLiving(t, 400)
	c.night(0, "", 0)
	first := snapshot(t, c.history)
	c.add(40)
	c.edit(0, 30)
	return c, func() {
		t.Helper()
		c.history = t.TempDir()
		for name, text := range first {
			if err := os.WriteFile(filepath.Join(c.history, name), []byte(text), 0o644); err != nil {
				t.Fatal(err)
			}
		}
	}
}

// wantWhole holds the next runs to be right, whether or not the second night was taken in, and reports whether it was.
func wantWhole(t *testing.T, c *living) (taken bool) {
	t.Helper()
	runs, err := history.Runs(t.Context(), c.history, nil)
	if err != nil {
		t.Fatal(err)
	}
	b := c.broken()
	b.x[100], b.x[200] = b.x[200], b.x[100]
	want := map[int]string{1: "40 added, 30 edited", 2: "0 added, 0 edited"}[len(runs)]
	wantText(t, b.night(exitFailed, "wrong-ids", 2).stdout, want)
	if files := snapshot(t, c.history); len(files) != 3+len(runs)+1 { // the lock, history.json, the rows and each report
		t.Errorf("after %d runs, the history has %d files", len(runs)+1, len(files))
	}
	return len(runs) == 2
}

// The command is killed as soon as its folder has been seen in each number of different states, until it outlives that.
func TestAHistoryOutlivesAKillAtAnyPoint(t *testing.T) {
	c, restore := secondNight(t)
	names := func() (list []string) {
		entries, _ := os.ReadDir(c.history)
		for _, e := range entries {
			list = append(list, e.Name())
		}
		return list
	}
	const points, rounds = 8, 3 // An update stages and renames three files, and removes one.
	outcomes := map[bool]int{}
	for kill := range points * rounds {
		restore()
		cmd, seen := exec.CommandContext(t.Context(), "verify", c.command()...), names()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		ended := make(chan error, 1)
		go func() { ended <- cmd.Wait() }()
		for changes := 0; changes < kill%points && len(ended) == 0; time.Sleep(20 * time.Microsecond) {
			if now := names(); !slices.Equal(now, seen) {
				changes, seen = changes+1, now
			}
		}
		_ = cmd.Process.Kill() // It may have ended.
		if err := <-ended; err != nil && cmd.ProcessState.Exited() {
			t.Fatalf("the command failed by itself: %v", err)
		}
		outcomes[wantWhole(t, c)]++
	}
	if len(outcomes) != 2 {
		t.Errorf("the kills did not fall on both sides of the update: %v", outcomes)
	}
}

// A limit on the size of files stands in for a full disk: the report fits, and the rows do not.
func TestAHistoryOutlivesAFullDisk(t *testing.T) {
	c, _ := secondNight(t)
	script := `trap '' XFSZ; ulimit -f 20; exec verify "$@"`
	out, err := exec.CommandContext(t.Context(), "sh", append([]string{"-c", script, "sh"}, c.command()...)...).CombinedOutput()
	wantText(t, fmt.Sprint(err, string(out)), "was not updated")
	if wantWhole(t, c) {
		t.Error("the night was taken in")
	}
}

func TestRunsAtOnceTakeTheirTurns(t *testing.T) {
	c := newLiving(t, 400)
	const runs = 4
	var all sync.WaitGroup
	for range runs {
		cmd := exec.CommandContext(t.Context(), "verify", c.command()...)
		all.Go(func() {
			if out, err := cmd.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, out)
			}
		})
	}
	all.Wait()
	if made, err := history.Runs(t.Context(), c.history, nil); err != nil || len(made) != runs || made[0].Added != 400 || made[1].Added != 0 {
		t.Errorf("the runs are %+v (error %v)", made, err)
	}
}
