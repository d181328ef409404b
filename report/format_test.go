package report

import (
	"encoding/xml"
	"errors"
	"html"
	"io"
	"regexp"
	"strings"
	"testing"
	"unicode"

	"pgregory.net/rapid"

	"example.com/embedverify/checks"
	"example.com/embedverify/internal/display"
)

// markup is a label that means something in every format.
const markup = "<b>a|b</b>\x1b[31m*`\u009b\u202e]]>"

func TestGolden(t *testing.T) {
	for f, name := range map[Format]string{Table: "full.txt", Markdown: "full.md", JUnit: "full.xml"} {
		r := full(t, "reviews")
		r.Version = "1.2.3"
		golden(t, "testdata/"+name, render(t, r, f))
	}
	r := full(t, markup+"<script>console.error(1)</script><img src=x>")
	r.Version, r.Baseline.Version = "1.2.3", "1.2.3"
	golden(t, "testdata/markup.html", render(t, r, HTML))
	r = full(t, "reviews")
	r.Verbose = true
	golden(t, "testdata/verbose.txt", render(t, r, Table))
}

func TestLabelsStayText(t *testing.T) {
	r, shown := full(t, markup), display.Text(markup)
	for _, f := range formats() {
		out := render(t, r, f)
		if i := strings.IndexFunc(out, func(r rune) bool { return r != '\n' && !unicode.IsGraphic(r) }); i >= 0 {
			t.Errorf("%s holds a control character: %q", f, out[i:min(i+20, len(out))])
		}
		text := html.UnescapeString(out)
		switch f {
		case Table:
		case JSON:
			back, err := Load(writeFile(t, "report.json", out))
			if err != nil {
				t.Fatal(err)
			}
			text = display.Text(back.Inputs[0].Name)
		case Markdown:
			text = regexp.MustCompile(`\\(.)`).ReplaceAllString(text, "$1")
			fallthrough
		default:
			if strings.Contains(out, "<b>") {
				t.Errorf("%s holds the label's tag", f)
			}
		}
		if !strings.Contains(text, shown) {
			t.Errorf("%s does not show the label", f)
		}
	}
}

func TestAnyTextKeepsTheLayout(t *testing.T) {
	pieces := rapid.OneOf(rapid.String(), rapid.SampledFrom([]string{markup, "\n", "\\", "|", " ", "\xff", strings.Repeat("語", 70)}))
	escaped := regexp.MustCompile(`\\.`)
	rapid.Check(t, func(rt *rapid.T) {
		r := full(t, strings.Join(rapid.SliceOfN(pieces, 0, 5).Draw(rt, "text"), ""))
		for line := range strings.Lines(render(rt, r, Table)) {
			if display.Width(strings.TrimSuffix(line, "\n")) > tableWidth {
				rt.Fatalf("too wide: %s", line)
			}
		}
		cells := 0
		for line := range strings.Lines(render(rt, r, Markdown)) {
			n := strings.Count(escaped.ReplaceAllString(line, ""), "|")
			if n != cells && n != 0 && cells != 0 {
				rt.Fatalf("%d bars in a table of %d: %s", n, cells, line)
			}
			cells = n
		}
		for d := xml.NewDecoder(strings.NewReader(render(rt, r, JUnit))); ; {
			if _, err := d.Token(); errors.Is(err, io.EOF) {
				break
			} else if err != nil {
				rt.Fatal(err)
			}
		}
	})
}

func TestTableFitsAnyFigures(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		figure := rapid.Float64Range(0, 1e200)
		res := result("universality/lipschitz-images", figure.Draw(t, "error"), figure.Draw(t, "half"), figure.Draw(t, "tolerance"))
		res.Unit = rapid.SampledFrom([]checks.Unit{checks.Plain, checks.Share}).Draw(t, "unit")
		res.Measured, res.Expected = new(-figure.Draw(t, "measured")), new(figure.Draw(t, "expected"))
		for line := range strings.Lines(render(t, of(res), Table)) {
			if display.Width(strings.TrimSuffix(line, "\n")) > tableWidth {
				t.Fatalf("too wide: %s", line)
			}
		}
	})
}

