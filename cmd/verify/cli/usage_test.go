package cli

import (
	"context"
	"io"
	"os"
	"strings"
	"testing"
)

func inFixtures(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
	if err := writeFixtures("."); err != nil {
		t.Fatal(err)
	}
}

func wantRefusal(t *testing.T, args, want string) {
	t.Helper()
	got := verify(t, strings.Split(args, " ")...)
	if got.status != exitCannotRun || got.stdout != "" || strings.Count(got.stderr, "\n") != 1 || !strings.Contains(got.stderr, want) {
		t.Errorf("verify %s: want one line with %q and exit 2, got %+v", args, want, got)
	}
}

func TestRefusalsAreOneLine(t *testing.T) {
	inFixtures(t)
	for args, want := range map[string]string{
		"dta":                        `did you mean "data"`,
		"vectors.npy":                "verify data FILE",
		"data":                       "<file>",
		"data vectors.npy --sed 2":   `did you mean "--seed"`,
		"data vectors.npy --seed x":  "--seed",
		"data vectors.npy --cases 3": "--cases",

		"data vectors.npy --format yaml":                       "markdown",
		"data vectors.npy --twins 0":                           "--twins must be positive",
		"data vectors.npy --gamma=-1":                          "gamma must be positive",
		"data vectors.npy --gamma NaN":                         "gamma must be positive",
		"data vectors.npy --sample 1000000":                    "10000",
		"data vectors.npy --min-accuracy 90":                   "such as 0.9",
		"data vectors.npy --min-accuracy 0.9":                  "needs labels",
		"data vectors.npy --min-accuracy 0.9 --skip lssvm/*":   "lssvm/accuracy",
		"data vectors.npy --only helth/*":                      `did you mean "health/*"`,
		"data vectors.npy --only health/* --only drift/*":      "--reference",
		"data vectors.npy --only=":                             "--only is empty",
		"data vectors.npy --skip *":                            "no check to run",
		"data vectors.npy --tolerance concentration/lw=1":      `did you mean "concentration/law"`,
		"data vectors.npy --tolerance concentration/law":       "--tolerance",
		"data vectors.npy --baseline=":                         "--baseline is empty",
		"data vectors.npy --baseline none.json":                "none.json",
		"data vectors.npy --baseline corpus.txt":               "corpus.txt",
		"data vectors.npy --out report.pdf":                    "report.pdf",
		"data vectors.npy --out none/report.json":              "no folder",
		"data glove.txt --out ./glove.txt":                     "over the input",
		"data vectors.npy --labels short.txt --out short.txt":  "over the input",
		"data vectors.npy --labels labels.npy --classes 0,two": `"two"`,
		"data vectors.npy --input-format nyp":                  "npy",

		"data vectors.npy --reference-column old":                      "needs --reference",
		"data vectors.npy --reference int8.npy --reference-column old": "int8.npy",
		"data none.npy":                          "none.npy",
		"data \x1b[2J\n.npy":                     "[2J",
		"data cut.npy":                           "truncated",
		"data vectors.npy --labels short.txt":    "199",
		"data vectors.npy --reference glove.txt": "glove.txt",

		"theory --only health/*":                                 "verify data",
		"words rademacher:x":                                     "rademacher:200",
		"words rademacher:0":                                     "rademacher:200",
		"words glove.txt --solver lasso":                         "omp+",
		"words glove.txt --ngrams 4":                             "ngrams",
		"words glove.txt --labels short.txt":                     "--docs",
		"words glove.txt --docs short.txt":                       "%",
		"words glove.txt --docs corpus.txt --out corpus.txt":     "over the input",
		"words - --docs -":                                       "not both",
		"predict vectors.npy":                                    "--labels",
		"predict vectors.npy --labels labels.npy --gamma 0":      "gamma",
		"predict vectors.npy --labels labels.npy --baseline b":   "does not apply",
		"predict vectors.npy --labels labels.npy --train-size x": "--train-size",
		"figures":                           "--dir",
		"figures --dir vectors.npy":         "not a folder",
		"inspect vectors.npy --format html": "table or json",
		"explain concentration/lw":          `did you mean "concentration/law"`,
	} {
		wantRefusal(t, args, want)
	}
}

func TestBadConfigIsRefused(t *testing.T) {
	inFixtures(t)
	for text, want := range map[string]string{
		"standardise = true":                     `verify.toml: unknown key "standardise"; did you mean "standardize"`,
		"[tolerances]\n'lssvm/twin' = 1":         `did you mean "tolerance"`,
		"[tolerance]\n'lssvm/twn' = 1":           `did you mean "lssvm/twin"`,
		"tolerance = 0.1":                        "must be a table",
		"seed = 1\ntwins =":                      "verify.toml: line 2",
		"twins = 1.5":                            "verify.toml: --twins",
		"twins = [3, 4]":                         "not a list",
		"[seed]":                                 "cannot be a table",
		"strict = 'maybe'":                       "verify.toml: --strict",
		"config = 'verify.toml'":                 "unknown key",
		"min_accuracy = 0.5\nmin-accuracy = 0.9": "same key",
		strings.Repeat("#", maxConfigBytes+1):    "too large",
	} {
		if err := os.WriteFile("verify.toml", []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
		wantRefusal(t, "data vectors.npy --config verify.toml", want)
	}
	wantRefusal(t, "data vectors.npy --config none.toml", "none.toml")
}

func TestAnInterruptedRunSavesNothing(t *testing.T) {
	inFixtures(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	var stderr strings.Builder
	status := Run(ctx, nil, []string{"data", "vectors.npy", "--out", "report.json"}, nil, io.Discard, &stderr)
	if _, err := os.Stat("report.json"); status != exitCannotRun || stderr.String() != "verify: interrupted\n" || err == nil {
		t.Errorf("exit %d, %q; the report: %v", status, stderr.String(), err)
	}
}
