package report

import (
	"cmp"
	"fmt"
	"html/template"
	"math"
	"slices"

	"example.com/embedverify/checks"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/report/internal/chart"
)

// isRecall reports whether a measure is a codec's recall, or the nDCG that it loses. Those have tables of their own.
func isRecall(m checks.Measure) bool { return m.Bytes > 0 }

// recalls holds every codec's recall on one corpus, the largest codec first.
type recalls []checks.Measure

// recalls returns those of the rows given, and then those of each forecast.
func (v *Report) recalls() (list []recalls) {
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
func (r recalls) forecast() bool { return r[0].Predicted == nil && !r.relevance() }

// relevance reports whether the values are not recalls, but the nDCG lost.
func (r recalls) relevance() bool { return r[0].ID == "compress/ndcg-lost" }

// confidence returns the level of the intervals.
func (r recalls) confidence() string {
	if r.forecast() {
		return "95%"
	}
	return "99%"
}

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

// recallSections has a line for each codec, under the engines that it holds for, and as many rescoring factors side by side as a terminal has room for.
func (v *Report) recallSections() (sections []section) {
	for _, r := range v.recalls() {
		for factors := range slices.Chunk(r.factors(), 2) {
			sections = append(sections, r.section(v.Settings.Search.WithDefaults().K, factors))
		}
	}
	return sections
}

func (r recalls) section(k int, factors []int) section {
	s := section{Title: fmt.Sprintf("Recall@%d, %s", k, r.corpus()), Kind: r.corpus(), Columns: []string{"bytes", "memory"}, Answers: true}
	value := "recall"
	if r.relevance() {
		s.Title, s.Kind, value = fmt.Sprintf("nDCG@%d lost, %s", k, r.corpus()), fmt.Sprintf("nDCG@%d", k), "lost"
	}
	for _, factor := range factors {
		s.Columns = append(s.Columns, fmt.Sprintf("%s ×%d", value, factor), "("+r.confidence()+")", "law")
	}
	for _, m := range r.byEngine() {
		column := slices.Index(factors, m.Rescore)
		if column < 0 {
			continue
		}
		named := newRow(m.Codec, "", "", make([]string, len(s.Columns))...)
		if m.Note != "" {
			named.ID, named.Case = "as in "+display.Text(m.Note), named.ID
		}
		at := slices.IndexFunc(s.Rows, func(w row) bool { return w.ID == named.ID && w.Case == named.Case })
		if at < 0 {
			if named.Cells[0] = display.Count(m.Bytes); r.forecast() {
				named.Cells[1] = display.Bytes(float64(m.Bytes) * float64(m.CorpusRows))
			}
			at, s.Rows = len(s.Rows), append(s.Rows, named)
		}
		cells := []string{level(m.Unit, m.Value), interval(m.Unit, m.Low, m.High), optional(m.Unit, m.Predicted)}
		if r.relevance() && m.Low != nil && m.High != nil {
			cells = []string{fmt.Sprintf("%.3f", math.Round(1000*m.Value)/1000+0), fmt.Sprintf("[%.3f, %.3f]", *m.Low, *m.High)} // adding 0 takes the sign off −0
		}
		copy(s.Rows[at].Cells[2+3*column:], cells)
	}
	return s
}

// byEngine keeps together the codecs of the same engines, which a measure's note names.
func (r recalls) byEngine() recalls {
	first := func(m checks.Measure) int {
		return slices.IndexFunc(r, func(other checks.Measure) bool { return other.Note == m.Note })
	}
	return slices.SortedStableFunc(slices.Values(r), func(a, b checks.Measure) int { return cmp.Compare(first(a), first(b)) })
}

func (v *Report) recallCards() (cards []card) {
	s := v.Settings.Search.WithDefaults()
	for i, r := range slices.DeleteFunc(v.recalls(), recalls.relevance) {
		cards = append(cards, card{
			Name: display.Text(r[0].ID), Anchor: fmt.Sprint("recall-", i+1), Plot: template.HTML(chart.Inline(r.plot(s))),
			Claim: "Each codec's recall, with its " + r.confidence() + " interval. No codec is both smaller and better than one on the frontier.",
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
