package vecfile

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// blanks are the only white space in a file: U+0085 and U+00A0 are real tokens.
const blanks = " \t\r\n"

func isBlank(c byte) bool { return c == ' ' || c == '\t' || c == '\r' || c == '\n' }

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

// parseNumber reads a decimal number, NaN or an infinity, and nothing else.
func parseNumber(text string) (float64, bool) {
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

// isMissing reports whether text is how some program writes that there is no value.
func isMissing(text string) bool {
	switch text {
	case "", "null", "NULL", "None", "NA", "N/A", "#N/A", "<NA>", `\N`:
		return true
	}
	return false
}

// appendNumbers reads numbers that are separated by blanks. If a token is not
// one, it stops there and returns it.
func appendNumbers(dst []float64, text string) (values []float64, bad string) {
	for i := 0; i < len(text); {
		if isBlank(text[i]) {
			i++
			continue
		}
		v, end, ok := plainDecimal(text, i)
		if !ok || end < len(text) && !isBlank(text[end]) {
			for end < len(text) && !isBlank(text[end]) {
				end++
			}
			if v, ok = parseNumber(text[i:end]); !ok {
				return dst, text[i:end]
			}
		}
		dst, i = append(dst, v), end+1
	}
	return dst, ""
}

var (
	errElided = errors.New(`the list holds "...": NumPy left most of its values out when it printed the array, and they are gone; ` +
		"save the vectors again as Parquet, or call .tolist() first")
	printedArray = regexp.MustCompile(`(?s)^(?:np\.)?(?:array|tensor)\((\[.*\])[^\]]*\)$`)
	printedFloat = regexp.MustCompile(`^np\.\w+\((.*)\)$`)
)

// appendList reads a list of numbers as JSON, Python, NumPy, PyTorch or
// PostgreSQL writes it, or with no brackets at all.
func appendList(dst []float64, text string) ([]float64, error) {
	text = strings.Trim(text, blanks)
	if strings.HasSuffix(text, ")") {
		if m := printedArray.FindStringSubmatch(text); m != nil {
			text = m[1]
		}
	}
	for depth := 0; len(text) >= 2 && depth < maxNesting; depth++ {
		if pair := text[:1] + text[len(text)-1:]; pair != "[]" && pair != "()" && pair != "{}" {
			break
		}
		text = strings.Trim(text[1:len(text)-1], blanks)
	}
	ends := func(i int) bool { return i == len(text) || text[i] == ',' || isBlank(text[i]) }
	commas, gaps := 0, 0
	for i := 0; i < len(text); {
		v, end, ok := plainDecimal(text, i)
		if !ok || !ends(end) {
			for !ends(end) {
				end++
			}
			var err error
			if v, err = listItem(text[i:end]); err != nil {
				return dst, err
			}
		}
		dst = append(dst, v)
		for i = end; i < len(text) && isBlank(text[i]); {
			i++
		}
		if i < len(text) && text[i] == ',' {
			for commas, i = commas+1, i+1; i < len(text) && isBlank(text[i]); {
				i++
			}
		} else if i < len(text) {
			gaps++
		}
	}
	if commas > 0 && gaps > 0 { // decimal commas, perhaps
		return dst, fmt.Errorf("expected a list of numbers, but %s has commas between some and spaces between others", quoted(text))
	}
	return dst, nil
}

func listItem(token string) (float64, error) {
	if v, ok := parseNumber(token); ok {
		return v, nil
	}
	if m := printedFloat.FindStringSubmatch(token); m != nil {
		if v, ok := parseNumber(m[1]); ok {
			return v, nil
		}
	}
	switch {
	case token == "..." || token == "…":
		return 0, errElided
	case token != "" && isMissing(token):
		return math.NaN(), nil
	}
	return 0, fmt.Errorf("expected a flat list of numbers, but found %s in it", quoted(token))
}
