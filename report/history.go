package report

import (
	"bytes"
	"fmt"
	"html/template"
	"io"
	"regexp"
	"slices"
	"strconv"
	"time"

	"example.com/embedverify/checks"
	"example.com/embedverify/internal/dataset/history"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/report/internal/chart"
)

// WriteHistory writes the runs of a history as a table, JSON, Markdown or HTML.
func WriteHistory(w io.Writer, dir string, runs []history.Run, f Format) (err error) {
	var b bytes.Buffer
	switch s := historySection(runs); f {
	case Table:
		err = terminal{&b, wantsColour(w)}.section(s, false)
	case JSON:
		err = writeJSON(&b, map[string][]history.Run{"runs": append([]history.Run{}, runs...)})
	case Markdown:
		markdownTable(&b, s)
	case HTML:
		err = historyPage(&b, dir, runs, s)
	default:
		err = fmt.Errorf("a history is shown as table, json, markdown or html, not %s", f)
	}
	if err == nil {
		_, err = b.WriteTo(w)
	}
	return err
}

func historySection(runs []history.Run) section {
	s := section{Title: "Runs", Kind: "run", Judged: "verdict", Columns: []string{"time (UTC)", "rows", "added", "edited", "gone", "bad"}}
	for _, run := range runs {
		w := newRow(strconv.Itoa(run.Number), "", "", run.Time.Format(time.DateOnly+" 15:04"))
		for _, count := range []int{run.Rows, run.Added, run.Edited, run.Gone, run.BadRows} {
			w.Cells = append(w.Cells, display.Count(count))
		}
		if w.Badge = verdictBadge(checks.Verdict(run.Verdict)); run.Accept && run.Taken && run.Cause != "" {
			w.Badge = badge{"ACCEPTED", unsure}
		}
		// A badge is not escaped for Markdown, so of a user's cause it shows only what a name may hold.
		w.Badge.Word = display.Join(": ", w.Badge.Word, nameOnly.ReplaceAllString(run.Cause, "?"))
		if run.NewModel {
			w.Badge.Word += " (new model)"
		}
		s.Rows = append(s.Rows, w)
	}
	return s
}

var nameOnly = regexp.MustCompile(`[^\pL\pN/ -]`)

func historyPage(b *bytes.Buffer, dir string, runs []history.Run, s section) error {
	trend := func(name string, mark checks.Mark, value func(history.Run) int) checks.Series {
		series := checks.Series{Name: name, Mark: mark}
		for k, run := range runs {
			// The first run adds the whole corpus, which would dwarf every night.
			if k > 0 || name != "added" || run.Added < run.Rows {
				series.X, series.Y = append(series.X, float64(run.Number)), append(series.Y, float64(value(run)))
			}
		}
		return series
	}
	var cards []card
	for _, plot := range []checks.Plot{
		{Title: "Size of the corpus", Series: []checks.Series{trend("rows", checks.Line, func(r history.Run) int { return r.Rows })}},
		{Title: "Changes since the last accepted run", Series: []checks.Series{
			trend("added", checks.Line, func(r history.Run) int { return r.Added }),
			trend("edited", checks.Line, func(r history.Run) int { return r.Edited }),
			trend("gone", checks.Line, func(r history.Run) int { return r.Gone }),
		}},
		{Title: "Bad rows", Series: []checks.Series{trend("bad rows", checks.Points, func(r history.Run) int { return r.BadRows })}},
	} {
		plot.XLabel, plot.YLabel = "run", "rows"
		cards = append(cards, card{Name: plot.Title, Plot: template.HTML(chart.Inline(plot))})
	}
	shown := pageSection{section: s}
	for _, w := range slices.Backward(s.Rows) {
		shown.Lines = append(shown.Lines, pageRow{row: w})
	}
	return execute(b, "history", map[string]any{"Name": display.Text(dir), "Style": template.CSS(pageStyle), "Cards": cards, "Runs": shown})
}
