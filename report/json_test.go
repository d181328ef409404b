package report

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"

	"example.com/embedverify/checks"
	"example.com/embedverify/internal/display"
)

func TestJSONRoundTrip(t *testing.T) {
	r := full(t, markup)
	r.Settings.Seed = 1<<64 - 1
	text := render(t, r, JSON)
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	for _, content := range []string{text, "\ufeff" + text, utf16} {
		back, err := Load(writeFile(t, "report.json", content))
		if err != nil {
			t.Fatal(err)
		}
		if diff := cmp.Diff(r, back, cmpopts.IgnoreFields(checks.Result{}, "Claim", "Plot")); diff != "" {
			t.Error(diff)
		}
	}
}

// Users keep baselines for years. Never rewrite testdata/schema1.json: add a file beside it.
func TestSchema1StillOpens(t *testing.T) {
	const path = "testdata/schema1.json"
	baseline, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	stored, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	was, now := leaves(t, string(stored)), leaves(t, render(t, baseline, JSON))
	for key, value := range was {
		if now[key] != value {
			t.Errorf("%s was %s, and is written back as %q", key, value, now[key])
		}
	}

	r, err := Load(path)
	if err != nil {
		t.Fatal(err)
	}
	if compared(t, baseline, r).ExitCode() != 0 {
		t.Errorf("against itself: %q", r.Problems())
	}
	for i, m := range r.Measures {
		if m.ID == "accuracy" {
			r.Measures[i] = measure("accuracy", 0.6, 0.03, m.Rows)
		}
	}
	if compared(t, baseline, r).ExitCode() != 1 {
		t.Error("a fall in accuracy goes unseen")
	}
}

// leaves returns each scalar of a JSON text, by its path.
func leaves(t *testing.T, text string) map[string]string {
	t.Helper()
	found := map[string]string{}
	var walk func(path string, raw json.RawMessage)
	walk = func(path string, raw json.RawMessage) {
		var object map[string]json.RawMessage
		var array []json.RawMessage
		if json.Unmarshal(raw, &object) != nil && json.Unmarshal(raw, &array) != nil || string(raw) == "null" {
			found[path] = string(raw)
		}
		for key, value := range object {
			walk(path+"."+key, value)
		}
		for i, value := range array {
			walk(path+"."+display.Count(i), value)
		}
	}
	walk("", json.RawMessage(text))
	if found[".schema"] != "1" {
		t.Fatalf("no schema among %v", found)
	}
	return found
}

func TestLoadNamesTheCause(t *testing.T) {
	const head = `{"schema": 1, "results": [`
	for content, want := range map[string]string{
		"":                              "not a JSON report",
		"\x93NUMPY":                     "not a JSON report",
		head:                            "unexpected end",
		"[[1, 2]]":                      "not a report",
		"null":                          "not a report",
		`{"schema": 1}`:                 "not a report",
		`{"schema": 2, "results": 0}`:   "upgrade",
		head + `{"id": 3}]}`:            "damaged",
		head + `{"verdict": "great"}]}`: `unknown verdict "great"`,
		head + `{"verdict": "pass"}]}`:  "no error within an interval",
		strings.Repeat(" ", 32<<20+1):   "over 32 MiB",
		head + `{"verdict": "skipped"}, {"verdict": "skipped"}]}`: "twice",
		head + `], "measures": [{"low": 2, "high": 1}]}`:          "backwards",
	} {
		_, err := Load(writeFile(t, "base.json", content))
		wantError(t, err, "base.json: ")
		wantError(t, err, want)
	}
}

func writeFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}
