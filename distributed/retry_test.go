//go:build linux

package main

import (
	"context"
	"strings"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/memfs"

	"example.com/embedverify/generators"
	"example.com/embedverify/generators/stores"
	"example.com/embedverify/internal/rowcheck/outlier"
)

// eachCommand calls test with a command whose results the driver merges, and with one whose results the
// workers merge. Attempt runs the command on a bucket, and want is what it gives with no fault and no Beam.
func eachCommand(t *testing.T, test func(t *testing.T, b *bucket, c *trial, attempt func() outcome, want outcome)) {
	f := files{}
	f.addJSON(t, "part", sound(500).broken(), 4)
	f.enter(t)
	for _, line := range []string{"data @part-*.jsonl --ids id --only health/*", "compress @part-*.jsonl --codec int8"} {
		t.Run(strings.Fields(line)[0], func(t *testing.T) {
			b := newBucket(t, f)
			c := newTrial(b.root + "work")
			attempt := func() outcome { return c.try(t, strings.ReplaceAll(line, "@", b.root)).without(b.root) }
			test(t, b, c, attempt, byCommand(t, strings.ReplaceAll(line, "@", "")))
		})
	}
}

func TestAWorkItemThatFailsIsRetried(t *testing.T) {
	eachCommand(t, func(t *testing.T, b *bucket, _ *trial, attempt func() outcome, want outcome) {
		// It fails as it reads its shard, and then as it writes its result, half of which stays.
		for text, writes := range map[string]bool{"part-02": false, "item-2-": true} {
			sound := b.failing(text, writes, 0)
			attempt()
			opened := b.failing(text, writes, 1)
			if wantSame(t, want, attempt()); *sound == 0 || *opened != *sound+1 {
				t.Errorf("%s was opened %d times, and %d times with no fault; want once more", text, *opened, *sound)
			}
		}
	})
}

// Prism never retries, so the test plays a runner that starts a failed job again, over what the job has left.
func TestAJobThatTheRunnerStartsAgainCountsEachShardOnce(t *testing.T) {
	eachCommand(t, func(t *testing.T, b *bucket, c *trial, attempt func() outcome, want outcome) {
		restarts := 0
		c.execute = func(ctx context.Context, p *beam.Pipeline) (beam.PipelineResult, error) {
			b.failing("-done", true, 1) // which is written once every work item has left its result
			if _, err := executeOnPrism(ctx, p); err == nil {
				t.Error("Prism has retried")
			}
			restarts++
			result, err := executeOnPrism(ctx, p)
			if left, _ := matches(ctx, c.folder+"/*/*-item-*-result"); len(left) != 2*4 {
				t.Errorf("%d results, want two for each shard", len(left))
			}
			return result, err
		}
		if wantSame(t, want, attempt()); restarts == 0 {
			t.Error("no job ran")
		}
	})
}

func wantRefusal(t *testing.T, got outcome, text string) {
	t.Helper()
	if got.Status != 2 || !strings.Contains(got.Stderr, text) || strings.Count(got.Stderr, "\n") != 1 {
		t.Errorf("exit %d with %q, want 2 with one line that says %q", got.Status, got.Stderr, text)
	}
}

func TestAWorkItemThatKeepsFailingEndsTheRun(t *testing.T) {
	f := files{}
	f.addJSON(t, "part", sound(200), 4)
	b := newBucket(t, f)
	opened := b.failing("part-02", false, 1000)
	wantRefusal(t, newTrial(b.root+"work").try(t, "data "+b.root+"part-*"), b.root+"part-02.jsonl: connection reset (tried 4 times)")
	if *opened != attempts {
		t.Errorf("the shard was opened %d times, want %d: Prism should add no attempt", *opened, attempts)
	}
}

func TestAJobThatEndsEarlyIsNoPass(t *testing.T) {
	eachCommand(t, func(t *testing.T, _ *bucket, c *trial, attempt func() outcome, _ outcome) {
		c.execute = func(ctx context.Context, p *beam.Pipeline) (beam.PipelineResult, error) {
			result, err := executeOnPrism(ctx, p)
			lists, _ := matches(ctx, c.folder+"/*/*-done")
			memfs.Write(lists[0], []byte("item-0-10-A\n"))
			return result, err
		}
		if got := attempt(); got.Status != 2 || !strings.Contains(got.Stderr, "one result for each of 4 items, and left 1") {
			t.Errorf("exit %d with %q", got.Status, got.Stderr)
		}
	})
}

func TestAShardThatChangesIsNotTrusted(t *testing.T) {
	f := files{}
	f.addJSON(t, "part", sound(500).broken(), 4)
	b := newBucket(t, f)
	c := newTrial(b.root + "work")
	s, err := c.open(t.Context(), stores.Options{}, alone, []string{b.root + "part-*"})
	must(t, err)
	set, err := generators.Collect(t.Context(), generators.Sampling{}, s)
	must(t, err)
	memfs.Write(b.root+"part-02.jsonl", f["part-01.jsonl"])
	rows := sound(2)
	cloud := outlier.NewCloud([][]float64{rows[0].Vector, rows[1].Vector})
	if _, err = set.Summary.Sift(t.Context(), cloud); err == nil || !strings.Contains(err.Error(), "part-02.jsonl has changed") {
		t.Errorf("got %v", err)
	}
}
