package report

import (
	"bytes"
	_ "embed" // The page and its style.
	"fmt"
	"html/template"
	"regexp"
	"slices"
	"strings"

	"example.com/embedverify/checks"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/report/internal/chart"
)

// HTML is one self-contained page with the plots. It has no script, and loads nothing.
const HTML Format = "html"

var _ = register(HTML, encoder{[]string{".html", ".htm"}, encodeHTML})

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	pageStyle string
)

type page struct {
	Summary summary
	Style   template.CSS
	// The sections that speak of the user's own input lie above the cards.
	Above, Below []pageSection
	// Evidence has the cards that show a cause, and comes before all else.
	Evidence, Cards []card
	Report          *Report
}

type pageSection struct {
	section
	Gauged bool
	Lines  []pageRow
}

type pageRow struct {
	row
	// Claim is shown once for each check, and Anchor leads to the row's card.
	Claim, Anchor string
	Gauge         *gauge
}

// A card is a result's picture, with its claim.
type card struct {
	Name, Claim, Figures, Anchor string
	Badge                        badge
	Plot                         template.HTML
}

// execute writes one of the templates in page.html.
func execute(b *bytes.Buffer, name string, data any) error {
	flag := regexp.MustCompile(`\B--[a-z][a-z-]*`)
	// prose sets the flags in a sentence as code, which also keeps each on one line.
	prose := func(s string) template.HTML {
		return template.HTML(flag.ReplaceAllString(template.HTMLEscapeString(s), "<code>$0</code>"))
	}
	t, err := template.New("page").Funcs(template.FuncMap{"join": strings.Join, "text": display.Text, "prose": prose}).Parse(pageSource)
	if err != nil {
		return err
	}
	return t.ExecuteTemplate(b, name, data)
}

func encodeHTML(b *bytes.Buffer, r *Report, _ bool) error {
	p := page{Summary: r.summary(), Style: template.CSS(pageStyle), Report: r, Cards: r.recallCards()}
	for _, s := range r.sections() {
		p.add(s)
	}
	if curve := learningCurve(r.Measures); len(curve.Series) > 0 {
		p.Cards = append(p.Cards, card{
			Name: "predict/accuracy", Claim: "Predicted accuracy, with its 99% interval.", Anchor: "curve",
			Plot: template.HTML(chart.Inline(curve)),
		})
	}
	return execute(b, "page", p)
}

func (p *page) add(s section) {
	shown := pageSection{section: s}
	for i, w := range s.Rows {
		line := pageRow{row: w}
		switch res := w.result; {
		case w.change != nil:
			line.Gauge = changeGauge(*w.change)
		case res != nil:
			line.Gauge = resultGauge(*res)
			claim := display.Text(strings.Join(strings.Fields(res.Claim), " "))
			if !isControl(*res) && (i == 0 || s.Rows[i-1].ID != w.ID) {
				line.Claim = claim
			}
			if res.Plot != nil {
				line.Anchor = fmt.Sprint("plot-", len(p.Evidence)+len(p.Cards)+1)
				cards := &p.Cards
				if r := p.Report; len(r.Causes) > 0 && r.Rules[res.ID].Topic == checks.Soundness && r.blocks(*res) {
					cards = &p.Evidence
				}
				*cards = append(*cards, card{
					display.Name(w.ID, w.Case), claim, metricsText(s, w), line.Anchor, w.Badge,
					template.HTML(chart.Inline(*res.Plot)), // The chart escapes its own text.
				})
			}
		}
		shown.Gauged = shown.Gauged || line.Gauge != nil
		shown.Lines = append(shown.Lines, line)
	}
	switch {
	case s.Rows[0].change != nil:
		p.Above = append([]pageSection{shown}, p.Above...) // The comparison decides the run.
	case s.Answers, (s.Kind == "check" || s.Kind == fitKind) && !slices.ContainsFunc(p.Above, func(above pageSection) bool { return above.Answers }):
		p.Above = append(p.Above, shown)
	default:
		p.Below = append(p.Below, shown)
	}
}

// learningCurve has a series for each classifier, or one for all if each size has its own.
func learningCurve(measures []checks.Measure) checks.Plot {
	p := checks.Plot{Title: "Learning curve", XLabel: "training rows", YLabel: "accuracy", LogX: true}
	sizes, several := map[int]bool{}, false
	for _, m := range measures {
		several = several || isPrediction(m) && sizes[m.TrainSize]
		sizes[m.TrainSize] = true
	}
	index := map[string]int{}
	for _, m := range measures {
		if !isPrediction(m) || m.Low == nil || m.High == nil {
			continue
		}
		name := "predicted"
		if several {
			name = "γ = " + short(m.Gamma) + ", σ² = " + short(m.Bandwidth)
		}
		if _, ok := index[name]; !ok {
			index[name], p.Series = len(p.Series), append(p.Series, checks.Series{Name: name})
		}
		s := &p.Series[index[name]]
		s.X, s.Y, s.Low, s.High = append(s.X, float64(m.TrainSize)), append(s.Y, m.Value), append(s.Low, *m.Low), append(s.High, *m.High)
	}
	return p
}
