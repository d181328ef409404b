// Package text splits documents into the words that a table is asked for.
package text

import (
	"strings"
	"unicode"
)

// Tokens lower-cases s, and splits it at white space and wherever a run of
// marks, punctuation or symbols meets other characters: "Isn't it?!" gives
// isn ' t it ?!.
func Tokens(s string) []string {
	var room [64]string // which spares most documents the growing of a slice
	tokens := room[:0]
	for field := range strings.FieldsSeq(strings.ToLower(s)) {
		start, inMarks := 0, false
		for i, r := range field {
			mark := !unicode.IsLetter(r) && unicode.In(r, unicode.M, unicode.P, unicode.S) // the first test is the quick one
			if i > 0 && mark != inMarks {
				tokens = append(tokens, field[start:i])
				start = i
			}
			inMarks = mark
		}
		tokens = append(tokens, field[start:])
	}
	return append([]string(nil), tokens...)
}
