package diagnose

import (
	"cmp"
	"fmt"

	"example.com/embedverify/internal/dataset/sketch"
	"example.com/embedverify/internal/dataset/spill"
)

// A BadRow is a row with its cause. Row is [sketch.None] for an id that is gone.
type BadRow struct {
	Row    int
	ID     string
	Cause  Cause
	Detail string
}

// BadRows yields every row that was blamed, in the input's order, and then the ids that are gone, where they are known.
func (d *Diagnosis) BadRows(yield func(BadRow) bool) {
	l := d.set.Sketches
	var rows spill.Sorter[listed]
	defer rows.Close()
	// The sketch is read in its own order, and what is said of each row is then sorted.
	add := func(gone uint64, row uint32, finding int, id, detail string) {
		rows.Add(gone<<63|uint64(row)<<31, listed{int(row), finding, len(id)}, []byte(id+detail))
	}
	for k, c := range d.findings {
		for _, i := range c.Rows {
			detail := ""
			if c.Detail != nil {
				detail = c.Detail(i)
			}
			add(0, l.At(i).Row, k, l.ID(i), detail)
		}
	}
	for _, j := range d.goneRows {
		if id := d.gone.Was.ID(j); id != "" {
			add(1, d.gone.Was.At(j).Row, sketch.None, id, "")
		}
	}
	for r, note := range rows.All {
		v := r.Value
		row := BadRow{sketch.None, string(note[:v.idLength]), RowsMissing, fmt.Sprint("was row ", v.row)}
		if v.finding != sketch.None {
			row.Row, row.Cause, row.Detail = v.row, d.findings[v.finding].Cause, cmp.Or(string(note[v.idLength:]), d.findings[v.finding].What)
		}
		if !yield(row) {
			return
		}
	}
}

// A listed row is on its way to its place. Its note holds its id, and then its detail.
type listed struct{ row, finding, idLength int }
