package report

import (
	"errors"
	"strings"

	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/parallel"
)

// Message returns an error as text that is safe to show: one line, unless it has the stack of a check that broke.
func Message(err error) string {
	lines, between := strings.Split(err.Error(), "\n"), "; "
	if _, broke := errors.AsType[parallel.Panic](err); broke {
		between = "\n"
	}
	for i, line := range lines {
		lines[i] = display.Text(strings.TrimLeft(line, "\t"))
	}
	return strings.Join(lines, between)
}
