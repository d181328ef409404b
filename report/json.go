package report

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"example.com/embedverify/checks"
	"example.com/embedverify/gate/baseline"
	"example.com/embedverify/internal/display"
)

// JSON is the stored form of a report, which [Load] reads back.
const JSON Format = "json"

var _ = register(JSON, encoder{[]string{".json"}, encodeJSON})

// schema changes only if a key changes its meaning. Keys are added freely.
const schema = 1

// maxStored is some thirty times a report with ids, and less than most files of vectors.
const maxStored = 32 << 20

type stored struct {
	Schema  int            `json:"schema"`
	Seed    uint64         `json:"seed"`
	Verdict checks.Verdict `json:"verdict"`
	*Report
}

func encodeJSON(b *bytes.Buffer, r *Report, _ bool) error {
	return writeJSON(b, stored{schema, r.Settings.Seed, r.Verdict(), r})
}

// writeJSON writes indented JSON in which no character can drive a terminal.
func writeJSON[T any](b *bytes.Buffer, value T) error {
	data, err := json.MarshalIndent(value, "", "  ")
	for _, r := range string(data) {
		if r > '~' && r <= 0xffff && display.Text(string(r)) != string(r) {
			fmt.Fprintf(b, `\u%04x`, r)
		} else {
			b.WriteRune(r)
		}
	}
	b.WriteByte('\n')
	return err
}

// Load reads a report that was written as [JSON].
func Load(path string) (*Report, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	// PowerShell's > saves UTF-16.
	text := transform.NewReader(f, unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(text, maxStored+1))
	if err != nil {
		return nil, err
	}
	r, err := decode(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return r, nil
}

func decode(data []byte) (*Report, error) {
	const remedy = "make one with --out FILE.json"
	if len(data) > maxStored {
		return nil, fmt.Errorf("not a report: it is over %d MiB; %s", maxStored>>20, remedy)
	}
	// A report that lacks these keys grouped no near-copies, and drew its random vectors once.
	s := stored{Report: &Report{Settings: checks.Settings{Ungrouped: true, OneDraw: true}, Causes: []checks.Cause{}}}
	err := json.Unmarshal(data, &s)
	syntax, broken := errors.AsType[*json.SyntaxError](err)
	switch {
	case broken:
		return nil, fmt.Errorf("not a JSON report: %w, at byte %d; %s", err, syntax.Offset, remedy)
	case s.Schema > schema:
		return nil, fmt.Errorf("the report has schema %d, and this release reads schema %d; upgrade verify", s.Schema, schema)
	case s.Schema != schema || s.Results == nil:
		return nil, errors.New(`not a report: it lacks "schema": 1 or "results"; ` + remedy)
	case err != nil:
		return nil, fmt.Errorf("the report is damaged: %w", err)
	}
	s.Settings.Seed = s.Seed
	s.Settings = s.Settings.WithDefaults()
	return s.Report, baseline.Validate(s.record())
}
