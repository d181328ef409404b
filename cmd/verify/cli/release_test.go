package cli

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// Each folder testdata/release-* holds what a user of that release may have kept: a
// program, a config file, and baselines with their inputs. Each line of runs.txt
// names a baseline and the command that made it. Add a folder for a release; never change one.
func eachRelease(t *testing.T, test func(*testing.T)) {
	folders, err := filepath.Glob("testdata/release-*")
	if err != nil || len(folders) == 0 {
		t.Fatal("no release:", err)
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			t.Chdir(folder)
			test(t)
		})
	}
}

func TestABaselineOfEachReleasePassesOnItsInput(t *testing.T) {
	eachRelease(t, func(t *testing.T) {
		runs, err := os.ReadFile("runs.txt")
		if err != nil {
			t.Fatal(err)
		}
		for line := range strings.Lines(string(runs)) {
			args := strings.Fields(line)
			if got := verify(t, append(args[1:], "--baseline", args[0], "--strict")...); got.status != 0 {
				t.Errorf("%s: exit %d\n%s%s", args[0], got.status, got.stdout, got.stderr)
			}
		}
	})
}

func TestAnOldBaselineStillStopsDamage(t *testing.T) {
	t.Chdir("testdata/release-0.1.0")
	for _, args := range []string{"flat.npy --labels sound-labels.txt", "sound.npy --labels copies-labels.txt"} {
		wantStatus(t, verify(t, strings.Fields("data --baseline sound.json --twins 3 "+args)...), exitFailed)
	}
}
