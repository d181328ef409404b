package cell

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// IsMissing reports whether text is how some program writes that there is no value.
func IsMissing(text string) bool {
	switch text {
	case "", "null", "NULL", "None", "NA", "N/A", "#N/A", "<NA>", `\N`:
		return true
	}
	return false
}

// Label makes a label of a cell. A whole number is the same class however it is written.
func Label(text string) string {
	if text = Trim(text); text == "NaN" {
		return ""
	}
	if !strings.Contains(text, ".") {
		return text
	}
	return wholeNumber(text)
}

// printedWhole matches an integer as a float column prints it: 7.0, or 7.000e+00.
var printedWhole = regexp.MustCompile(`^-?((0|[1-9]\d*)\.0+|\d\.\d+[eE]\+?\d+)$`)

// ID makes an id of a cell. An integer that passed through a float is the same id
// as before, and all else stays as it is: 007 is not 7, and NA is a name.
func ID(text string) string {
	if strings.Contains(text, ".") && printedWhole.MatchString(text) {
		return wholeNumber(text)
	}
	return text
}

// wholeNumber respells text if it is an integer that a float64 holds exactly.
func wholeNumber(text string) string {
	if v, ok := Number(text); ok && IsWhole(v) && math.Abs(v) < 1<<53 {
		return Float(v, 64)
	}
	return text
}

// Float spells a float of the given size in bits as a label or an id. NaN is "".
func Float(v float64, bits int) string {
	switch {
	case math.IsNaN(v):
		return ""
	case v == 0:
		return "0"
	case IsWhole(v):
		return strconv.FormatFloat(v, 'f', 0, 64)
	}
	return strconv.FormatFloat(v, 'f', -1, bits)
}

// Quote quotes the start of some text from a file, for a message.
func Quote[T ~string | ~[]byte](text T) string {
	if len(text) > 60 {
		return fmt.Sprintf("%q…", text[:60])
	}
	return fmt.Sprintf("%q", text)
}

// Listed joins the first few items, for a message.
func Listed(items []string) string {
	const most = 12
	if len(items) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}
