package report

import (
	"bytes"
	"fmt"
	"strings"

	"example.com/embedverify/internal/display"
)

// Markdown is for a pull request or a job summary, in GitHub's and GitLab's dialect.
const Markdown Format = "markdown"

var _ = register(Markdown, encoder{[]string{".md", ".markdown"}, encodeMarkdown})

func encodeMarkdown(b *bytes.Buffer, r *Report, _ bool) error {
	s := r.summary()
	fmt.Fprintf(b, "## %s: %s\n\n", s.Badge.markdown(), markdownText(s.Line))
	for _, lead := range s.Leads {
		fmt.Fprintf(b, "%s\n\n", markdownText(lead))
	}
	for _, p := range s.Points {
		fmt.Fprintf(b, "**%s:** %s\n\n", p.Label, markdownText(p.Text))
	}
	for _, facts := range s.Inputs {
		fmt.Fprintf(b, "%s\n\n", markdownText(strings.Join(facts, " · ")))
	}
	if len(s.Problems) > 0 {
		b.WriteString("### What failed, and what to try\n\n")
	}
	for _, p := range s.Problems {
		fmt.Fprintf(b, "- **%s**: %s\n", markdownText(strings.TrimSpace(p.Name)), markdownText(p.Text))
	}
	if s.Accept != "" {
		fmt.Fprintf(b, "\n%s\n", s.Accept)
	}
	if len(s.Warnings) > 0 {
		b.WriteString("\n### Warnings\n\n")
	}
	for _, w := range s.Warnings {
		fmt.Fprintf(b, "- %s\n", markdownText(w))
	}
	for _, section := range r.shown() {
		fmt.Fprintf(b, "\n### %s\n\n", section.Title)
		markdownTable(b, section)
	}
	fmt.Fprintf(b, "\nembedverify %s\n", markdownText(strings.Join(append(texts([]string{r.Version}), s.Run...), " · ")))
	return nil
}

func markdownTable(b *bytes.Buffer, s section) {
	line := func(name string, cells []string, judged, note string) {
		b.WriteString("| " + name + " | ")
		for _, cell := range cells {
			b.WriteString(cell + " | ")
		}
		if s.Judged != "" {
			b.WriteString(judged + " | ")
		}
		b.WriteString(note + " |\n")
	}
	line(s.Kind, s.Columns, s.Judged, "note")
	line("---", strings.Fields(strings.Repeat("--: ", len(s.Columns))), "---", "---")
	for _, w := range s.Rows {
		line(markdownText(display.Name(w.ID, w.Case)), w.Cells, w.Badge.markdown(), markdownText(w.Note))
	}
}

func (b badge) markdown() string {
	return display.Join(" ", map[tone]string{good: "✅", bad: "❌", unsure: "⚠️"}[b.Tone], b.Word)
}

// markdownText escapes one line, so that it can start no markup, table cell,
// formula or block. A word joiner keeps a label such as @name from calling anyone.
func markdownText(s string) string {
	var b strings.Builder
	s = strings.TrimLeft(s, " ")
	digits := len(s) - len(strings.TrimLeft(s, "0123456789"))
	rest := s[digits:] + " "
	numbered := strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") ")
	for i, r := range s {
		switch {
		case r == '<':
			b.WriteString("&lt;")
		case r == '>':
			b.WriteString("&gt;")
		case r == '&':
			b.WriteString("&amp;")
		case r == '@':
			b.WriteString("@&#8288;")
		case strings.ContainsRune("\\`*_[]|~#$", r), i == 0 && strings.ContainsRune("-+=", r), i == digits && numbered:
			b.WriteString(`\` + string(r))
		default:
			b.WriteRune(r)
		}
	}
	return b.String()
}
