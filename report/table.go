package report

import (
	"bytes"
	"math"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/renderer"
	"github.com/olekukonko/tablewriter/tw"

	"example.com/embedverify/internal/display"
)

// Table is text for a terminal, at most 100 columns wide.
const Table Format = "table"

var _ = register(Table, encoder{[]string{".txt"}, encodeTable})

const (
	tableWidth = 100
	// screen is the lines that a run and its warnings should fit in, unless it is verbose.
	screen = 50
)

func encodeTable(b *bytes.Buffer, r *Report, colour bool) error {
	s, sections := r.summary(), r.shown()
	t, body := terminal{b, colour}, terminal{&bytes.Buffer{}, colour}
	body.context(s)
	for _, section := range sections {
		body.line("")
		if err := body.section(section, r.Verbose); err != nil {
			return err
		}
	}
	t.headline(s)
	room := math.MaxInt
	// The warnings share the screen. A table that overflows it anyway holds nothing back.
	if used := body.lines(); !r.Verbose && used < screen {
		room = screen - used - len(s.Warnings)
	}
	said := map[string]bool{}
	var problems []string
	for _, p := range s.Problems {
		if r.Verbose || !p.Explained {
			problems = append(problems, display.Join(": ", p.Name, unsaid(p.Text, said)))
		}
	}
	withheld := len(s.Problems) - len(problems) + t.items("  - ", problems, room-t.lines()-3, 1)
	t.hanging("", s.Accept)
	b.Write(body.Bytes())
	if !r.Verbose {
		if room != math.MaxInt {
			room = screen - len(s.Warnings)
		}
		if room -= t.lines(); len(r.Causes) > 0 {
			room = 0 // Beside a known cause, other advice would only mislead.
		}
		t.footnotes(notes(sections, s.Problems), withheld, room)
	}
	return nil
}

// headline gives the answer: the verdict, its cause, and what was not compared.
func (t terminal) headline(s summary) {
	for _, lead := range s.Leads {
		t.hanging("", lead)
	}
	t.badged("", s.Badge, ": "+s.Line)
	for _, p := range s.Points {
		t.hanging(pad(p.Label+": ", len("To do: ")), p.Text)
	}
}

// context says what was read.
func (t terminal) context(s summary) {
	t.line("")
	lines := slices.Clone(s.Inputs)
	if len(lines) == 0 {
		lines = append(lines, nil)
	}
	lines[len(lines)-1] = slices.Concat(lines[len(lines)-1], s.Run)
	for _, facts := range lines {
		t.facts(facts)
	}
}

func (t terminal) footnotes(notes []string, withheld, room int) {
	if len(notes) > 0 && room > 2 {
		t.line("")
	}
	if withheld += t.items("↳ ", notes, room-2, 0); withheld > 0 {
		t.line("--verbose shows " + plural(withheld, "more note", "more notes") + ".")
	}
}

// section writes a table. A name too long for its column takes a line of its
// own, as a note does, so that nothing is cut and the metrics stay in line.
func (t terminal) section(s section, verbose bool) error {
	metrics, err := grid(s)
	if err != nil {
		return err
	}
	metricsWidth, badgeWidth, nameWidth := 0, len(s.Judged), len(s.Kind)
	for i, w := range s.Rows {
		metricsWidth = max(metricsWidth, display.Width(metrics[0]), display.Width(metrics[i+1]))
		badgeWidth = max(badgeWidth, len(w.Badge.Word))
	}
	room := max(0, tableWidth-metricsWidth-badgeWidth-4)
	for _, w := range s.Rows {
		if width := display.Width(w.name()); width <= room {
			nameWidth = max(nameWidth, width)
		}
	}
	write := func(name, metrics, last string) {
		if display.Width(name) > nameWidth {
			indent := len(name) - len(strings.TrimLeft(name, " "))
			t.hanging(name[:indent], name[indent:])
			name = ""
		}
		t.line(pad(name, nameWidth+2) + pad(metrics, metricsWidth+2) + last)
	}
	write(s.Kind, metrics[0], s.Judged)
	t.line(strings.Repeat("─", min(tableWidth, nameWidth+2+metricsWidth+min(badgeWidth, 2)+badgeWidth)))
	for i, w := range s.Rows {
		if w.Case != "" && (i == 0 || s.Rows[i-1].ID != w.ID) {
			t.hanging("", w.ID)
		}
		write(w.name(), metrics[i+1], t.paint(w.Badge))
		switch {
		case w.Blocks: // Its note begins the report.
		case !verbose && s.Judged != "": // Its note follows the table.
		case s.Judged == "" && s.sameNote(i, i+1): // The last of the run has it.
		case s.Judged == "" && s.sameNote(i, i-1):
			t.hanging("    ↳ ", "each: "+w.Note)
		default:
			t.hanging("    ↳ ", w.Note)
		}
	}
	return nil
}

func (s section) sameNote(i, j int) bool {
	return j >= 0 && j < len(s.Rows) && s.Rows[i].Note != "" && s.Rows[i].Note == s.Rows[j].Note
}

// name returns a row's id, or its case to stand under the id.
func (w row) name() string {
	if w.Case != "" {
		return "  " + w.Case
	}
	return w.ID
}

// grid aligns the metrics of a section, and returns a line for the header and for each row.
func grid(s section) ([]string, error) {
	lines := make([]string, 1+len(s.Rows))
	if len(s.Columns) == 0 {
		return lines, nil
	}
	cells := [][]string{s.Columns}
	for _, w := range s.Rows {
		cells = append(cells, w.Cells)
	}
	var align tw.Alignment
	for _, column := range s.Columns {
		if strings.HasSuffix(column, "(99%)") {
			align = append(align, tw.AlignLeft)
		} else {
			align = append(align, tw.AlignRight)
		}
	}
	var b strings.Builder
	table := tablewriter.NewTable(&b,
		tablewriter.WithRenderer(renderer.NewBlueprint(tw.Rendition{
			Borders: tw.BorderNone, Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.LinesNone},
		})),
		tablewriter.WithEastAsian(tw.Off),
		tablewriter.WithPadding(tw.Padding{Right: "  ", Overwrite: true}),
		tablewriter.WithRowAlignmentConfig(tw.CellAlignment{PerColumn: align}))
	if err := table.Bulk(cells); err != nil {
		return nil, err
	}
	if err := table.Render(); err != nil {
		return nil, err
	}
	for i, line := range strings.SplitN(b.String(), "\n", len(lines)) {
		lines[i] = strings.TrimRight(line, " \n")
	}
	return lines, nil
}
