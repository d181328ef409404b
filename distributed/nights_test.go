//go:build linux

package main

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam"
	"github.com/google/go-cmp/cmp"

	"example.com/embedverify/internal/dataset/remote"
	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/stats/seed"
)

// written returns rows whose vectors are the means of their words' vectors.
func written(rows int) corpus {
	const words, each = 300, 12
	rng, c := seed.Rand(1, "written"), make(corpus, rows)
	table := make([][]float64, words)
	for w := range table {
		table[w] = noise(rng, 0.3)
	}
	for i := range c {
		c[i] = record{ID: fmt.Sprint("doc-", i), Vector: make([]float64, dims)}
		for range each {
			w := rng.IntN(words)
			c[i].Text += fmt.Sprintf("%c%c%c%c ", 'a'+w%26, 'a'+w/26, 'a'+w%7, 'a'+w%11)
			for j, v := range table[w] {
				c[i].Vector[j] += v / each
			}
		}
	}
	return c
}

// nights returns 64 shards for each of three nights. On the second, two old rows and two new ones have exchanged vectors.
func nights(t *testing.T) files {
	f, all := files{}, written(4400)
	broken := slices.Clone(all[100:4200])
	for _, pair := range [][2]int{{7, 3000}, {3950, 4080}} {
		broken[pair[0]].Vector, broken[pair[1]].Vector = broken[pair[1]].Vector, broken[pair[0]].Vector
	}
	for night, c := range []corpus{all[:4000], broken, all[100:]} {
		f.addJSON(t, fmt.Sprintf("at=0%d%%3A00/part", night), c, 64)
	}
	return f
}

// smallParts gives a corpus of 4,000 rows eight parts, so that the workers keep them.
func smallParts(t *testing.T) {
	rows := sketch.PartRows
	t.Cleanup(func() { sketch.PartRows = rows })
	sketch.PartRows = 600
}

func TestOnS3ThreeNightsGiveTheCommandsReportsAndHistory(t *testing.T) {
	smallParts(t)
	f := nights(t)
	root := inS3(t, f)
	f.enter(t)
	for night := range 3 {
		line := fmt.Sprintf("data @at=0%d%%3A00/part-*.jsonl --ids id --texts text --history @state --sample 1000 --skip concentration/*,lssvm/*,universality/*", night)
		want, got := byCommand(t, strings.ReplaceAll(line, "@", "")), newTrial(root+"work").try(t, strings.ReplaceAll(line, "@", root))
		if wantSame(t, want, got.without(root)); got.Status != night%2 || strings.Count(got.BadRows, ",wrong-ids,") != 4*(night%2) {
			t.Errorf("night %d: exit %d with %s%s", night, got.Status, got.BadRows, got.Stderr)
		}
		if want, got := rowsIn(t, "state"), rowsIn(t, root+"state"); len(want) != 8 || !cmp.Equal(want, got) {
			t.Errorf("night %d: the histories differ, with %d and %d files of rows", night, len(want), len(got))
		}
	}
	if got := newTrial(root+"work").try(t, "history "+root+"state"); strings.Count(got.Report, `"verdict"`) != 3 {
		t.Errorf("the history shows %s%s", got.Report, got.Stderr)
	}
}

// rowsIn returns the contents of a history's parts, by name.
func rowsIn(t *testing.T, history string) map[string]string {
	names, err := store{}.startingWith(t.Context(), history+"/rows-")
	must(t, err)
	contents := map[string]string{}
	for _, name := range names {
		data, err := store{}.Read(t.Context(), name)
		must(t, err)
		contents[filepath.Base(name)] = string(data)
	}
	return contents
}

func TestOnS3OfTwoRunsAtOnceTheSecondIsRefused(t *testing.T) {
	smallParts(t)
	f, all := files{}, sound(1500)
	for k, name := range []string{"first", "slow", "fast"} {
		f.addJSON(t, name, all[:1300+100*k], 2)
	}
	root := inS3(t, f)
	night := func(c *trial, name string) outcome {
		return c.try(t, "data "+root+name+"-* --ids id --only health/finite,drift/rows --history "+root+"state")
	}
	night(newTrial(root+"work"), "first")
	// The other run begins and ends between this one's reading of the rows and its writing of them.
	slow, left := newTrial(t.TempDir()), map[string]string(nil)
	slow.execute = func(ctx context.Context, p *beam.Pipeline) (beam.PipelineResult, error) {
		result, err := executeOnPrism(ctx, p)
		if written, _ := matches(ctx, root+"state/rows-000002-*"); left == nil && len(written) > 0 {
			if got := night(newTrial(root+"work"), "fast"); got.Status != 0 {
				t.Errorf("the other run: %s", got.Stderr)
			}
			left = rowsIn(t, root+"state")
		}
		return result, err
	}
	if got := night(slow, "slow"); got.Status != 2 || !strings.Contains(got.Stderr, "another run has changed it") || !cmp.Equal(left, rowsIn(t, root+"state")) {
		t.Errorf("exit %d with %q", got.Status, got.Stderr)
	}
	if got := night(newTrial(root+"work"), "fast"); got.Status != 0 || !strings.Contains(got.Report, `"added": 0`) {
		t.Errorf("the next night gives exit %d: %s", got.Status, got.Stderr)
	}
}

func TestOnS3AFileIsSwappedOnlyOnce(t *testing.T) {
	name, s := inS3(t, files{})+"state", store{}
	must(t, s.Swap(t.Context(), name, nil, []byte("one")))
	must(t, s.Swap(t.Context(), name, []byte("one"), []byte("two")))
	for _, old := range [][]byte{nil, []byte("one")} {
		if err := s.Swap(t.Context(), name, old, []byte("three")); !errors.Is(err, remote.ErrChanged) {
			t.Errorf("from %q: %v", old, err)
		}
	}
	// Of many at once, which all read it as it was, the server must take one.
	var taken atomic.Int32
	inTurns(atOnce, func(k int) {
		if s.Swap(t.Context(), name, []byte("two"), fmt.Append(nil, k)) == nil {
			taken.Add(1)
		}
	})
	if taken.Load() != 1 {
		t.Errorf("%d writes were taken", taken.Load())
	}
}

func TestSearchGivesWhatTheCommandGives(t *testing.T) {
	all, f := sound(3000), files{}
	f.addJSON(t, "old", all, 5)
	f.addJSON(t, "new", all.broken(), 16)
	f.addJSON(t, "queries", all[1000:1060], 2)
	for _, q := range all[1000:1060] {
		f["qrels.txt"] = fmt.Appendf(f["qrels.txt"], "%s 0 %s 1\n", q.ID, q.ID)
		f["run.txt"] = fmt.Appendf(f["run.txt"], "%s Q0 %s 1 1.0 run\n%[1]s Q0 doc-2999 2 0.5 run\n", q.ID, q.ID)
	}
	f.enter(t)
	const search = "search new-*.jsonl --ids id --queries queries-*.jsonl --query-ids id --qrels qrels.txt "
	for _, line := range []string{search + "--reference old-*.jsonl", search + "--metric l2 --k 2 --results run.txt"} {
		beam := newTrial(t.TempDir())
		got := beam.try(t, line)
		if wantSame(t, byCommand(t, line), got); !strings.Contains(got.Report, "search/ndcg") || beam.jobs < 2 {
			t.Errorf("%s: exit %d after %d jobs: %s", line, got.Status, beam.jobs, got.Stderr)
		}
	}
}
