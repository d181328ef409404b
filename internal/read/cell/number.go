// Package cell reads the text of one cell: a number, a list of numbers, a label or an id.
package cell

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"example.com/embedverify/internal/read/limit"
)

// Blanks are the only white space in a file: U+0085 and U+00A0 are real tokens.
const Blanks = " \t\r\n"

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

// Trim takes the blanks off both ends.
func Trim(text string) string {
	if text == "" || text[0] > ' ' && text[len(text)-1] > ' ' {
		return text
	}
	return strings.Trim(text, Blanks)
}

var powersOfTen = [...]float64{
	1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19,
}

// plainDecimal reads a number such as -0.125 at text[i:], if one division gives
// it correctly rounded (Clinger, 1990). End is past its last digit.
func plainDecimal(text string, i int) (v float64, end int, ok bool) {
	var sign, mantissa uint64
	if i < len(text) && text[i] == '-' {
		sign, i = 1<<63, i+1
	}
	start := i
	for ; i < len(text) && text[i]-'0' <= 9; i++ {
		mantissa = 10*mantissa + uint64(text[i]-'0')
	}
	count, places := i-start, 0
	if i < len(text) && text[i] == '.' {
		i++
		for start = i; i < len(text) && text[i]-'0' <= 9; i++ {
			mantissa = 10*mantissa + uint64(text[i]-'0')
		}
		places = i - start
	}
	if count += places; count == 0 || count > 19 || mantissa > 1<<53 {
		return 0, i, false
	}
	return math.Float64frombits(math.Float64bits(float64(int64(mantissa))/powersOfTen[places]) | sign), i, true
}

// Number reads a decimal number, NaN or an infinity, and nothing else.
func Number(text string) (float64, bool) {
	if v, end, ok := plainDecimal(text, 0); ok && end == len(text) {
		return v, true
	}
	for i := range len(text) {
		if c := text[i]; c == '_' || c|0x20 == 'x' { // Go's own spellings
			return 0, false
		}
	}
	v, err := strconv.ParseFloat(text, 64)
	if err != nil && strings.EqualFold(text, "-nan") { // as C prints it
		return math.NaN(), true
	}
	return v, err == nil || errors.Is(err, strconv.ErrRange)
}

// IsNumber reports whether [Number] reads text.
func IsNumber(text string) bool {
	_, ok := Number(text)
	return ok
}

// AnyNumber reads a number with a decimal point or a decimal comma.
func AnyNumber(text string) (float64, bool) {
	return Number(strings.Replace(Trim(text), ",", ".", 1))
}

// Numbers appends numbers that are separated by blanks. It stops at a token that
// is not one, which it returns, or once they are too many for a vector.
func Numbers(dst []float64, text string) (values []float64, bad string) {
	for i := 0; i < len(text) && len(dst) <= limit.Dims; {
		if isBlank(text[i]) {
			i++
			continue
		}
		v, end, ok := plainDecimal(text, i)
		if !ok || end < len(text) && !isBlank(text[end]) {
			for end < len(text) && !isBlank(text[end]) {
				end++
			}
			if v, ok = Number(text[i:end]); !ok {
				return dst, text[i:end]
			}
		}
		dst, i = append(dst, v), end+1
	}
	return dst, ""
}

// IsWhole reports whether no value has a fraction.
func IsWhole(values ...float64) bool {
	return !slices.ContainsFunc(values, func(v float64) bool { return v != math.Trunc(v) })
}

// IsCount reports whether values are 0, 1, 2, … or 1, 2, 3, …, as in a header that pandas wrote.
func IsCount(values []float64) bool {
	for i, v := range values {
		if v != values[0]+float64(i) {
			return false
		}
	}
	return len(values) > 1 && values[0] == 0 || len(values) > 2 && values[0] == 1
}
