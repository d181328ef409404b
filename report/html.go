package report

import (
	"bytes"
	_ "embed" // The page and its style.
	"fmt"
	"html/template"
	"math"
	"regexp"
	"strings"

	"example.com/embedverify/checks"
	"example.com/embedverify/internal/chart"
	"example.com/embedverify/internal/display"
)

// HTML is one self-contained page with the plots. It has no script, and loads nothing.
var HTML = register("html", encoder{[]string{".html", ".htm"}, encodeHTML})

var (
	//go:embed page.html
	pageSource string
	//go:embed page.css
	pageStyle string
)

type page struct {
	Summary  summary
	Style    template.CSS
	Sections []pageSection
	Cards    []card
	Report   *Report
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

func encodeHTML(b *bytes.Buffer, r *Report, _ bool) error {
	flag := regexp.MustCompile(`\B--[a-z][a-z-]*`)
	// prose sets the flags in a sentence as code, which also keeps each on one line.
	prose := func(s string) template.HTML {
		return template.HTML(flag.ReplaceAllString(template.HTMLEscapeString(s), "<code>$0</code>"))
	}
	t, err := template.New("page").Funcs(template.FuncMap{"join": strings.Join, "text": display.Text, "prose": prose}).Parse(pageSource)
	if err != nil {
		return err
	}
	p := page{Summary: r.summary(), Style: template.CSS(pageStyle), Report: r}
	for _, s := range r.sections() {
		p.add(s)
	}
	if curve := learningCurve(r.Measures); len(curve.Series) > 0 {
		p.Cards = append(p.Cards, card{
			Name: "predict/accuracy", Claim: "Predicted accuracy, with its 99% interval.", Anchor: "curve",
			Plot: template.HTML(chart.Inline(curve)),
		})
	}
	return t.Execute(b, p)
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
				line.Anchor = fmt.Sprint("plot-", len(p.Cards)+1)
				p.Cards = append(p.Cards, card{
					fullName(w.ID, w.Case), claim, figuresText(s, w), line.Anchor, w.Badge,
					template.HTML(chart.Inline(*res.Plot)), // The chart escapes its own text.
				})
			}
		}
		shown.Gauged = shown.Gauged || line.Gauge != nil
		shown.Lines = append(shown.Lines, line)
	}
	if s.Judged == "status" {
		p.Sections = append([]pageSection{shown}, p.Sections...) // The comparison decides the run.
	} else {
		p.Sections = append(p.Sections, shown)
	}
}

// A gauge draws an interval over the zone that is allowed. Places are percentages of its width.
type gauge struct {
	Zone, Interval span
	// Before is the baseline's interval.
	Before *span
}

type span struct{ From, Width, At, To float64 }

func scaled(r Reading, low, high float64) span {
	place := func(x float64) float64 { return math.Round(30+940*min(1, max(0, (x-low)/(high-low)))) / 10 }
	from, to := place(r.Low), place(r.High)
	return span{from, math.Round(10*(to-from)) / 10, place(r.Value), to}
}

// resultGauge puts the tolerance in the middle, so that a column of gauges reads at a glance.
func resultGauge(res checks.Result) *gauge {
	if res.Error == nil || res.Low == nil || res.High == nil {
		return nil
	}
	// A tolerance of zero has no scale: any error is off the end.
	tolerance := max(res.Tolerance, math.SmallestNonzeroFloat64)
	return &gauge{
		Zone:     scaled(Reading{High: res.Tolerance}, 0, 2*tolerance),
		Interval: scaled(Reading{Value: *res.Error, Low: *res.Low, High: *res.High}, 0, 2*tolerance),
	}
}

// changeGauge centres on the baseline's figure, with the drift tolerance on each side.
func changeGauge(c Change) *gauge {
	if c.After == nil {
		return nil
	}
	centre := c.Before.Value
	reach := max(2*c.Allowed, c.After.High-centre, centre-c.After.Low, c.Before.High-centre, centre-c.Before.Low, 1e-9)
	low, high := centre-reach, centre+reach
	return &gauge{
		Zone:     scaled(Reading{Low: centre - c.Allowed, High: centre + c.Allowed}, low, high),
		Interval: scaled(*c.After, low, high), Before: new(scaled(c.Before, low, high)),
	}
}

// learningCurve has a series for each machine, or one for all if each size has its own.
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
