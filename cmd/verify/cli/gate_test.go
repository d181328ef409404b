package cli

import (
	"errors"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
	"example.com/embedverify/generators/sample"
	"example.com/embedverify/generators/vecfile"
	"example.com/embedverify/internal/dataset/npy"
	"example.com/embedverify/internal/linalg"
	"example.com/embedverify/internal/stats/seed"
	"example.com/embedverify/internal/testenv"
)

var (
	gateFull   = flag.Bool("gate.full", false, "try the gate on two public sets with every check, not on the bundled sample with the quick ones")
	gateSeed   = flag.Uint64("gate.seed", 1, "seed of the changes that the gate is tried on")
	gateSplits = flag.Int("gate.splits", 4, "how many pairs of random halves to compare")
)

// A change is something that a pipeline might do to a set. Moved is a figure
// that the gate must name; a harmless change has none.
type change struct {
	name, moved string
	apply       func(rng *rand.Rand, x *mat.Dense, labels []string) (*mat.Dense, []string)
}

var changes = []change{
	{"another seed", "", func(_ *rand.Rand, x *mat.Dense, labels []string) (*mat.Dense, []string) { return x, labels }},
	{"rows shuffled", "", func(rng *rand.Rand, x *mat.Dense, labels []string) (*mat.Dense, []string) {
		return pick(x, labels, rng.Perm(len(labels)))
	}},
	{"rotated", "", inPlace(func(rng *rand.Rand, x *mat.Dense) { rotate(rng, x, 1) })},
	{"int8", "", inPlace(func(_ *rand.Rand, x *mat.Dense) {
		step := max(mat.Max(x), -mat.Min(x)) / 127
		x.Apply(func(_, _ int, v float64) float64 { return math.Round(v / step) }, x)
	})},
	{"8 dimensions", "accuracy", func(_ *rand.Rand, x *mat.Dense, labels []string) (*mat.Dense, []string) {
		return x.Slice(0, len(labels), 0, 8).(*mat.Dense), labels
	}},
	{"labels shuffled", "accuracy", func(rng *rand.Rand, x *mat.Dense, labels []string) (*mat.Dense, []string) {
		_, labels = pick(x, labels, rng.Perm(len(labels)))
		return x, labels
	}},
	{"a fifth overwritten", "health/duplicates", inPlace(func(rng *rand.Rand, x *mat.Dense) {
		for _, i := range someRows(rng, x, 0.2) {
			x.SetRow(i, x.RawRowView(0))
		}
	})},
	{"NaN in 1% of rows", "health/finite", inPlace(func(rng *rand.Rand, x *mat.Dense) {
		for _, i := range someRows(rng, x, 0.01) {
			floats.AddConst(math.NaN(), x.RawRowView(i))
		}
	})},
	{"one dimension times 100", "effective-dimension", inPlace(func(rng *rand.Rand, x *mat.Dense) {
		column := x.ColView(rng.IntN(x.RawMatrix().Cols)).(*mat.VecDense)
		column.ScaleVec(100, column)
	})},
	{"noise", "effective-dimension", inPlace(func(rng *rand.Rand, x *mat.Dense) {
		deviation := make([]float64, x.RawMatrix().Cols)
		for j := range deviation {
			deviation[j] = stat.StdDev(mat.Col(nil, j, x), nil)
		}
		x.Apply(func(_, j int, v float64) float64 { return v + 2*deviation[j]*rng.NormFloat64() }, x)
	})},
	{"half rotated", "effective-dimension", inPlace(func(rng *rand.Rand, x *mat.Dense) { rotate(rng, x, 0.5) })},
}

func inPlace(f func(*rand.Rand, *mat.Dense)) func(*rand.Rand, *mat.Dense, []string) (*mat.Dense, []string) {
	return func(rng *rand.Rand, x *mat.Dense, labels []string) (*mat.Dense, []string) {
		f(rng, x)
		return x, labels
	}
}

func someRows(rng *rand.Rand, x *mat.Dense, share float64) []int {
	n, _ := x.Dims()
	return rng.Perm(n)[:int(share*float64(n))]
}

func rotate(rng *rand.Rand, x *mat.Dense, share float64) {
	_, p := x.Dims()
	q := mat.NewDense(p, p, nil)
	q.Apply(func(_, _ int, _ float64) float64 { return rng.NormFloat64() }, q)
	if err := linalg.Orthonormalize(q); err != nil {
		panic(err)
	}
	turned := linalg.Mul(x, q)
	for _, i := range someRows(rng, x, share) {
		x.SetRow(i, turned.RawRowView(i))
	}
}

func pick(x *mat.Dense, labels []string, rows []int) (*mat.Dense, []string) {
	y, picked := mat.NewDense(len(rows), x.RawMatrix().Cols, nil), make([]string, len(rows))
	for k, i := range rows {
		y.SetRow(k, x.RawRowView(i))
		picked[k] = labels[i]
	}
	return y, picked
}

