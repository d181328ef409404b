package report

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"example.com/embedverify/checks"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/display/suggest"
)

//go:generate go test -run TestManual -update

// Explain writes the claim, method, tolerance and limits of the check with the
// given id, as text for a terminal. With no id it lists the checks.
func Explain(w io.Writer, list []checks.Check, id string) error {
	t := terminal{Buffer: &bytes.Buffer{}}
	var ids []string
	for _, c := range list {
		ids = append(ids, c.ID)
		if strings.EqualFold(c.ID, id) {
			t.explain(c)
		}
	}
	if id == "" {
		t.listChecks(list)
	}
	if t.Len() == 0 {
		return fmt.Errorf("no check is named %q%s", id, suggest.Hint(id, ids))
	}
	_, err := t.WriteTo(w)
	return err
}

// A group is the checks that one command runs.
type group struct {
	need           checks.Need
	title, command string
}

func groups() []group {
	return []group{
		{checks.NeedsSet, "Checks of an embedding set", "verify data FILE"},
		{checks.NeedsReference, "Checks against an earlier embedding", "verify data FILE --reference OLD"},
		{checks.NeedsEarlier, "Checks of each row against its earlier vector", "verify data FILE --ids IDS --history DIR"},
		{checks.NeedsIDs, "Checks that need ids", "verify data FILE --ids IDS --history DIR"},
		{checks.NeedsTexts, "Checks that need texts", "verify data FILE --texts TEXTS"},
		{checks.NeedsCorpus, "Checks of a search", "verify compress FILE"},
		{checks.NeedsCodecs, "Checks of the codecs", "verify compress FILE"},
		{checks.NeedsQueries, "Checks of the queries", "verify search FILE --queries FILE"},
		{checks.NeedsIndex, "Checks of an index", "verify search STORE, or FILE --index FILE"},
		{checks.NeedsJudgements, "Checks of relevance", "verify search FILE --queries FILE --qrels FILE"},
		{checks.NeedsWords, "Checks of word vectors", "verify words TABLE"},
		{checks.NeedsNothing, "Theorems, on generated data", "verify theory"},
	}
}

func (g group) of(list []checks.Check) []checks.Check {
	var members []checks.Check
	for _, c := range list {
		if c.Needs == g.need {
			members = append(members, c)
		}
	}
	return members
}

func (t terminal) listChecks(list []checks.Check) {
	width := 0
	for _, c := range list {
		width = max(width, display.Width(c.ID))
	}
	for _, g := range groups() {
		members := g.of(list)
		if len(members) == 0 {
			continue
		}
		t.line(g.title + ": " + g.command)
		for _, c := range members {
			t.hanging("  "+pad(c.ID, min(width, 40))+"  ", strings.Join(strings.Fields(c.Doc.Claim), " "))
		}
		t.line("")
	}
	t.line("For a check's method, tolerance and limits: verify explain ID")
}

func (t terminal) explain(c checks.Check) {
	t.line(c.ID)
	for _, g := range groups() {
		if g.need == c.Needs {
			t.hanging("  ", "run by: "+g.command+" --only "+c.ID)
		}
	}
	for _, part := range docParts(c) {
		t.line("\n" + part.title)
		for i, block := range blocks(part.text) {
			if i > 0 {
				t.line("")
			}
			for _, line := range block.formula {
				t.line("      " + line)
			}
			t.hanging("  ", block.prose)
		}
	}
}

type docPart struct{ title, text string }

func docParts(c checks.Check) []docPart {
	tolerance := short(c.Tolerance)
	switch {
	case c.Unit == checks.Share && c.Tolerance != 0:
		tolerance += " (" + gap(c.Unit, c.Tolerance) + ")"
	case c.Unit == checks.Allowance:
		tolerance += " × what a case allows"
	}
	return []docPart{
		{"Claim", c.Doc.Claim}, {"Method", c.Doc.Method},
		{"Tolerance: " + tolerance, c.Doc.Tolerance}, {"If it fails", c.Doc.Failure},
	}
}

// A block is a paragraph of prose, or the lines of a formula.
type block struct {
	prose   string
	formula []string
}

// blocks splits a check's documentation. A blank line ends a block, and indented lines are a formula.
func blocks(text string) []block {
	var list []block
	open := false
	for line := range strings.Lines(text) {
		content := strings.TrimSpace(line)
		if content == "" {
			open = false
			continue
		}
		indented := strings.HasPrefix(line, "\t") || strings.HasPrefix(line, "    ")
		if !open || indented != (list[len(list)-1].formula != nil) {
			list, open = append(list, block{}), true
		}
		if last := &list[len(list)-1]; indented {
			last.formula = append(last.formula, content)
		} else {
			last.prose = display.Join(" ", last.prose, content)
		}
	}
	return list
}
