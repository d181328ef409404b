package report

import (
	"bytes"
	"encoding/json"
	"fmt"

	"example.com/embedverify/internal/display"
)

// JSON is the stored form of a report, which [Load] reads back.
const JSON Format = "json"

var _ = register(JSON, encoder{[]string{".json"}, encodeJSON})

func encodeJSON(b *bytes.Buffer, r *Report, _ bool) error { return writeJSON(b, r.Record) }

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
