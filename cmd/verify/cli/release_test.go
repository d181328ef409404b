package cli

import (
	"encoding/json"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/embedverify/gate"
	"example.com/embedverify/report"
)

// Each folder testdata/release-* holds what a user of that release may have kept: a config file, and baselines with
// their inputs. Each line of runs.txt names a baseline and the command that made it. Add a folder for a release; never change one.
func eachBaseline(t *testing.T, test func(t *testing.T, baseline string, args []string)) {
	lists, err := filepath.Glob("testdata/release-*/runs.txt")
	if err != nil || len(lists) < 2 {
		t.Fatal("a release is missing:", err)
	}
	for _, list := range lists {
		for line := range strings.Lines(contents(t, list)) {
			args := strings.Fields(line)
			t.Run(filepath.Base(filepath.Dir(list))+"/"+args[0], func(t *testing.T) {
				t.Chdir(filepath.Dir(list))
				test(t, args[0], args[1:])
			})
		}
	}
}

// altered returns the metrics that a run on the baseline's own input does not repeat, and how many were compared.
// They can differ only if the stored one was altered, or a method changed and kept its version.
func altered(r *report.Report) (ids []string, compared int) {
	const rounding = 1e-6
	for _, c := range r.Changes() {
		if c.Expected {
			continue
		}
		if compared++; c.After == nil || math.Abs(c.After.Value-c.Before.Value) > rounding*max(1, math.Abs(c.Before.Value)) {
			ids = append(ids, c.ID)
		}
	}
	return ids, compared
}

func TestABaselineOfEachReleasePassesOnItsInput(t *testing.T) {
	eachBaseline(t, func(t *testing.T, baseline string, args []string) {
		got, r := verifyReport(t, append(args, "--baseline", baseline, "--strict")...)
		wantStatus(t, got, 0)
		ids, compared := altered(r)
		if ids != nil || compared == 0 && args[0] != "words" && args[0] != "theory" {
			t.Errorf("of %d metrics that were compared, these differ from the stored ones: %v", compared, ids)
		}
	})
}

func TestAnAlteredMetricOfAReleaseIsNoticed(t *testing.T) {
	for folder, run := range map[string]string{
		"release-0.1.0": "sound.json data sound.npy --labels sound-labels.txt --only health/*,lssvm/accuracy",
		"release-0.2.0": "ids.json data sound.npy --labels labels.txt --ids ids.txt --only health/*,lssvm/accuracy",
	} {
		t.Run(folder, func(t *testing.T) {
			t.Chdir(filepath.Join("testdata", folder))
			args := strings.Fields(run)
			var stored map[string]any
			if err := json.Unmarshal([]byte(contents(t, args[0])), &stored); err != nil {
				t.Fatal(err)
			}
			for _, m := range stored["measures"].([]any) {
				if m := m.(map[string]any); m["id"] == "effective-dimension" {
					m["value"], m["low"], m["high"] = 10*m["value"].(float64), 10*m["low"].(float64), 10*m["high"].(float64)
				}
			}
			data, err := json.Marshal(stored)
			if err != nil {
				t.Fatal(err)
			}
			got, r := verifyReport(t, append(args[1:], "--baseline", saved(t, "altered.json", data))...)
			wantStatus(t, got, exitFailed)
			if ids, _ := altered(r); !slices.Equal(ids, []string{"effective-dimension"}) {
				t.Errorf("the altered metrics are %v", ids)
			}
		})
	}
}

func TestAnOldBaselineStillStopsAFault(t *testing.T) {
	t.Chdir("testdata")
	for _, run := range []string{
		"0.1.0 data flat.npy --labels sound-labels.txt --twins 3 --baseline sound.json",
		"0.1.0 data sound.npy --labels copies-labels.txt --twins 3 --baseline sound.json",
		"0.2.0 data swapped.npy --ids ids.txt --only health/*,drift/* --baseline ids.json",
		"0.2.0 data sound.npy --ids ids.txt --labels shuffled-labels.txt --only lssvm/accuracy --baseline ids.json",
		"0.2.0 data swapped.npy --config verify.toml --baseline config.json",
		"0.2.0 compress spiked.npy --queries queries.npy --codec int8 --codec int4 --rows 1000 --skip search/* --baseline compress.json",
	} {
		t.Run(run, func(t *testing.T) {
			args := strings.Fields(run)
			t.Chdir("release-" + args[0])
			wantStatus(t, verify(t, args[1:]...), exitFailed)
		})
	}
}

func TestAnOldReportKeepsItsVerdict(t *testing.T) {
	eachBaseline(t, func(t *testing.T, baseline string, _ []string) {
		var stored struct{ Verdict string }
		data, err := os.ReadFile(baseline)
		if err == nil {
			err = json.Unmarshal(data, &stored)
		}
		r, unread := gate.Load(baseline)
		if err != nil || unread != nil {
			t.Fatal(err, unread)
		}
		if d := r.Decision; string(d.Verdict) != stored.Verdict || (d.ExitCode == exitFailed) != (stored.Verdict == "fail") {
			t.Errorf("it was stored as %s, and loads as %+v", stored.Verdict, d)
		}
	})
}

func TestAHistoryOfEachReleaseGoesOn(t *testing.T) {
	folders, err := filepath.Glob("testdata/release-*/history")
	if err != nil || len(folders) == 0 {
		t.Fatal("no release has a history:", err)
	}
	for _, folder := range folders {
		copied, in := t.TempDir(), func(name string) string { return filepath.Join(folder, "..", name) }
		if err := os.CopyFS(copied, os.DirFS(folder)); err != nil {
			t.Fatal(err)
		}
		night := func(vectors string) outcome {
			return verify(t, "data", in(vectors), "--ids", in("ids.txt"), "--texts", in("texts.txt"), "--history", copied, "--only", "health/*,drift/*")
		}
		wantText(t, night("swapped.npy").stdout, "FAIL: wrong-ids, 2 rows")
		got := night("sound.npy")
		wantStatus(t, got, 0)
		wantText(t, got.stdout, "run 3 has 0 added, 0 edited and 0 gone")
	}
}
