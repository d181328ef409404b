package report

import (
	"cmp"
	"fmt"
	"html/template"
	"slices"

	"example.com/embedverify/checks"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/report/internal/chart"
)

// isRecall reports whether a measure is a codec's recall, which has a table and a plot of its own.
func isRecall(m checks.Measure) bool { return m.Bytes > 0 }

// recalls holds every codec's recall on one corpus, the largest codec first.
type recalls []checks.Measure

// recalls returns those of the rows given, and then those of each forecast.
func (v view) recalls() (list []recalls) {
	for _, m := range v.Measures {
		if !isRecall(m) {
			continue
		}
		at := slices.IndexFunc(list, func(r recalls) bool {
			return r[0].ID == m.ID && r[0].CorpusRows == m.CorpusRows && r[0].Subject == m.Subject
		})
		if at < 0 {
			at, list = len(list), append(list, nil)
		}
		list[at] = append(list[at], m)
	}
	for _, r := range list {
		slices.SortStableFunc(r, func(a, b checks.Measure) int { return cmp.Compare(b.Bytes, a.Bytes) })
	}
	return list
}

// forecast reports whether the recalls are forecasts: only a measurement has a prediction beside it.
func (r recalls) forecast() bool { return r[0].Predicted == nil }

// corpus says which rows the recalls are for.
func (r recalls) corpus() string {
	if r.forecast() {
		return "forecast, " + plural(r[0].CorpusRows, "row", "rows")
	}
	return "on " + plural(r[0].CorpusRows, "row", "rows")
}

func (r recalls) factors() (factors []int) {
	for _, m := range r {
		factors = append(factors, m.Rescore)
	}
	slices.Sort(factors)
	return slices.Compact(factors)
}

// recallSections has a line for each codec, and as many rescoring factors side by side as a terminal has room for.
func (v view) recallSections() (sections []section) {
	for _, r := range v.recalls() {
		for factors := range slices.Chunk(r.factors(), 2) {
			sections = append(sections, r.section(v.Settings.Search.WithDefaults().K, factors))
		}
	}
	return sections
}

func (r recalls) section(k int, factors []int) section {
	s := section{Title: fmt.Sprintf("Recall@%d, %s", k, r.corpus()), Kind: r.corpus(), Columns: []string{"bytes", "memory"}, Answers: true}
	for _, factor := range factors {
		s.Columns = append(s.Columns, fmt.Sprintf("recall ×%d", factor), "(99%)", "law")
	}
	for _, m := range r {
		column := slices.Index(factors, m.Rescore)
		if column < 0 {
			continue
		}
		at := slices.IndexFunc(s.Rows, func(w row) bool { return w.ID == display.Text(m.Codec) })
		if at < 0 {
			cells := make([]string, len(s.Columns))
			if cells[0] = display.Count(m.Bytes); r.forecast() {
				cells[1] = display.Bytes(float64(m.Bytes) * float64(m.CorpusRows))
			}
			at, s.Rows = len(s.Rows), append(s.Rows, newRow(m.Codec, "", "", cells...))
		}
		copy(s.Rows[at].Cells[2+3*column:], []string{level(m.Unit, m.Value), interval(m.Unit, m.Low, m.High), optional(m.Unit, m.Predicted)})
	}
	return s
}

func (v view) recallCards() (cards []card) {
	s := v.Settings.Search.WithDefaults()
	for i, r := range v.recalls() {
		cards = append(cards, card{
			Name: display.Text(r[0].ID), Anchor: fmt.Sprint("recall-", i+1), Plot: template.HTML(chart.Inline(r.plot(s))),
			Claim: "Each codec's recall, with its 99% interval. No codec is both smaller and better than one on the frontier.",
		})
	}
	return cards
}

// plot names the codecs on the frontier of the least rescoring.
func (r recalls) plot(s checks.Search) checks.Plot {
	p := checks.Plot{Title: "Recall " + r.corpus(), XLabel: "bytes a row", YLabel: fmt.Sprintf("recall@%d", s.K), LogX: true}
	cheapest := slices.SortedStableFunc(slices.Values(r), func(a, b checks.Measure) int {
		return cmp.Or(cmp.Compare(a.Bytes, b.Bytes), cmp.Compare(b.Value, a.Value))
	})
	for i, factor := range r.factors() {
		all := checks.Series{Name: fmt.Sprint("rescore ", factor), Mark: checks.Points}
		frontier := checks.Series{Name: all.Name + ", frontier"}
		for _, m := range cheapest {
			if m.Rescore != factor {
				continue
			}
			all.X, all.Y = append(all.X, float64(m.Bytes)), append(all.Y, m.Value)
			all.Low, all.High = append(all.Low, *cmp.Or(m.Low, &m.Value)), append(all.High, *cmp.Or(m.High, &m.Value))
			if frontier.Y == nil || m.Value > frontier.Y[len(frontier.Y)-1] {
				frontier.X, frontier.Y = append(frontier.X, float64(m.Bytes)), append(frontier.Y, m.Value)
				if i == 0 {
					frontier.Labels = append(frontier.Labels, m.Codec)
				}
			}
		}
		p.Series = append(p.Series, all, frontier)
	}
	if s.MinRecall > 0 {
		ends := []float64{float64(cheapest[0].Bytes), float64(r[0].Bytes)}
		p.Series = append(p.Series, checks.Series{Name: "your minimum", Mark: checks.Dashed, X: ends, Y: []float64{s.MinRecall, s.MinRecall}})
	}
	return p
}
