package vecfile

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"
)

func TestHeadersAreNeverVectors(t *testing.T) {
	x := newFixture(1, 12, 5)
	rows, count := x.lines("VALUES\n", ","), x.header("%d", ",")+"\n"
	for name, data := range map[string]string{
		"with a gap":   "0,1,2,4,5\n" + rows,
		"in any order": "7,2,10,3,1\n" + x.reordered(3, 1, 4, 2, 0).lines("VALUES\n", ","),
		"repeated":     count + x[:6].lines("VALUES\n", ",") + count + x[6:].lines("VALUES\n", ","),
		"nested":       "e,e,e,e,e\n" + count + rows,
	} {
		set, err := Load(t.Context(), Options{}, write(t.TempDir(), "x.csv", data))
		if err != nil || !mat.Equal(set.X, x.matrix()) {
			t.Errorf("%s: misread, or %v", name, err)
		}
	}
}

func TestADeadOuterDimensionIsSeen(t *testing.T) {
	x := newFixture(1, 12, 5)
	for _, layout := range []string{"VALUES nan\n", "NaN,VALUES\n"} {
		separator := strings.Trim(layout, "VALUESnaN\n")
		s, err := inspect(t.Context(), Options{}, write(t.TempDir(), "x", x.lines(layout, separator)))
		if err != nil || s.Dims != 6 || s.NonFinite.Count != 12 {
			t.Errorf("%q: %+v, %v", layout, s, err)
		}
	}
}

func TestDoubtfulReadingsWarn(t *testing.T) {
	rows := newFixture(1, 12, 5).lines
	for want, data := range map[string]string{
		"which is empty":     rows(",VALUES\n", ","),
		"row of empty cells": ",,,,\n" + rows("VALUES\n", ","),
		"numbered list":      "{" + strings.TrimSuffix(newFixture(1, 12, 8).lines(`"ROW":[VALUES],`, ","), ",") + "}",
		"named lists":        `{"p":[1.5,2,3,4,5,6,7,8,9],"q":[1.5,2,3,4,5,6,7,8,0]}`,
		"only 2 dimensions":  npz(map[string]string{"box": newFixture(1, 3, 2).npy(), "feats": npy("|O", "3,", "\x80")}),
	} {
		s, err := inspect(t.Context(), Options{}, write(t.TempDir(), "x", data))
		if err != nil || !strings.Contains(strings.Join(s.Warnings, ""), want) {
			t.Errorf("%s: %+v, %v", want, s, err)
		}
	}
}

func TestAStringNamedEmbeddingBeatsAFewNumbers(t *testing.T) {
	path := write(t.TempDir(), "x.csv", "lat,lon,embedding\n1.5,2.5,AAAA\n3.5,0.5,BBBB\n")
	if _, err := Load(t.Context(), Options{}, path); err == nil || !strings.Contains(err.Error(), "AAAA") {
		t.Errorf("got %v", err)
	}
}

func TestMissingLabelsAmongNumbers(t *testing.T) {
	dir := t.TempDir()
	path := write(dir, "x.csv", "a,b,label\n1.5,2.5,0\n3.5,0.5,NULL\n0.5,0.25,1\n")
	for _, labels := range []string{"label", write(dir, "y.txt", "0\nNA\n1\n")} {
		set, err := Load(t.Context(), Options{Labels: []string{labels}}, path)
		if err != nil || !slices.Equal(set.Labels, []string{"0", "", "1"}) {
			t.Errorf("%s: %+v, %v", labels, set, err)
		}
	}
}

func TestShardsMustAgreeOnTheirColumns(t *testing.T) {
	dir, rows := t.TempDir(), newFixture(1, 12, 4).lines("VALUES\n", ",")
	_, err := Load(t.Context(), Options{}, write(dir, "a.csv", "a,b,c,d\n"+rows), write(dir, "b.csv", "a,c,b,d\n"+rows))
	if err == nil || !strings.Contains(err.Error(), "another order") {
		t.Errorf("got %v", err)
	}
}

func TestAFolderLosesNoShard(t *testing.T) {
	dir, data := t.TempDir(), newFixture(1, 3, 3).npy()
	want := []string{write(dir, "a.npy", data), write(dir, "state-dept.npy", data)}
	write(dir, "labels-1.npy", data)
	if got, err := Files(dir); err != nil || !slices.Equal(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	if err := os.Symlink(t.TempDir(), filepath.Join(dir, "more")); err != nil {
		t.Skip(err)
	}
	if _, err := Files(dir); err == nil {
		t.Error("a linked folder was passed over")
	}
}

func TestACollapsedReferenceIsRefused(t *testing.T) {
	dir := t.TempDir()
	set, same := write(dir, "x.npy", newFixture(1, 12, 2).npy()), write(dir, "same.jsonl", strings.Repeat("[1.5,2]\n", 12))
	if _, _, err := LoadPair(t.Context(), Options{}, []string{set}, []string{same}); err == nil || !strings.Contains(err.Error(), "same.jsonl: only 1") {
		t.Errorf("got %v", err)
	}
}