// A subject is a set whose versions "verify data" is run on.
type subject struct {
	set   *generators.Set
	flags []string
}

func eachGate(t *testing.T, test func(*testing.T, subject)) {
	if !*gateFull {
		bundled, err := sample.Load()
		if err != nil {
			t.Fatal(err)
		}
		test(t, subject{bundled.GloVe, []string{"--twins", "3", "--skip", "universality/*", "--skip", "lssvm/twin"}})
		return
	}
	for _, name := range []string{"openai3-sentiment/vectors.npy", "news-christian-forsale/spacy300.npy"} {
		t.Run(filepath.Dir(name), func(t *testing.T) {
			o := vecfile.Options{Labels: []string{testenv.Data(t, "sets", filepath.Dir(name), "labels.npy")}}
			set, err := vecfile.Load(t.Context(), o, testenv.Data(t, "sets", name))
			if err != nil {
				t.Fatal(err)
			}
			test(t, subject{set: set})
		})
	}
}

// command saves a version of the set, and returns the command that checks it.
func (g subject) command(t *testing.T, x mat.Matrix, labels []string, more ...string) []string {
	t.Helper()
	dir := t.TempDir()
	vectors, classes := filepath.Join(dir, "set.npy"), filepath.Join(dir, "labels.txt")
	if err := errors.Join(os.WriteFile(vectors, npy.Matrix(x), 0o644), os.WriteFile(classes, []byte(strings.Join(labels, "\n")), 0o644)); err != nil {
		t.Fatal(err)
	}
	return slices.Concat([]string{"data", vectors, "--labels", classes}, g.flags, more)
}

func (g subject) changed(t *testing.T, c change, more ...string) []string {
	x, labels := c.apply(seed.Rand(*gateSeed, c.name), mat.DenseCopyOf(g.set.X), g.set.Labels)
	return g.command(t, x, labels, more...)
}

func saveBaseline(t *testing.T, command []string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "baseline.json")
	got := verify(t, append(command, "--out", path)...)
	if _, err := os.Stat(path); err != nil {
		t.Fatal(got.stderr)
	}
	return path
}

func TestGateAgainstABaseline(t *testing.T) {
	eachGate(t, func(t *testing.T, g subject) {
		baseline := saveBaseline(t, g.command(t, g.set.X, g.set.Labels, "--seed", fmt.Sprint(*gateSeed)))
		for _, c := range changes {
			t.Run(c.name, func(t *testing.T) {
				got, r := verifyReport(t, g.changed(t, c, "--baseline", baseline, "--seed", fmt.Sprint(*gateSeed+1))...)
				problems := strings.Join(r.Problems(), "\n")
				t.Logf("exit %d\n%s", got.status, problems)
				if (got.status != 0) != (c.moved != "") || !strings.Contains(problems, c.moved) {
					t.Errorf("exit %d, and the figure that should move is %q:\n%s", got.status, c.moved, got.stdout)
				}
			})
		}
	})
}

func TestGateAgainstAReference(t *testing.T) {
	eachGate(t, func(t *testing.T, g subject) {
		reference := g.command(t, g.set.X, g.set.Labels)[1]
		want := map[string]checks.Verdict{"int8": checks.Passed, "noise": checks.Failed, "8 dimensions": checks.Failed}
		for _, c := range changes {
			if want[c.name] == "" {
				continue
			}
			got, r := verifyReport(t, g.changed(t, c, "--reference", reference, "--only", "drift/*", "--seed", fmt.Sprint(*gateSeed))...)
			t.Logf("%s\n%s", c.name, got.stdout)
			if r.Verdict() != want[c.name] {
				t.Errorf("%s: %s, want %s", c.name, r.Verdict(), want[c.name])
			}
		}
	})
}

func TestGateAcceptsAnotherHalf(t *testing.T) {
	eachGate(t, func(t *testing.T, g subject) {
		x, n, alarms := mat.DenseCopyOf(g.set.X), len(g.set.Labels), 0
		for split := range *gateSplits {
			order := seed.Rand(*gateSeed, "halves", split).Perm(n)
			first, firstLabels := pick(x, g.set.Labels, order[:n/2])
			second, secondLabels := pick(x, g.set.Labels, order[n/2:])
			baseline := saveBaseline(t, g.command(t, first, firstLabels))
			if got, r := verifyReport(t, g.command(t, second, secondLabels, "--baseline", baseline)...); got.status != 0 {
				alarms++
				t.Logf("split %d: %s", split, strings.Join(r.Problems(), "\n"))
			}
		}
		t.Logf("%d alarms in %d splits", alarms, *gateSplits)
		if alarms > *gateSplits/100 {
			t.Error("that is more than 1 in 100")
		}
	})
}
