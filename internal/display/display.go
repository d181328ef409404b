// Package display makes text from a user's files safe to show, and fits it to a width.
package display

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"golang.org/x/text/language"
	"golang.org/x/text/message"
)

// Text returns s on one line, with every character that a terminal would obey,
// or that would hide or reorder text, spelt out as a Go escape such as \x1b.
func Text(s string) string {
	var b strings.Builder
	for _, r := range s {
		// Joiners are not graphic, but Persian words and many emoji need them.
		if unicode.IsGraphic(r) || unicode.Is(unicode.Join_Control, r) {
			b.WriteRune(r)
			continue
		}
		b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
	}
	return b.String()
}

// Width returns the number of terminal columns that s takes. It does not depend
// on the locale: Greek letters and signs such as × take one.
func Width(s string) int {
	return twwidth.WidthWithOptions(s, twwidth.Options{})
}

// Wrap breaks s into lines of at most width columns, at spaces where it can, and a long path after a separator.
func Wrap(s string, width int) []string {
	var lines []string
	line := ""
	for word := range strings.SplitSeq(s, " ") {
		if line != "" && Width(line+" "+word) <= width {
			line += " " + word
			continue
		}
		if line != "" {
			lines = append(lines, strings.TrimRight(line, " "))
		}
		for Width(word) > width {
			head := fit(word, width)
			if end := strings.LastIndexAny(head, "/"+string(filepath.Separator)); end > 0 {
				head = head[:end+1]
			}
			lines, word = append(lines, head), word[len(head):]
		}
		line = word
	}
	if line != "" {
		lines = append(lines, strings.TrimRight(line, " "))
	}
	return lines
}

// Shorten returns s, cut to width columns with an ellipsis if it is wider.
func Shorten(s string, width int) string {
	if Width(s) <= width {
		return s
	}
	return fit(s, width-1) + "…"
}

// fit returns the longest start of s within width columns, and at least one character.
func fit(s string, width int) string {
	used := 0
	for i, r := range s {
		if used += Width(string(r)); used > width && i > 0 {
			return s[:i]
		}
	}
	return s
}

// Join joins the parts that are not empty.
func Join(sep string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(parts), func(s string) bool { return s == "" }), sep)
}

// Name names one case of a check, safe to show.
func Name(id, name string) string {
	if name != "" {
		id += " (" + name + ")"
	}
	return Text(id)
}

// Count shows a whole number with its thousands apart.
func Count(n int) string { return message.NewPrinter(language.English).Sprint(n) }

// Bytes shows a size to three digits, in powers of 1,000.
func Bytes(size float64) string {
	units := []string{"B", "kB", "MB", "GB", "TB", "PB"}
	for size >= 999.5 && len(units) > 1 {
		size, units = size/1000, units[1:]
	}
	return strconv.FormatFloat(size, 'g', 3, 64) + " " + units[0]
}

var (
	// formula matches what a spreadsheet might evaluate, and text that begins as Cell would make it.
	formula = regexp.MustCompile(`^(['\t\r\n]|\s*[-=+@＝＋－＠])`)
	integer = regexp.MustCompile(`^-\d+$`)
)

// Cell puts an apostrophe before text that a spreadsheet would take for a
// formula. To take off one leading apostrophe always gives the text back.
func Cell(s string) string {
	if formula.MatchString(s) && !integer.MatchString(s) {
		return "'" + s
	}
	return s
}
