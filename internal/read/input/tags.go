package input

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"example.com/embedverify/internal/dataset/spill"
	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/table"
)

type tagsKey struct {
	role table.Role
	path string
}

// tags is a file of labels, ids, groups or texts.
type tags struct {
	*shard
	role   table.Role
	column table.Ask
	// held has every line, unless they are texts, which are read again on each pass.
	held    *lines
	company table.Company
	// plain marks a list that is no table.
	plain bool
	// header is 1 if the first line is left out as a name. Guessed marks one that may be a tag after all.
	header  int
	guessed bool
}

// lines are those of one file, in a table that the files of all the shards share.
type lines struct {
	all *spill.Table[struct{}]
	// count leaves out any at the end that are no rows.
	first, count int
}

func (l *lines) len() int        { return l.count }
func (l *lines) at(i int) string { return string(l.all.Note(l.first + i)) }

func (l *lines) add(line string) error {
	l.all.Append(struct{}{}, []byte(line))
	l.count++
	return nil
}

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

// openTags reads short tags at once, since it takes them all to tell a header from a tag.
func (o *opener) openTags(ctx context.Context, key tagsKey) (*tags, error) {
	path, column := splitTagsFile(key.path)
	t := &tags{role: key.role, column: table.Ask{Flag: fmt.Sprintf("--%ss FILE:COLUMN", key.role.Noun()), Name: column}}
	t.shard = newOpener(Options{Stdin: o.Stdin}, Input{Store: o.Store}).lone(cmp.Or(path, key.path))
	switch {
	case t.role == table.Content:
		return t, nil
	case t.role == table.Label && column == "":
		t.column = table.Ask{Flag: "--label-column", Name: o.LabelColumn}
	}
	held := &lines{all: o.lines, first: o.lines.Len()}
	if err := t.read(ctx, held.add); err != nil {
		return nil, err
	}
	if t.held = held; t.role == table.ID { // an id is never empty, so blank lines at the end are no rows
		held.count = t.count(0)
	}
	if t.plain && t.column.Name == "" && held.len() > 1 {
		t.findHeader()
	}
	if t.plain || t.role != table.ID { // a table has spelt its ids already
		t.company = t.companyFrom(t.header)
	}
	return t, nil
}

// read makes a pass over the file. The first line of a plain list is left out if it was named as the column.
func (t *tags) read(ctx context.Context, yield func(string) error) error {
	scan := &table.Scan{Request: table.Request{Goal: table.Tags, Role: t.role, Column: t.column}}
	scan.Yield = func(r *table.Row) error {
		switch tag := *t.role.In(r); {
		case !scan.Lines || scan.Rows > 0 || t.column.Name == "":
			return yield(tag)
		case tag != t.column.Name:
			return fmt.Errorf("%s: %s names %q, but the file has one column, which begins with %s", t.name, t.column.Flag, t.column.Name, scan.Quote(tag))
		}
		return nil
	}
	err := t.run(ctx, scan)
	t.plain = scan.Lines
	return err
}

// companyFrom returns the widest company of the lines from the given one on.
func (t *tags) companyFrom(first int) table.Company {
	company := table.WholeNumbers
	for i := first; i < t.held.len() && company != table.Names; i++ {
		company = min(company, table.CompanyOf(t.held.at(i)))
	}
	return company
}

// findHeader judges the first line of a plain list. It is a header
// if it comes only once and is a usual name or stands above numbers. It may be
// one if it comes only once where the others repeat, or is the 0 that pandas calls a column.
func (t *tags) findHeader() {
	first, names := t.held.at(0), t.companyFrom(1) == table.Names
	others, alone := map[string]bool{}, first != ""
	for i := 1; i < t.held.len() && t.role != table.ID; i++ {
		others[t.held.at(i)], alone = true, alone && t.held.at(i) != first
	}
	usual := table.IsLabelName(first) || t.role != table.Label && table.IsUsualName(first)
	isName := !cell.IsNumber(first) && !cell.IsMissing(first)
	switch {
	case alone && (usual || isName && !names && len(others) != 1):
		t.header = 1
	case t.role == table.ID && first == "0" && (names || t.held.at(1) == "0"),
		t.role != table.ID && alone && (isName || first == "0" && names) && 2*(len(others)+1) <= t.held.len():
		t.header, t.guessed = 1, true
	}
}

// settleHeader takes a guessed header back if the rows need it.
func (t *tags) settleHeader(rows int) {
	if t.guessed && t.count(rows) == rows-1 {
		t.header, t.guessed = 0, false
	}
}

// count returns the number of tags that are held, less the blank lines at the end that the rows do not need.
func (t *tags) count(rows int) int {
	n := t.held.len() - t.header
	for t.plain && n > rows && t.held.at(t.header+n-1) == "" {
		n--
	}
	return n
}
