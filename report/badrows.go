package report

import (
	"encoding/csv"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"path/filepath"
	"strconv"
	"strings"

	"example.com/embedverify/checks"
	"example.com/embedverify/internal/display"
)

// A rowWriter writes rows in one format.
type rowWriter func(io.Writer, iter.Seq[checks.BadRow]) error

// rowWriterFor returns the writer that a file's extension names.
func rowWriterFor(path string) (rowWriter, error) {
	switch strings.ToLower(filepath.Ext(path)) {
	case ".csv":
		return writeCSV, nil
	case ".jsonl", ".ndjson":
		return writeLines, nil
	}
	return nil, fmt.Errorf("cannot tell the format of %s: end its name in .csv or .jsonl", path)
}

func writeCSV(w io.Writer, rows iter.Seq[checks.BadRow]) error {
	out := csv.NewWriter(w)
	_ = out.Write([]string{"row", "id", "cause", "detail"}) // Error, below, has the first error of any write.
	for r := range rows {
		row := ""
		if r.Row >= 0 {
			row = strconv.Itoa(r.Row)
		}
		_ = out.Write([]string{row, display.Cell(r.ID), r.Cause, display.Cell(r.Detail)})
	}
	out.Flush()
	return out.Error()
}

func writeLines(w io.Writer, rows iter.Seq[checks.BadRow]) error {
	type line struct {
		Row    *int   `json:"row"`
		ID     string `json:"id"`
		Cause  string `json:"cause"`
		Detail string `json:"detail"`
	}
	out := json.NewEncoder(w)
	out.SetEscapeHTML(false)
	for r := range rows {
		l := line{nil, r.ID, r.Cause, r.Detail}
		if r.Row >= 0 {
			l.Row = &r.Row
		}
		if err := out.Encode(l); err != nil {
			return err
		}
	}
	return nil
}
