package sketch

import (
	"strings"
	"unicode/utf8"

	"github.com/cespare/xxhash/v2"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// A Text stands for what a row embeds. Its upper 48 bits hash the text after case, spacing and Unicode
// form are folded, and the others hash it as written, since some models read those too. It is 0 for a blank text.
// Histories and baselines hold it, so it can never change.
type Text uint64

const spellingBits = 1<<16 - 1

// HashText returns the hash of a text.
func HashText(text string) Text {
	var buffer [256]byte
	folded := fold(buffer[:0], text)
	if len(folded) == 0 {
		return 0
	}
	return Text(xxhash.Sum64(folded)&^spellingBits | max(1, xxhash.Sum64String(text)&spellingBits))
}

// SameWords reports whether two texts differ at most in case, spacing and Unicode form.
func (t Text) SameWords(u Text) bool { return t&^spellingBits == u&^spellingBits }

// Unsettled returns t with a spelling that no text has, for a row whose vector may yet follow its last edit.
func (t Text) Unsettled() Text { return t &^ spellingBits }

// fold appends the words of a text, in lower case and Unicode's form NFKC, with one space between them.
func fold(dst []byte, text string) []byte {
	if strings.IndexFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) >= 0 {
		// To go by way of capitals makes the dotless i of Turkish an i, as its capital is.
		text = norm.NFKC.String(cases.Fold().String(strings.ToUpper(norm.NFKC.String(text))))
	}
	for word := range strings.FieldsSeq(text) {
		if len(dst) > 0 {
			dst = append(dst, ' ')
		}
		for _, c := range []byte(word) {
			if 'A' <= c && c <= 'Z' {
				c += 'a' - 'A'
			}
			dst = append(dst, c)
		}
	}
	return dst
}
