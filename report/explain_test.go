package report

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/embedverify/checks"
	"example.com/embedverify/internal/display"
)

func TestExplain(t *testing.T) {
	all := checks.All()
	explain := func(id string) string {
		var b strings.Builder
		if err := Explain(&b, all, id); err != nil {
			t.Fatal(err)
		}
		for line := range strings.SplitSeq(b.String(), "\n") {
			if display.Width(line) > tableWidth {
				t.Errorf("%s: too wide: %s", id, line)
			}
		}
		return strings.Join(strings.Fields(b.String()), " ")
	}
	list := explain("")
	for _, c := range all {
		if !strings.Contains(list, c.ID+" ") {
			t.Errorf("%s is not listed", c.ID)
		}
		text := explain(c.ID)
		for _, part := range docParts(c) {
			if words := strings.Join(strings.Fields(part.text), " "); words == "" || !strings.Contains(text, words) {
				t.Errorf("%s: %q is not explained", c.ID, part.title)
			}
		}
	}
	wantError(t, Explain(io.Discard, all, "concentration/lwa"), `did you mean "concentration/law"`)
}

func TestBlocks(t *testing.T) {
	want := []block{{prose: "one two"}, {formula: []string{"a = b", "c = d"}}, {prose: "where"}, {prose: "three"}}
	if diff := cmp.Diff(want, blocks("one\ntwo\n\ta = b\n    c = d\nwhere\n\nthree"), cmp.AllowUnexported(block{})); diff != "" {
		t.Error(diff)
	}
}

// TestManual keeps docs/checks.md the same text as "verify explain".
func TestManual(t *testing.T) {
	var b strings.Builder
	b.WriteString("<!-- Generated from each check's Doc by: go generate ./report -->\n\n# The checks\n\n" +
		"This page gives each check's claim, method and tolerance. `verify explain` lists the checks, and\n" +
		"`verify explain health/finite` prints one entry. `--tolerance ID=X` changes a tolerance, and\n" +
		"[Reports](commands.md#reports) explains the verdicts. A theorem's error is a multiple of what its case allows, so its\n" +
		"entry gives that allowance.\n\n| checks | run by |\n|---|---|\n")
	for _, g := range groups() {
		anchor := strings.NewReplacer(" ", "-", ",", "").Replace(strings.ToLower(g.title))
		fmt.Fprintf(&b, "| [%s](#%s) | `%s` |\n", g.title, anchor, g.command)
	}
	for _, g := range groups() {
		fmt.Fprintf(&b, "\n## %s\n", g.title)
		for _, c := range g.of(checks.All()) {
			writeEntry(&b, c)
		}
	}
	golden(t, "../docs/checks.md", b.String())
}

// writeEntry gives the claim, and then the other parts as a list.
func writeEntry(w io.Writer, c checks.Check) {
	fmt.Fprintf(w, "\n### %s\n\n%s\n\n", c.ID, markdownText(strings.Join(strings.Fields(c.Doc.Claim), " ")))
	for _, part := range docParts(c)[1:] {
		title := strings.Replace(part.title, "Tolerance: 1 × what a case allows", "Allowance", 1)
		lead := "- **" + title + ".** "
		for _, block := range blocks(part.text) {
			if block.formula != nil {
				fmt.Fprintf(w, "  ```text\n  %s\n  ```\n", strings.Join(block.formula, "\n  "))
				continue
			}
			fmt.Fprintf(w, "%s%s\n", lead, markdownText(block.prose))
			lead = "  "
		}
	}
}
