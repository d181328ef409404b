package cli

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks"
	"example.com/embedverify/internal/stats/seed"
	"example.com/embedverify/internal/testenv"
)

// classes returns rows around count class means, and their labels.
func classes(stream uint64, count, each int) (*mat.Dense, []string) {
	const dims = 16
	means, x := testenv.Gaussian(1, count, dims), testenv.Gaussian(stream, count*each, dims)
	labels := make([]string, count*each)
	for i := range labels {
		floats.AddScaled(x.RawRowView(i), 1.5, means.RawRowView(i%count))
		labels[i] = fmt.Sprint("class ", i%count)
	}
	return x, labels
}

func wantText(t *testing.T, text string, parts ...string) {
	t.Helper()
	flat := strings.Join(strings.Fields(text), " ")
	for _, part := range parts {
		if !strings.Contains(flat, part) {
			t.Errorf("no %q in:\n%s", part, text)
		}
	}
}

func wantStatus(t *testing.T, got outcome, status int) {
	t.Helper()
	if got.status != status || status != 0 && strings.Contains(got.stdout, "No sign of it") {
		t.Errorf("exit %d, want %d and a summary that agrees:\n%s%s", got.status, status, got.stdout, got.stderr)
	}
}

func TestWhatPassedAndFailsNowFailsTheRun(t *testing.T) {
	g := subject{flags: []string{"--only", "health/duplicates"}}
	repeating := func(repeats int, more ...string) []string {
		x, labels := classes(2, 2, 200)
		for i := range repeats {
			x.SetRow(i, x.RawRowView(200+i))
		}
		return g.command(t, x, labels, more...)
	}
	got := verify(t, repeating(30, "--verbose", "--baseline", saveBaseline(t, repeating(16)))...)
	wantStatus(t, got, exitFailed)
	wantText(t, got.stdout, "it passed in the baseline, and fails now")
}

func TestShuffledLabelsFailWithAnyNumberOfClasses(t *testing.T) {
	g := subject{flags: []string{"--only", "lssvm/accuracy", "--sample", "600"}}
	for count, each := range map[int]int{150: 200, 10000: 20} {
		x, labels := classes(2, count, each)
		baseline := saveBaseline(t, g.command(t, x, labels))
		got := verify(t, g.command(t, x, labels, "--baseline", baseline, "--seed", "2")...)
		wantStatus(t, got, 0)
		wantText(t, got.stderr, fmt.Sprintf("room for 30 of the %d classes", count))
		_, labels = pick(x, labels, seed.Rand(1, "shuffle").Perm(len(labels)))
		got = verify(t, g.command(t, x, labels, "--baseline", baseline)...)
		wantStatus(t, got, exitFailed)
		wantText(t, got.stdout, "accuracy: fell")
	}
}

func TestAnAddedClassComparesWhenBothSetsFillTheSample(t *testing.T) {
	g := subject{flags: []string{"--only", "lssvm/*", "--sample", "300", "--twins", "3"}}
	x, labels := classes(2, 3, 400)
	var two []int
	for i := range labels {
		if i%3 < 2 {
			two = append(two, i)
		}
	}
	before, was := pick(x, labels, two)
	baseline := saveBaseline(t, g.command(t, before, was))
	after, is := pick(x, labels, slices.DeleteFunc(seed.Rand(1, "order").Perm(len(labels)), func(i int) bool { return i%3 == 2 && i > 1000 }))
	got := verify(t, g.command(t, after, is, "--baseline", baseline)...)
	if strings.Contains(strings.ToLower(got.stdout), "not compar") {
		t.Error(got.stdout)
	}

	// What cannot be compared is said before anything else.
	got = verify(t, subject{flags: []string{"--only", "lssvm/accuracy"}}.command(t, before, was, "--baseline", baseline)...)
	head, _, _ := strings.Cut(got.stdout, "\n\n")
	wantText(t, head, "Not compared: accuracy, balanced-accuracy: cannot compare 800 rows", "lssvm/asymptotic, lssvm/scores, lssvm/twin: not selected")
}

