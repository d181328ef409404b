package agreement

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const (
	// Models read only the start of a long text, and so does this.
	maxTerms, maxBytes = 512, 8192
	// A word's first letters stand for its other forms.
	stemLetters = 4
	// termsPerWord counts the word and its stem.
	termsPerWord = 2

	fnvOffset, fnvPrime = 14695981039346656037, 1099511628211
)

func mix(hash uint64, r rune) uint64 { return (hash ^ uint64(r)) * fnvPrime }

// opening returns the part of a text that is read.
func opening(text string) string { return text[:min(len(text), maxBytes)] }

// A splitter turns texts into the hashes of their terms: each word and its stem or,
// in a script without spaces, short runs of characters. Case and Unicode form are folded.
type splitter struct {
	terms      []uint64
	word, stem uint64
	letters    int
	digits     bool
	// last holds the two characters before this one, in a script without spaces.
	last [2]rune
}

// split returns a text's terms, with repeats. They are valid until the next call.
func (s *splitter) split(text string) []uint64 {
	*s = splitter{terms: s.terms[:0], word: fnvOffset}
	if text = opening(text); strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf }) {
		text = norm.NFKC.String(text)
	}
	for _, r := range text {
		switch {
		case len(s.terms) >= maxTerms:
			return s.terms
		case 'a' <= r && r <= 'z':
			s.letter(r)
		case 'A' <= r && r <= 'Z':
			s.letter(r - 'A' + 'a')
		case '0' <= r && r <= '9':
			s.digits = true
			s.letter(r)
		case r < utf8.RuneSelf || !unicode.In(r, unicode.L, unicode.M, unicode.N):
			s.endWord()
			s.last = [2]rune{}
		case unicode.In(r, unicode.Han, unicode.Hangul):
			s.character(r, 0)
		case r == 'ー' || unicode.In(r, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Tibetan):
			s.character(r, 1)
		default:
			s.letter(unicode.ToLower(unicode.ToUpper(r)))
		}
	}
	s.endWord()
	return s.terms
}

func (s *splitter) letter(r rune) {
	s.word = mix(s.word, r)
	if s.letters++; s.letters <= stemLetters {
		s.stem = s.word
	}
}

func (s *splitter) endWord() {
	if s.letters == 0 {
		return
	}
	if s.digits { // a serial number or a hash has no stem
		s.stem = s.word
	}
	s.terms = append(s.terms, s.word, mix(s.stem, '*'))
	s.word, s.letters, s.digits, s.last = fnvOffset, 0, false, [2]rune{}
}

// character adds the two runs that end at r: the shorter has the given number of characters before it, and the longer one more.
func (s *splitter) character(r rune, before int) {
	s.endWord()
	one := mix(fnvOffset, r)
	two := mix(one, s.last[0])
	runs := [...]uint64{one, two, mix(two, s.last[1])}
	s.terms = append(s.terms, runs[before], runs[before+1])
	s.last = [2]rune{r, s.last[0]}
}

// keyOf returns a hash that texts with the same terms share.
func keyOf(terms []uint64) uint64 {
	key := uint64(fnvOffset)
	for _, term := range terms {
		key = (key ^ term ^ key>>32) * fnvPrime
	}
	return key
}