func TestColourIsOnlyOnVerdicts(t *testing.T) {
	r := full(t, "reviews")
	coloured, err := r.encode(Table, true)
	if err != nil {
		t.Fatal(err)
	}
	plain := regexp.MustCompile("\x1b\\[[0-9;]+m").ReplaceAllString(string(coloured), "")
	if !strings.Contains(string(coloured), "\x1b[32mPASS\x1b[0m") || plain != render(t, r, Table) {
		t.Errorf("the coloured table is not the plain one with its verdicts painted:\n%s", coloured)
	}
}

func TestJUnitFailsWithTheRun(t *testing.T) {
	fail, open := result("a/fail", 2, 0.1, 1), result("a/open", 1, 0.1, 1)
	strict := of(open)
	strict.Strict = true
	for name, r := range map[string]*Report{
		"fail": of(fail), "open": of(open), "strict": strict, "idle": of(skipped("a/b")), "control": looseControl(),
		"excused": compared(t, of(fail), of(fail)), "worse": full(t, "x"),
	} {
		var got junitSuites
		if err := xml.Unmarshal([]byte(render(t, r, JUnit)), &got); err != nil {
			t.Fatal(err)
		}
		for _, c := range got.Suite.Cases {
			if f := c.Failure; f != nil && !strings.HasPrefix(f.Text, f.Message) {
				t.Errorf("%s: the text %q lacks the diagnosis", name, f.Text)
			}
		}
		if got.Failures+got.Errors != len(r.Problems()) || got.Tests != len(got.Suite.Cases) {
			t.Errorf("%s: %+v for the problems %q", name, got.junitCounts, r.Problems())
		}
	}
}

func TestPredictionsClaimNoPass(t *testing.T) {
	r := of()
	for _, n := range []int{100, 1000} {
		m := measure("predict/accuracy", 0.9, 0.02, 0)
		m.Unit, m.TrainSize, m.Gamma, m.Bandwidth = checks.Share, n, 1000, 0.5
		r.Measures = append(r.Measures, m)
	}
	table := render(t, r, Table)
	if !regexp.MustCompile(`1,000 +1000 +0.5 +90.0% +\[88.0, 92.0\]`).MatchString(table) || strings.Contains(table, "PASS") {
		t.Error(table)
	}
	if !strings.Contains(render(t, r, HTML), "Learning curve") {
		t.Error("the page has no learning curve")
	}
}

func TestSmallFiguresAreNotShownAsZero(t *testing.T) {
	for got, want := range map[string]string{
		level(checks.Share, 1e-6): "0.0001%", gap(checks.Share, 0): "0.0 pt", number(0.00055): "5.5e-4", number(1e30): "1.0e30",
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestMarkdownStartsNoBlock(t *testing.T) {
	for text, want := range map[string]string{
		"- a": `\- a`, "12. a": `12\. a`, "# a": `\# a`, "    a": "a", "a-b.c": "a-b.c", "![a](b)": `!\[a\](b)`, "@a": "@&#8288;a",
	} {
		if got := markdownText(text); got != want {
			t.Errorf("%q becomes %q, want %q", text, got, want)
		}
	}
}

func TestAdviceIsGivenOnceAndNotesOnPassesOnlyIfVerbose(t *testing.T) {
	pass, open := result("a/pass", 0, 0, 1), result("a/open", 1, 0.1, 1)
	pass.Note, open.Note = "nothing to see", "it straddles; give --labels"
	r := of(pass, open, skipped("a/b"), skipped("a/c"))
	if table := render(t, r, Table); strings.Count(table, "give --labels") != 1 || strings.Contains(table, pass.Note) {
		t.Error(table)
	}
	if r.Verbose = true; !strings.Contains(render(t, r, Table), pass.Note) {
		t.Error("--verbose leaves a note out")
	}
}
