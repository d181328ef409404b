package report

import (
	"bytes"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"golang.org/x/term"
)

// A Format is a way to write a report. Its value is the name that --format takes.
type Format string

// An encoder writes one format.
type encoder struct {
	// extensions choose the format of a file.
	extensions []string
	// encode may use colour only if it is told to.
	encode func(b *bytes.Buffer, r *Report, colour bool) error
}

// encoders is filled while the package is initialised, and never changes after.
var encoders = map[Format]encoder{}

// register adds a format. Each format's file calls it once.
func register(f Format, e encoder) struct{} { //nolint:unparam // the result lets a declaration make the call
	encoders[f] = e
	return struct{}{}
}

// formats returns every format, by name.
func formats() []Format { return slices.Sorted(maps.Keys(encoders)) }

// Write writes the report to w. The table has colour only if w is a terminal
// and NO_COLOR is not set. It leaves out the warnings, which belong on standard
// error; every other format has them.
func (r *Report) Write(w io.Writer, f Format) error {
	data, err := r.encode(f, wantsColour(w))
	if err == nil {
		_, err = w.Write(data)
	}
	return err
}

func (r *Report) encode(f Format, colour bool) ([]byte, error) {
	e, ok := encoders[f]
	if !ok {
		return nil, fmt.Errorf("unknown format %q: the formats are %v", f, formats())
	}
	var b bytes.Buffer
	if err := e.encode(&b, r, colour); err != nil {
		return nil, fmt.Errorf("writing the report as %s: %w", f, err)
	}
	return b.Bytes(), nil
}

func wantsColour(w io.Writer) bool {
	f, ok := w.(*os.File)
	return ok && term.IsTerminal(int(f.Fd())) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
}
