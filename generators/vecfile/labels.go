package vecfile

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unique"

	"example.com/embedverify/internal/census"
)

// A labelling holds the labels files of an input: one for it all, or one a shard.
// It is nil if there are none.
type labelling struct{ files []*labelsFile }

type labelsFile struct {
	name   string
	values []string
	// header is the first line, if it was left out as a name. Guessed marks one
	// that may be a label after all.
	header  string
	guessed bool
	plain   bool
}

var errHeaderWasLabel = errors.New("the first line of the labels was taken for a name, but the rows need it; put a line \"label\" above it")

// withLabels reads the labels files, and calls pass with them. If the count of
// rows shows that a line taken for a header was a label, it calls pass again.
func withLabels(ctx context.Context, o Options, shards []string, pass func(*labelling) error) error {
	if len(o.Labels) == 0 || o.ownLabels() != "" {
		return pass(nil)
	}
	if n := len(o.Labels); n != 1 && n != len(shards) {
		return fmt.Errorf("%d labels files for %d shards; give one for each shard, or one for them all", n, len(shards))
	}
	l := &labelling{}
	for _, path := range o.Labels {
		if path == "-" && slices.Contains(shards, "-") {
			return errors.New("standard input cannot hold both the vectors and the labels")
		}
		f, err := readLabels(ctx, o.labelsFile(), path)
		if err != nil {
			return err
		}
		l.files = append(l.files, f)
	}
	err := pass(l)
	if errors.Is(err, errHeaderWasLabel) && !slices.ContainsFunc(shards, isStream) {
		return pass(l)
	}
	return err
}

func readLabels(ctx context.Context, o Options, path string) (*labelsFile, error) {
	f := &labelsFile{name: displayName(path)}
	counts := map[string]int{}
	s := scan{Options: o, goal: labels, emit: func(r *record) error {
		label := unique.Make(r.label).Value()
		f.values = append(f.values, label)
		counts[label]++
		return nil
	}}
	if err := s.run(ctx, path, newMeter(o, path)); err != nil {
		return nil, err
	}
	names := 0
	for label := range counts {
		if _, ok := parseNumber(label); !ok && !isMissing(label) {
			names++
		}
	}
	if f.plain = s.mayHaveHeader; f.plain && len(f.values) > 1 {
		first := f.values[0]
		_, number := parseNumber(first)
		alone := counts[first] == 1 && first != "" && (!number || first == "0" && names > 0) // pandas calls a column 0
		sure := o.LabelColumn != "" || alone && (labelName.MatchString(first) || !number && names == 1 && len(counts) > 2)
		if o.LabelColumn != "" && first != o.LabelColumn {
			return nil, fmt.Errorf("%s: --label-column names %q, but the file has one column, which begins with %s", f.name, o.LabelColumn, quoted(first))
		}
		if sure || alone && 2*len(counts) <= len(f.values) {
			f.header, f.guessed, f.values = first, !sure, f.values[1:]
			if !number {
				names--
			}
		}
	}
	for i, label := range f.values {
		if (label == "nan" || isMissing(label)) && names <= 0 { // among names it is a name: the code of a language, say
			f.values[i] = ""
		}
	}
	return f, nil
}

func (l *labelling) spansShards(shards []string) bool { return l != nil && len(l.files) < len(shards) }

// label returns the label of a shard's row, or own if there are no labels files.
// Before counts the rows of earlier shards.
func (l *labelling) label(shard, before, row int, own string) string {
	if l == nil {
		return own
	}
	if len(l.files) == 1 {
		shard, row = 0, before+row
	}
	if values := l.files[shard].values; row < len(values) {
		return values[row]
	}
	return ""
}

// check makes sure that there was a label for each row, and no more.
func (l *labelling) check(s *census.Summary) error {
	if l == nil {
		return nil
	}
	var again error
	for i, f := range l.files {
		rows, subject := s.Files[i].Rows, s.Files[i].Name
		if len(l.files) < len(s.Files) {
			rows, subject = s.Records(), fmt.Sprintf("the %d shards", len(s.Files))
		}
		n := len(f.values)
		for f.plain && n > rows && f.values[n-1] == "" { // blank lines at the end
			n--
		}
		switch {
		case n == rows && f.guessed:
			s.Warnings = append(s.Warnings, fmt.Sprintf("%s: took line 1, %s, for a header", f.name, quoted(f.header)))
		case n == rows:
		case n == rows-1 && f.guessed:
			f.values, f.guessed = slices.Insert(f.values, 0, f.header), false
			again = fmt.Errorf("%s: %w", f.name, errHeaderWasLabel)
		case n == rows+1 && f.plain && f.header == "":
			return fmt.Errorf("%s: %d labels for the %s of %s; if line 1 is a header, give --label-column %s",
				f.name, n, rowCount(rows), subject, quoted(f.values[0]))
		case f.header != "":
			return fmt.Errorf("%s: a header, %s, and %d labels for the %s of %s", f.name, quoted(f.header), n, rowCount(rows), subject)
		default:
			return fmt.Errorf("%s: %d labels for the %s of %s", f.name, n, rowCount(rows), subject)
		}
	}
	return again
}

func rowCount(n int) string {
	if n == 1 {
		return "1 row"
	}
	return fmt.Sprintf("%d rows", n)
}

// textLabel makes a label of a cell. A whole number is the same class however it is written.
func textLabel(cell string) string {
	cell = strings.Trim(cell, blanks)
	if cell == "NaN" {
		return ""
	}
	if !strings.Contains(cell, ".") {
		return cell
	}
	if v, ok := parseNumber(cell); ok && v == math.Trunc(v) && math.Abs(v) < 1<<53 {
		return numberLabel(v, 64)
	}
	return cell
}

// numberLabel makes a label of a float of the given size in bits.
func numberLabel(v float64, bits int) string {
	switch {
	case math.IsNaN(v):
		return ""
	case v == 0:
		return "0"
	}
	return strconv.FormatFloat(v, 'f', -1, bits)
}
