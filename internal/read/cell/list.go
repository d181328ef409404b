package cell

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strings"

	"example.com/embedverify/internal/read/limit"
)

// ErrElided is the error for a list that was printed in part.
var ErrElided = errors.New(`the list holds "...": NumPy left most of its values out when it printed the array, and they are gone; ` +
	"save the vectors again as Parquet, or call .tolist() first")

// ErrLongList is the error for a list with too many values for a vector.
var ErrLongList = fmt.Errorf("the vector has more dimensions than the limit of %d", limit.Dims)

var (
	printedArray = regexp.MustCompile(`^(?:np\.)?(?:array|tensor)\(\[`)
	printedFloat = regexp.MustCompile(`^np\.\w+\((.*)\)$`)
	// separates marks the bytes that end a value in a list.
	separates = [256]bool{',': true, ';': true, '|': true, ' ': true, '\t': true, '\r': true, '\n': true}
)

// List appends a list of numbers as JSON, Python, NumPy, PyTorch or PostgreSQL
// writes it, or with no brackets at all. Its values are separated by commas,
// semicolons, bars or blanks, but by one of these throughout.
func List(dst []float64, text string) ([]float64, error) {
	text = unwrap(text)
	ends := func(i int) bool { return i == len(text) || separates[text[i]] }
	var separator byte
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
		if dst = append(dst, v); len(dst) > limit.Dims {
			return dst, ErrLongList
		}
		if i = skipBlanks(text, end); i == len(text) {
			break
		}
		mark := byte(' ')
		if separates[text[i]] {
			mark, i = text[i], skipBlanks(text, i+1)
		}
		if separator != 0 && mark != separator { // decimal commas, perhaps
			return dst, fmt.Errorf("expected a list of numbers, but %s has %s between some and %s between others",
				Quote(text), markName(separator), markName(mark))
		}
		separator = mark
	}
	return dst, nil
}

func markName(mark byte) string {
	return map[byte]string{',': "commas", ';': "semicolons", '|': "bars", ' ': "spaces"}[mark]
}

func skipBlanks(text string, i int) int {
	for i < len(text) && isBlank(text[i]) {
		i++
	}
	return i
}

// unwrap takes off what stands around the values of a list.
func unwrap(text string) string {
	if text = Trim(text); strings.HasSuffix(text, ")") && printedArray.MatchString(text) && strings.Contains(text, "]") {
		text = text[strings.IndexByte(text, '[') : strings.LastIndexByte(text, ']')+1]
	}
	for depth := 0; len(text) >= 2 && depth < limit.Nesting; depth++ {
		if i := strings.IndexByte("[({", text[0]); i < 0 || text[len(text)-1] != "])}"[i] {
			break
		}
		text = Trim(text[1 : len(text)-1])
	}
	return text
}

func listItem(token string) (float64, error) {
	if v, ok := Number(token); ok {
		return v, nil
	}
	if m := printedFloat.FindStringSubmatch(token); m != nil {
		if v, ok := Number(m[1]); ok {
			return v, nil
		}
	}
	switch {
	case token == "..." || token == "…":
		return 0, ErrElided
	case token != "" && IsMissing(token):
		return math.NaN(), nil
	}
	return 0, fmt.Errorf("expected a flat list of numbers, but found %s in it", Quote(token))
}
