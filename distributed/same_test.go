//go:build linux

package main

import (
	"strings"
	"testing"
)

// These flags keep to the checks that see every row. The sample is so small that most
// shards keep only some of their rows, and must be read again for the others.
const (
	health = " --sample 60 --only health/*"
	gate   = health + " --only drift/rows --only drift/missing --only drift/dims"
)

func wantCauses(t *testing.T, got outcome, causes ...string) {
	t.Helper()
	for _, cause := range causes {
		if !strings.Contains(got.BadRows, ","+cause+",") {
			t.Errorf("no bad row has the cause %s: exit %d, %s", cause, got.Status, got.Stderr)
		}
	}
}

func TestOn64ShardsBeamGivesWhatTheCommandGives(t *testing.T) {
	old, f := sound(12_000), files{}
	f.addNumPy("old", old, 64)
	f.addNumPy("new", old.broken(), 64)
	f.addNumPy("queries", sound(12_040)[12_000:], 2)
	f.enter(t)
	if got := byCommand(t, "data old-*.npy --ids old-*.txt --out baseline.json"+health); got.Status == 2 {
		t.Fatal(got.Stderr)
	}
	for name, c := range map[string]struct {
		line         string
		status, jobs int
		causes       []string
	}{
		// The jobs count, merge and sort the rows, pick and withdraw those that two shards hold, and sift for strays.
		"health": {"data new-*.npy" + health, 1, 6, []string{"non-finite", "zero-rows", "strays"}},
		"reference": {
			"data new-*.npy --ids new-*.txt --reference old-*.npy --reference-ids old-*.txt" + gate,
			1, 11, []string{"non-finite", "zero-rows", "wrong-ids", "strays"},
		},
		"baseline": {"data new-*.npy --ids new-*.txt --baseline baseline.json" + gate, 1, 6, []string{"non-finite", "wrong-ids"}},
		// Levels that follow principal components take a second survey.
		"compress": {"compress new-*.npy --queries queries-*.npy --codec bits --codec pca:16+int8 --rows 1000000", 0, 3, nil},
	} {
		t.Run(name, func(t *testing.T) {
			beam := newTrial(t.TempDir())
			got := beam.try(t, c.line)
			wantSame(t, byCommand(t, c.line), got)
			wantCauses(t, got, c.causes...)
			if got.Status != c.status || beam.jobs != c.jobs {
				t.Errorf("exit %d after %d jobs, want %d after %d: %s", got.Status, beam.jobs, c.status, c.jobs, got.Stderr)
			}
		})
	}
}

func TestObjectsAreReadAsFilesAre(t *testing.T) {
	old, f := sound(1000), files{}
	f.addJSON(t, "night=1/old", old, 3)
	f.addNumPy("night=1/old", old, 2)
	f.addJSON(t, "night=2/new", old.broken(), 4)
	f.enter(t)
	b := newBucket(t, f)
	for _, line := range []string{
		"data @night=2/*.jsonl --ids id --labels label --reference @night=1/*.jsonl" + gate,
		"data @night=1/*.npy --ids @night=1/*.txt --sample 100",
		"compress @night=2/*.jsonl --codec int4",
	} {
		got := newTrial(b.root+"work").try(t, strings.ReplaceAll(line, "@", b.root))
		wantSame(t, byCommand(t, strings.ReplaceAll(line, "@", "")), got.without(b.root))
		// Only the report of data lists its files.
		if got.Status == 2 || strings.HasPrefix(line, "data") && !strings.Contains(got.Report, b.root) {
			t.Errorf("%s: no report that names the objects: %s", line, got.Stderr)
		}
	}
}
