package input

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/table"
)

type tagsKey struct {
	role table.Role
	path string
}

// tags holds a file of labels, ids or groups, in one string: each costs its bytes and eight more.
type tags struct {
	role table.Role
	name string
	text string
	// Tag i lies from ends[i] to ends[i+1].
	ends []int
	// lines marks a plain list, and numbers one in which nothing is a name.
	lines, numbers bool
	// header is 1 if the first line is left out as a name. Guessed marks one that may be a tag after all.
	header  int
	guessed bool
}

func (t *tags) line(i int) string { return t.text[t.ends[i]:t.ends[i+1]] }
func (t *tags) len() int          { return len(t.ends) - 1 - t.header }
func (t *tags) at(i int) string   { return t.role.Spell(t.line(t.header+i), t.numbers) }

// splitTagsFile reads FILE or FILE:COLUMN. The path is "" if there is no such file.
func splitTagsFile(name string) (path, column string) {
	for end := len(name); end > 0; end = strings.LastIndexByte(name[:end], ':') {
		if info, err := os.Stat(name[:end]); name[:end] == "-" || err == nil && !info.IsDir() {
			return name[:end], strings.TrimPrefix(name[end:], ":")
		}
	}
	return "", ""
}

func isTagsFile(name string) bool {
	path, _ := splitTagsFile(name)
	return path != ""
}

func (o *opener) readTags(ctx context.Context, key tagsKey) (*tags, error) {
	path, column := splitTagsFile(key.path)
	ask := table.Ask{Flag: fmt.Sprintf("--%ss FILE:COLUMN", key.role.Noun()), Name: column}
	if key.role == table.Label && column == "" {
		ask = table.Ask{Flag: "--label-column", Name: o.LabelColumn}
	}
	t := &tags{role: key.role, ends: []int{0}}
	var text strings.Builder
	scan := &table.Scan{Request: table.Request{Goal: table.Tags, Role: key.role, Column: ask}, Yield: func(r *table.Row) error {
		text.WriteString(r.Text)
		t.ends = append(t.ends, text.Len())
		return nil
	}}
	if err := readOne(ctx, Options{Stdin: o.Stdin}, Input{[]string{cmp.Or(path, key.path)}, o.Store}, scan); err != nil {
		return nil, err
	}
	t.name, t.text, t.lines = scan.Origin.Files[0].Name, text.String(), scan.Lines
	if t.role == table.ID { // an id is never empty, so blank lines at the end are no rows
		t.ends = t.ends[:t.count(0)+1]
	}
	if t.lines && t.len() > 1 {
		if ask.Name != "" && t.line(0) != ask.Name {
			return nil, fmt.Errorf("%s: %s names %q, but the file has one column, which begins with %s", t.name, ask.Flag, ask.Name, cell.Quote(t.line(0)))
		}
		t.findHeader(ask.Name != "")
	}
	t.numbers = !t.hasNames(t.header)
	return t, nil
}

// readOne makes a pass over the first path of an input, which is not a folder of shards.
func readOne(ctx context.Context, o Options, in Input, scan *table.Scan) error {
	s := newOpener(o, in).shard(in.Paths[0])
	s.meter = newMeter(setName(s, 1), []*shard{s}, o.Progress)
	scan.Origin.Name = s.meter.name
	return s.run(ctx, scan)
}

// hasNames reports whether a line, from the given one on, is neither a number nor a gap.
func (t *tags) hasNames(from int) bool {
	for i := from; i+1 < len(t.ends); i++ {
		if !cell.IsNumber(t.line(i)) && !cell.IsMissing(t.line(i)) {
			return true
		}
	}
	return false
}

// findHeader judges the first line of a plain list. It is a header if it was named,
// or if it comes only once and is a usual name or stands above numbers. It may be
// one if it comes only once where the others repeat, or is the 0 that pandas calls a column.
func (t *tags) findHeader(named bool) {
	first, names := t.line(0), t.hasNames(1)
	others, alone := map[string]bool{}, first != ""
	for i := 1; i < t.len() && t.role != table.ID; i++ {
		others[t.line(i)], alone = true, alone && t.line(i) != first
	}
	usual := table.IsLabelName(first) || t.role != table.Label && table.IsUsualName(first)
	isName := !cell.IsNumber(first) && !cell.IsMissing(first)
	switch {
	case named, alone && (usual || isName && !names && len(others) != 1):
		t.header = 1
	case t.role == table.ID && first == "0" && (names || t.line(1) == "0"),
		t.role != table.ID && alone && (isName || first == "0" && names) && 2*(len(others)+1) <= t.len():
		t.header, t.guessed = 1, true
	}
}

// settleHeader takes a guessed header back if the rows need it.
func (t *tags) settleHeader(rows int) {
	if t.guessed && t.count(rows) == rows-1 {
		t.header, t.guessed = 0, false
	}
}

// count returns the number of tags, less the blank lines at the end that the rows do not need.
func (t *tags) count(rows int) int {
	n := t.len()
	for t.lines && n > rows && t.line(t.header+n-1) == "" {
		n--
	}
	return n
}

// check makes sure that there was a tag for each row, and no more.
func (t *tags) check(o *generators.Origin, rows int) error {
	n, subject := t.count(rows), o.Files[0].Name
	if len(o.Files) > 1 {
		subject = fmt.Sprintf("the %d shards", len(o.Files))
	}
	counts := fmt.Sprintf("%s for the %s of %s", counted(n, t.role.Noun()), counted(rows, "row"), subject)
	switch {
	case n == rows && t.guessed:
		o.Warnings = append(o.Warnings, fmt.Sprintf("%s: took line 1, %s, for a header", t.name, cell.Quote(t.line(0))))
	case n == rows:
	case n == rows-1 && t.guessed:
		return fmt.Errorf("%s: line 1 was taken for a name, but the rows need it; put a line %q above it", t.name, t.role.Noun())
	case t.header > 0:
		return fmt.Errorf("%s: a header, %s, and %s", t.name, cell.Quote(t.line(0)), counts)
	case n == rows+1 && t.lines && t.role == table.Label:
		return fmt.Errorf("%s: %s; if line 1 is a header, give --label-column %s", t.name, counts, cell.Quote(t.line(0)))
	case n == rows+1 && t.lines:
		return fmt.Errorf("%s: %s; if line 1 is a header, give --%ss %s", t.name, counts, t.role.Noun(), cell.Quote("FILE:"+t.line(0)))
	default:
		return fmt.Errorf("%s: %s", t.name, counts)
	}
	return nil
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
