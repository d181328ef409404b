package chart

import (
	"encoding/xml"
	"errors"
	"io"
	"math"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/embedverify/checks"
	"example.com/embedverify/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestTicks(t *testing.T) {
	for want, a := range map[string]axis{
		"0 0.05 0.1 0.15 0.2 0.25 0.3": {low: 0, high: 0.31},
		"−2 −1.5 −1 −0.5 0 0.5 1":      {low: -2.1, high: 1.1},
		"−0.2 0 0.2 0.4 0.6":           {low: -0.21, high: 0.7},
		"0 0.2 0.4 0.6 0.8":            {low: -0.01, high: 0.9},
		"100 200 500 1000 2000":        {low: 1.9, high: 3.4, log: true},
		"0.01 0.1 1 10 100":            {low: -2, high: 2, log: true},
		"100 120 140 160 180":          {low: 1.99, high: 2.29, log: true},
	} {
		var labels []string
		for _, tick := range a.ticks() {
			labels = append(labels, tick.label)
		}
		if got := strings.Join(labels, " "); got != want {
			t.Errorf("%+v: ticks %s, want %s", a, got, want)
		}
	}
}

func TestPointsLandOnTheirTicks(t *testing.T) {
	p := checks.Plot{LogX: true, Series: []checks.Series{{X: []float64{10, 100, 1000}, Y: []float64{1, 2, 3}}}}
	svg := Inline(p)
	x := regexp.MustCompile(`<text x="([\d.]+)"[^>]*>100<`).FindStringSubmatch(svg)
	y := regexp.MustCompile(`M58 ([\d.]+)H[^\n]*\n<text[^>]*>2<`).FindStringSubmatch(svg)
	if x == nil || y == nil || !strings.Contains(svg, "L"+x[1]+" "+y[1]+"L") {
		t.Errorf("(100, 2) is not at the ticks %v, %v in\n%s", x, y, svg)
	}
}

func TestPredictionTakesItsSeriesColour(t *testing.T) {
	p := checks.Plot{Series: []checks.Series{{Name: "a"}, {Name: "a, predicted", Mark: checks.Dashed}, {Name: "b"}}}
	if colour(p, 0) != colour(p, 1) || colour(p, 0) == colour(p, 2) {
		t.Error(colour(p, 0), colour(p, 1), colour(p, 2))
	}
}

func TestAnyPlotIsSoundSVG(t *testing.T) {
	values := rapid.SliceOfN(rapid.OneOf(rapid.Float64(), rapid.SampledFrom([]float64{0, 1, math.NaN(), math.Inf(1)})), 0, 6)
	text := rapid.OneOf(rapid.String(), rapid.Just("</text><b>\x1b"))
	series := rapid.Custom(func(t *rapid.T) checks.Series {
		return checks.Series{
			Name: text.Draw(t, "name"), Mark: checks.Mark(rapid.IntRange(0, int(checks.Cells)).Draw(t, "mark")),
			X: values.Draw(t, "x"), Y: values.Draw(t, "y"), Z: values.Draw(t, "z"), Low: values.Draw(t, "low"), High: values.Draw(t, "high"),
		}
	})
	rapid.Check(t, func(t *rapid.T) {
		p := checks.Plot{Title: text.Draw(t, "title"), LogX: rapid.Bool().Draw(t, "log"), Series: rapid.SliceOfN(series, 0, 3).Draw(t, "series")}
		for d := xml.NewDecoder(strings.NewReader(Sheet([]checks.Plot{p, {}}))); ; {
			token, err := d.Token()
			if errors.Is(err, io.EOF) {
				return
			} else if err != nil {
				t.Fatal(err)
			}
			element, _ := token.(xml.StartElement)
			if element.Name.Local == "b" || slices.ContainsFunc(element.Attr, func(a xml.Attr) bool {
				return strings.Contains(a.Value, "NaN") || strings.Contains(a.Value, "Inf")
			}) {
				t.Fatalf("unsound element %v", element)
			}
		}
	})
}
