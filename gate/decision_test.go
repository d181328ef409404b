package gate

import (
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/embedverify/checks"
)

var update = flag.Bool("update", false, "rewrite the decisions in testdata/decisions.txt")

// TestDecisions holds the policy to testdata/decisions.txt, whose first lines say how to read it.
func TestDecisions(t *testing.T) {
	const path = "testdata/decisions.txt"
	want, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for block := range strings.SplitSeq(strings.TrimSpace(strings.ReplaceAll(string(want), "\r\n", "\n")), "\n\n") {
		lines := slices.DeleteFunc(strings.Split(block, "\n"), func(line string) bool { return strings.HasPrefix(line, "=>") })
		if r := decided(t, lines); r != nil {
			lines = append(lines, spell(r.Decision))
			back, err := reread(r)
			if err != nil || !cmp.Equal(back.Decision, r.Decision) || !cmp.Equal(Decide(back), r.Decision) {
				t.Errorf("%s: the stored record does not hold its decision (error %v)", lines[0], err)
			}
		}
		got = append(got, strings.Join(lines, "\n"))
	}
	text := strings.Join(got, "\n\n") + "\n"
	if *update {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(strings.ReplaceAll(string(want), "\r\n", "\n"), text); diff != "" {
		t.Errorf("(-file +now):\n%s", diff)
	}
}

func reread(r *Record) (*Record, error) {
	data, err := json.Marshal(r)
	if err != nil {
		return nil, err
	}
	return decode(data)
}

func spell(d Decision) string {
	text := fmt.Sprintf("=> exit %d, %s", d.ExitCode, d.Verdict)
	for _, why := range d.Reasons {
		text += "; " + strings.TrimSpace(string(why.Kind)+" "+why.ID)
		if why.Accepted {
			text += " (accepted)"
		} else if !why.Fails {
			text += " (said)"
		}
	}
	return text
}

// decided returns the run that some lines describe, or nil if they are only comments.
func decided(t *testing.T, lines []string) *Record {
	runs := map[string]*Record{}
	for _, line := range lines {
		if which, items, ok := strings.Cut(line, ": "); ok && !strings.HasPrefix(line, "#") {
			runs[which] = parseRun(t, strings.Split(items, "; "))
		}
	}
	r := runs["run"]
	switch {
	case r == nil:
		return nil
	case runs["baseline"] != nil:
		if err := r.Compare(runs["baseline"]); err != nil {
			t.Fatal(lines[0], err)
		}
	case runs["history"] != nil:
		r.Baseline = comparison{now: r, was: runs["history"], history: true, metrics: r.metrics()}.compare()
	}
	r.Decision = Decide(r)
	return r
}

func parseRun(t *testing.T, items []string) *Record {
	number := func(word string) float64 {
		x, err := strconv.ParseFloat(strings.TrimPrefix(word, "±"), 64)
		if err != nil {
			t.Fatal(err)
		}
		return x
	}
	var out checks.Outcome
	var options [][]string
	for _, item := range items {
		words := append(strings.Fields(item), "±0")
		at := slices.IndexFunc(checks.All(), func(c checks.Check) bool { return c.ID == words[0] })
		switch {
		case strings.HasPrefix(item, "["):
			options = append(options, strings.Fields(strings.Trim(item, "[]")))
		case words[1] == "skipped", words[1] == "required":
			out.Results = append(out.Results, checks.Result{ID: words[0], Verdict: checks.Skipped, Required: words[1] == "required"})
		case strings.HasSuffix(words[1], "rejected"):
			out.Results = append(out.Results, checks.Result{ID: words[0], Case: "control", Verdict: checks.Verdict(words[1])})
		case at >= 0:
			out.Results = append(out.Results, result(words[0], number(words[1]), number(words[2]), checks.All()[at].Tolerance))
		case strings.Contains(words[0], "/"):
			out.Results = append(out.Results, result(words[0], number(words[1]), number(words[2]), 1))
		default:
			out.Measures = append(out.Measures, measure(words[0], number(words[1]), number(words[2]), 1000))
		}
	}
	own := checks.Check{ID: "mine/own"}
	r := NewRecord(append(checks.All(), own), checks.Settings{}, &out)
	r.Inputs = []Input{{Kind: "set", Fingerprint: "usual"}}
	for _, words := range options {
		applyOption(t, r, words[0], words[len(words)-1])
	}
	return r
}

func applyOption(t *testing.T, r *Record, option, value string) {
	rules := r.Rules[value]
	switch option {
	case "strict":
		r.Strict = true
	case "new-model":
		r.Settings.NewModel = true
	case "accept":
		r.History = &Turnover{Accept: true}
	case "default-minimum":
		r.Results[0].DefaultMinimum = true
	case "first":
		r.First = true
	case "uncompared":
		r.Uncompared = []string{value}
	case "release":
		r.Version = value
	case "input":
		r.Inputs[0].Fingerprint = value
	case "lacks":
		r.Checks = slices.DeleteFunc(r.Checks, func(id string) bool { return id == value })
	case "rows":
		for i := range r.Measures {
			r.Measures[i].Rows, _ = strconv.Atoi(value)
		}
	case "asked":
		rules.Asked = true
		r.Rules[value] = rules
	case "older-method":
		rules.Method--
		r.Rules[value] = rules
	default:
		t.Fatal("unknown option", option)
	}
}
