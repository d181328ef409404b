package vecfile

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

// JSON is split here and not by encoding/json, which refuses the NaN and
// Infinity that Python writes for just the rows that the health checks look for.

var (
	errCutJSON  = errors.New("truncated: the JSON ends inside a value")
	errDeepJSON = fmt.Errorf("the JSON is nested deeper than the limit of %d", maxNesting)
)

// valueLength returns the length of the JSON value that text begins with. It
// matches brackets and quotes; what lies between is checked when it is used.
func valueLength[T string | []byte](text T) (int, error) {
	var open []byte
	for i := 0; i < len(text); i++ {
		c := text[i]
		if len(open) > 0 && c > '"' && c < '[' { // the bulk of a list of numbers
			continue
		}
		switch {
		case len(open) == 0 && i > 0 && (c == ',' || c == ':' || c == ']' || c == '}' || isBlank(c)):
			return i, nil
		case c == '[' || c == '{':
			if open = append(open, c+2); len(open) > maxNesting { // its closing bracket
				return 0, errDeepJSON
			}
			continue
		case c == ']' || c == '}':
			if len(open) == 0 || open[len(open)-1] != c {
				return 0, fmt.Errorf("the JSON has a stray %q", c)
			}
			open = open[:len(open)-1]
		case c == '"':
			for i++; i < len(text) && text[i] != '"'; i++ {
				if text[i] == '\\' {
					i++
				}
			}
		case len(open) == 0 && (c == ',' || c == ':'):
			return 0, fmt.Errorf("expected a JSON value, but found %q", c)
		default:
			continue
		}
		if len(open) == 0 && i < len(text) {
			return i + 1, nil
		}
	}
	return 0, errCutJSON
}

// A jsonValue is the text of a value, with its key if it has one, and the line on which it begins.
type jsonValue struct {
	key, text string
	line      int
}

func (v jsonValue) isObject() bool { return v.text[0] == '{' }
func (v jsonValue) isArray() bool  { return v.text[0] == '[' }

// isNumbers reports whether v is a list of numbers, or one such list inside another.
func (v jsonValue) isNumbers() bool {
	return v.isArray() && !strings.ContainsAny(v.text, `"{`) && !strings.Contains(strings.TrimLeft(v.text, "["+blanks), "[") &&
		!strings.Contains(v.text, "true") && !strings.Contains(v.text, "false")
}

// children returns the members of an object, or the items of an array.
func (v jsonValue) children() ([]jsonValue, error) {
	var all []jsonValue
	rest, line := v.text[1:], v.line
	advance := func(n int) {
		n = len(rest) - len(strings.TrimLeft(rest[n:], blanks))
		line, rest = line+strings.Count(rest[:n], "\n"), rest[n:]
	}
	// take returns the next value, which must be followed by a mark or by the closing bracket.
	take := func(mark byte) (string, error) {
		n, err := valueLength(rest)
		if err != nil {
			return "", err
		}
		text := rest[:n]
		if advance(n); len(rest) > 1 && rest[0] == mark {
			advance(1)
		} else if len(rest) != 1 || mark == ':' {
			return "", fmt.Errorf("expected %q in the JSON, but found %s", mark, quoted(rest))
		}
		return text, nil
	}
	for advance(0); len(rest) > 1; {
		var child jsonValue
		var err error
		if v.isObject() {
			if child.key, err = take(':'); err == nil {
				child.key, err = jsonString(child.key)
			}
		}
		if child.line = line; err == nil {
			child.text, err = take(',')
		}
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", line, err)
		}
		all = append(all, child)
	}
	return all, nil
}

func jsonString(text string) (s string, err error) {
	if text[0] == '"' && !strings.Contains(text, `\`) {
		return text[1 : len(text)-1], nil
	}
	if err := json.Unmarshal([]byte(text), &s); err != nil {
		return "", fmt.Errorf("expected a JSON string in double quotes, but found %s", quoted(text))
	}
	return s, nil
}