func TestTheSummaryAgreesWithTheExitCode(t *testing.T) {
	inFixtures(t)
	baseline := saveBaseline(t, strings.Fields("data vectors.npy --labels labels.npy --only health/*,lssvm/accuracy"))
	for _, args := range []string{"--only health/*,lssvm/accuracy --baseline " + baseline, "--only health/*,concentration/tau --tolerance concentration/tau=0.01"} {
		wantStatus(t, verify(t, strings.Fields("data vectors.npy "+args)...), exitFailed)
	}
}

func TestWhatWasAskedForMustHold(t *testing.T) {
	x, labels := testenv.Gaussian(3, 60, 8), slices.Repeat([]string{"a", "b"}, 30)
	g := subject{flags: []string{"--only", "health/finite,lssvm/accuracy,drift/distances,drift/accuracy"}}
	few := g.command(t, x.Slice(0, 40, 0, 8), labels[:40])
	got := verify(t, append(few, "--reference", few[1])...)
	wantStatus(t, got, exitFailed)
	wantText(t, got.stdout, "asked for, but not checked", "needs 50 rows")

	all := g.command(t, x, labels)
	got = verify(t, "data", all[1], "--reference", all[1], "--only", "health/finite,drift/accuracy")
	wantStatus(t, got, exitFailed)

	all = subject{flags: []string{"--only", "lssvm/accuracy"}}.command(t, x, labels)
	_, r := verifyReport(t, all...)
	got, r = verifyReport(t, append(all, "--min-accuracy", fmt.Sprint(r.Measures[0].Value+0.05))...)
	if wantStatus(t, got, exitFailed); r.Results[0].Verdict != checks.Inconclusive {
		t.Errorf("the shortfall should be within the interval: %+v", r.Results[0])
	}
}

func TestNothingIsIgnoredInSilence(t *testing.T) {
	inFixtures(t)
	if err := os.WriteFile("shared.toml", []byte("only = ['health/finite', 'recovery/documents']\nmin-accuracy = 0.6"), 0o644); err != nil {
		t.Fatal(err)
	}
	for args, want := range map[string]string{
		"data vectors.npy --skip concentration/*,universality/* --tolerance drift/index=0.1": "Not compared: --tolerance drift/index: there are no earlier rows",
		"words rademacher:60 --docs corpus.txt --only recovery/documents --column v":         "--column and --input-format do nothing",
		"words rademacher:60 --docs corpus.txt --config shared.toml":                         "--only health/finite matches no check that can run here",
		"data vectors.npy --only health/finite,drift/* --skip drift/*":                       "",
	} {
		got := verify(t, strings.Fields(args)...)
		wantStatus(t, got, 0)
		wantText(t, got.stdout+got.stderr, want)
	}
}

func TestANewModelIsJudgedByHealthAndAccuracy(t *testing.T) {
	old, labels := classes(2, 2, 300)
	g := subject{flags: []string{"--twins", "3"}}
	before := g.command(t, old.Slice(0, 600, 0, 6), labels)
	earlier := []string{"--baseline", saveBaseline(t, before), "--reference", before[1]}
	better, _ := classes(3, 2, 300)
	wantStatus(t, verify(t, g.command(t, better, labels, earlier...)...), exitFailed)
	for _, flags := range [][]string{earlier, earlier[:2], earlier[2:]} {
		got := verify(t, g.command(t, better, labels, append(slices.Clip(flags), "--new-model")...)...)
		if wantStatus(t, got, 0); !strings.HasPrefix(got.stdout, "The index must be rebuilt") || strings.Contains(got.stdout, "WORSE") {
			t.Error(got.stdout)
		}
		wantStatus(t, verify(t, g.command(t, testenv.Gaussian(4, 600, 16), labels, append(slices.Clip(flags), "--new-model")...)...), exitFailed)
	}
	got := verify(t, append(before, "--reference", before[1], "--new-model")...)
	wantText(t, got.stdout, "The index need not be rebuilt")
}
