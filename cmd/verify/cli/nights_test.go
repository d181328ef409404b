package cli

import (
	"cmp"
	"encoding/csv"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/embedverify/checks"
	"example.com/embedverify/internal/testenv"
)

func TestSoundPublicSetsAreHealthy(t *testing.T) {
	files, _ := filepath.Glob(filepath.Join(testenv.Data(t, "sets"), "*", "*.np?")) // the pattern is well formed
	files = slices.DeleteFunc(files, func(path string) bool { return filepath.Base(path) == "labels.npy" })
	for _, path := range append(files, testenv.Data(t, "retrieval", "vectors.npy"), testenv.Data(t, "retrieval", "queries.npy")) {
		_, r := verifyReport(t, "data", path, "--only", "health/*")
		for _, res := range r.Results {
			if res.Verdict != checks.Passed && res.Verdict != checks.Skipped {
				t.Errorf("%s: %s is %s: %s", path, res.ID, res.Verdict, res.Note)
			}
		}
	}
}

// The data's faults.py writes 14 faults and 6 ordinary nights, each with its right result.
// It needs NumPy, in python3 or in the interpreter that VERIFY_TEST_PYTHON names.
func TestReportedFaultsOnPublicSets(t *testing.T) {
	script, python := testenv.Data(t, "faults.py"), cmp.Or(os.Getenv("VERIFY_TEST_PYTHON"), "python3")
	if err := exec.CommandContext(t.Context(), python, "-c", "import numpy").Run(); err != nil {
		t.Skipf("%s has no NumPy: %v", python, err)
	}
	for name, set := range map[string]string{"retrieval": "retrieval/vectors.npy", "news": "sets/news-christian-forsale/spacy300.npy"} {
		t.Run(name, func(t *testing.T) {
			vectors := testenv.Data(t, set)
			t.Chdir(t.TempDir())
			if out, err := exec.CommandContext(t.Context(), python, script, vectors, ".").CombinedOutput(); err != nil {
				t.Fatalf("%v: %s", err, out)
			}
			only := []string{"--only", "health/*,drift/*"}
			baseline := saveBaseline(t, []string{"data", "old.npy", "--ids", "old-ids.txt", "--only", "health/*"})
			nights, _ := filepath.Glob("*/expected.json") // the pattern is well formed
			if len(nights) != 20 {
				t.Fatalf("%d nights", len(nights))
			}
			for _, night := range nights {
				checkNight(t, filepath.Dir(night), append(only, "--baseline", baseline))
				checkNight(t, filepath.Dir(night), append(only, "--reference", "old.npy", "--reference-ids", "old-ids.txt"))
			}
		})
	}
}

func checkNight(t *testing.T, dir string, flags []string) {
	t.Helper()
	var want struct {
		Exit            int
		Causes, Damaged []string
	}
	if err := json.Unmarshal([]byte(contents(t, filepath.Join(dir, "expected.json"))), &want); err != nil {
		t.Fatal(err)
	}
	got, r := verifyReport(t, append([]string{"data", filepath.Join(dir, "new.npy"), "--ids", filepath.Join(dir, "ids.txt"), "--bad-rows", "bad.csv"}, flags...)...)
	if got.status != want.Exit || len(r.Causes) > 0 != (want.Exit == 1) || want.Exit == 1 && !slices.Contains(want.Causes, r.Causes[0].Cause) {
		t.Errorf("%s %v: exit %d with the causes %v, want %d with one of %v", dir, flags, got.status, r.Causes, want.Exit, want.Causes)
	}
	records, err := csv.NewReader(strings.NewReader(contents(t, "bad.csv"))).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	var listed []string
	for _, record := range records[1:] {
		listed = append(listed, record[1])
	}
	if want.Damaged != nil && !slices.Equal(listed, want.Damaged) {
		t.Errorf("%s %v: %d rows are listed, which are not the %d damaged ones", dir, flags, len(listed), len(want.Damaged))
	}
}
