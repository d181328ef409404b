//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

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

func TestOnS3ThreeNightsGiveTheCommandsReportsAndHistory(t *testing.T) {
	f := nights(t)
	root := inS3(t, f)
	f.enter(t)
	var lines []string
	for night := range 3 {
		lines = append(lines, fmt.Sprintf("data @at=0%d%%3A00/part-*.jsonl --ids id --texts text --history state --sample 1000 --skip concentration/*,lssvm/*,universality/*", night))
	}
	var want []outcome
	for _, line := range lines {
		want = append(want, byCommand(t, strings.ReplaceAll(line, "@", "")))
	}
	must(t, os.Rename("state", "command"))
	for night, line := range lines {
		got := newTrial(root+"work").try(t, strings.ReplaceAll(line, "@", root))
		if wantSame(t, want[night], got.without(root)); got.Status != night%2 || strings.Count(got.BadRows, ",wrong-ids,") != 4*(night%2) {
			t.Errorf("night %d: exit %d with %s%s", night, got.Status, got.BadRows, got.Stderr)
		}
	}
	if want, got := rowsIn(t, "command"), rowsIn(t, "state"); len(want) == 0 || !cmp.Equal(want, got) {
		t.Errorf("the histories differ, with %d and %d files of rows", len(want), len(got))
	}
}

// rowsIn returns the contents of a history's files, but for its reports.
func rowsIn(t *testing.T, history string) (contents []string) {
	must(t, filepath.WalkDir(history, func(path string, e os.DirEntry, err error) error {
		if err != nil || e.IsDir() || strings.Contains(path, ".json") {
			return err
		}
		data, err := os.ReadFile(path)
		contents = append(contents, string(data))
		return err
	}))
	return contents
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
