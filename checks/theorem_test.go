package checks_test

import (
	"flag"
	"os"
	"regexp"
	"slices"
	"testing"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators/sample"
	"example.com/embedverify/report"
	"example.com/embedverify/verifytest"
)

var (
	theoremSeed  = flag.Uint64("theorem.seed", 1, "the first seed of TestTheorems")
	theoremSeeds = flag.Uint64("theorem.seeds", 1, "how many seeds TestTheorems runs")
)

// releasedTheorems is what "verify theory" saved in the first release.
const releasedTheorems = "../cmd/verify/cli/testdata/release-0.1.0/theory.json"

// TestTheorems runs the very checks that "verify theory" runs. They are slow, so
// the same run shows that the release's baseline still passes.
func TestTheorems(t *testing.T) {
	released, err := report.Load(releasedTheorems)
	if err != nil {
		t.Fatal(err)
	}
	bundled, err := sample.Load()
	if err != nil {
		t.Fatal(err)
	}
	input := checks.Input{Theorems: &checks.Theorems{Real: bundled.GloVe, Control: bundled.TFIDF, Words: bundled.Table}}
	for _, c := range checks.All() {
		if c.Needs != checks.NeedsNothing {
			continue
		}
		t.Run(c.ID, func(t *testing.T) {
			for i := range *theoremSeeds {
				seed := *theoremSeed + i
				o := verifytest.Options{Settings: checks.Settings{Seed: seed}, Only: []string{c.ID}, Strict: true}
				if seed == released.Settings.Seed && slices.ContainsFunc(released.Results, func(r checks.Result) bool { return r.ID == c.ID }) {
					o.Baseline = releasedTheorems
				}
				out := verifytest.Run(t, input, o)
				for _, r := range out.Results {
					switch r.Verdict {
					case checks.Passed, checks.Rejected:
						t.Logf("seed %d, %s, %s: %s at %.2f: %s", seed, r.ID, r.Case, r.Verdict, *r.Error, r.Note)
					default:
						t.Errorf("seed %d, %s, %s: %s: %s", seed, r.ID, r.Case, r.Verdict, r.Note)
					}
				}
			}
		})
	}
}

func TestTheTableOfClaimsNamesRealChecks(t *testing.T) {
	page, err := os.ReadFile("../docs/findings.md")
	if err != nil {
		t.Fatal(err)
	}
	named := regexp.MustCompile("`([a-z]+/[a-z-]+)`").FindAllSubmatch(page, -1)
	if len(named) == 0 {
		t.Fatal("the page names no check")
	}
	for _, id := range named {
		if _, err := checks.Select(checks.All(), []string{string(id[1])}, nil); err != nil {
			t.Error(err)
		}
	}
}
