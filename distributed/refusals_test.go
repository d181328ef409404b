//go:build linux

package main

import (
	"context"
	"crypto/rand"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/dataset/npy"
)

func TestBadShardsGetTheCommandsOwnMessage(t *testing.T) {
	f := files{}
	for _, name := range []string{"cut", "narrow", "twice", "short"} {
		f.addNumPy(name, sound(100), 3)
	}
	f["cut-01.npy"] = f["cut-01.npy"][:1000]
	f["narrow-01.npy"] = npy.Matrix(mat.NewDense(2, 2, []float64{1, 2, 3, 4}))
	f["twice-02.npy"], f["twice-02.txt"] = f["twice-00.npy"], f["twice-00.txt"]
	f["short-01.txt"] = f["short-00.txt"]
	f.enter(t)
	b := newBucket(t, f)
	for line, text := range map[string]string{
		"data @cut-*.npy":                      "cut-01.npy",
		"data @narrow-*.npy":                   "narrow-01.npy: expected 96 dimensions",
		"data @twice-*.npy --ids @twice-*.txt": `"doc-0" is repeated`,
		"data @short-*.npy --ids @short-*.txt": "short-01.txt",
	} {
		got := newTrial(t.TempDir()).try(t, strings.ReplaceAll(line, "@", b.root)).without(b.root)
		wantSame(t, byCommand(t, strings.ReplaceAll(line, "@", "")), got)
		wantRefusal(t, got, text)
	}
	if got := newTrial(t.TempDir()).try(t, "compress narrow-*.npy --codec int8"); got.Status != 2 || !strings.Contains(got.Stderr, "narrow-01.npy") {
		t.Errorf("exit %d with %q", got.Status, got.Stderr)
	}
}

func TestWhatCannotBeDoneIsRefusedBeforeAnyJob(t *testing.T) {
	f := files{"nested/a.npy": nil, "nested/more/b.npy": nil}
	f.addNumPy("part", sound(100), 3)
	f.enter(t)
	broken := "mock" + strings.ToLower(rand.Text())
	filesystem.Register(broken, func(context.Context) filesystem.Interface { panic("no credentials") })
	const pair = "data part-*.npy --ids part-*.txt --reference part-*.npy"
	for line, text := range map[string]string{
		"predict part-*.npy --labels part-*.txt":             `only "data", "search" and "compress"`,
		"search part-*.npy":                                  "needs --queries",
		"search part-*.npy --queries part-00.npy --index a":  "--results",
		"data none-*.npy":                                    "no file matches",
		"data part-[.npy":                                    "syntax error in pattern",
		"data **/a.npy":                                      "give a * for each folder",
		"data part-[!0]*.npy":                                "write [^",
		"data nested/*":                                      "nested/more is not a plain file",
		"data other://me:secret@host/a":                      "verify: other:// is no file system",
		"data " + broken + "://a/b":                          "cannot be used: no credentials",
		"data part-*.npy --table t":                          "no tables",
		"data part-*.npy --ids part-00.txt":                  "found 1 for 3 shards",
		"data part-*.npy --reference part-*.npy":             "--reference needs --ids",
		pair + " --unpack-bits":                              "--unpack-bits",
		pair + " --queries part-00.npy":                      "--queries",
		"data part-*.npy --ids part-*.txt --out part-01.txt": "part-01.txt",
	} {
		c := newTrial(t.TempDir())
		if wantRefusal(t, c.try(t, line), text); c.jobs > 0 {
			t.Errorf("%s: a job ran", line)
		}
	}
	if ids, _ := os.ReadFile("part-01.txt"); !slices.Equal(ids, f["part-01.txt"]) {
		t.Error("an input was overwritten")
	}
}

func TestAPatternPassesOverHiddenFiles(t *testing.T) {
	files{"b.npy": nil, "a.npy": nil, "._a.npy": nil}.enter(t)
	for pattern, want := range map[string][]string{"*.npy": {"a.npy", "b.npy"}, ".*.npy": {"._a.npy"}} {
		if got, err := shardFiles(t.Context(), pattern); err != nil || !slices.Equal(got, want) {
			t.Errorf("%s: got %v and %v, want %v", pattern, got, err, want)
		}
	}
}

func TestTheDriverRefusesRowsThatItCannotNumber(t *testing.T) {
	must(t, countable(math.MaxUint32))
	if err := countable(math.MaxUint32 + 1); err == nil || !strings.Contains(err.Error(), "at most 4294967295") {
		t.Errorf("got %v", err)
	}
}

func TestARunnerMustBeKnownAndGivenAFolder(t *testing.T) {
	for flags, text := range map[string]string{
		"--runner spark": "--runner must be", "--runner prism --async": "--async",
		"--runner flink": "--work_dir", "--runner prism --environment_type EXTERNAL": "--work_dir",
	} {
		wantRefusal(t, program(t, strings.Fields(flags+" data none-*.npy")...), text)
	}
}
