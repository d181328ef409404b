package vecfile

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
)

// A lineReader yields lines, without their ends, and counts them from 1.
type lineReader struct {
	*bufio.Scanner
	number int
}

func newLineReader(r io.Reader) *lineReader {
	l := &lineReader{Scanner: bufio.NewScanner(r)}
	l.Buffer(nil, maxLine)
	return l
}

// next returns io.EOF after the last line.
func (l *lineReader) next() (string, error) {
	if l.number++; l.Scan() && l.Err() == nil { // after an error, the line may be a part of one
		return l.Text(), nil
	}
	switch err := l.Err(); {
	case errors.Is(err, bufio.ErrTooLong):
		return "", fmt.Errorf("line %d: %w", l.number, errLongLine)
	case err != nil:
		return "", err
	}
	return "", io.EOF
}

var errLongLine = fmt.Errorf("it is longer than the limit of %d MiB", maxLine>>20)

// headLines returns up to n of the lines in head that are not blank. A last line
// that head may have cut short is left out, or, if it is the only one, cut at a blank.
func headLines(head []byte, n int) []string {
	if len(head) == headSize {
		end := bytes.LastIndexByte(head, '\n')
		if end < 0 {
			end = bytes.LastIndexAny(head, " \t,;")
		}
		head = head[:max(0, end)]
	}
	var lines []string
	for line := range bytes.Lines(head) {
		if len(bytes.Trim(line, blanks)) > 0 {
			if lines = append(lines, strings.TrimRight(string(line), "\r\n")); len(lines) == n {
				break
			}
		}
	}
	return lines
}

// readLines reads a label or a document from each line. A blank line is a row
// without one. A document may begin with its label, as fastText has it.
func readLines(s *scan) error {
	if s.goal == documents && (s.Column != "" || s.ownLabels() != "") {
		return noSuchColumn("--text-column or --labels", s.Column+s.ownLabels(), []string{"plain text"})
	}
	s.mayHaveHeader = true
	for lines := newLineReader(s.in); ; {
		line, err := lines.next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		r := record{text: line}
		if s.goal == labels {
			r.label = textLabel(unquote(line))
		} else if rest, ok := strings.CutPrefix(line, "__label__"); ok {
			r.label, r.text, _ = strings.Cut(rest, " ")
		}
		if err := s.put(&r); err != nil {
			return err
		}
	}
}

// unquote undoes CSV's quoting if the whole cell is quoted correctly, and otherwise leaves it.
func unquote(cell string) string {
	if len(cell) < 2 || cell[0] != '"' || cell[len(cell)-1] != '"' {
		return cell
	}
	inside := cell[1 : len(cell)-1]
	if strings.Count(inside, `"`) != 2*strings.Count(inside, `""`) {
		return cell
	}
	return strings.ReplaceAll(inside, `""`, `"`)
}
