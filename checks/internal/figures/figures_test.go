package figures

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/generators"
	"example.com/embedverify/generators/sample"
	"example.com/embedverify/internal/stats"
	"example.com/embedverify/internal/testenv"
)

// figureSeries finds a series by its name and a part of its plot's title.
func figureSeries(t *testing.T, f check.Figure, title, name string) check.Series {
	t.Helper()
	for _, p := range f.Plots {
		if at := slices.IndexFunc(p.Series, func(s check.Series) bool { return s.Name == name }); at >= 0 && strings.Contains(p.Title, title) {
			return p.Series[at]
		}
	}
	t.Fatalf("%s has no series %q in a plot of %q", f.Name, name, title)
	return check.Series{}
}

func TestFiguresShowThePapersFindings(t *testing.T) {
	s, err := sample.Load()
	if err != nil {
		t.Fatal(err)
	}
	figures, err := Couillet(t.Context(), check.Settings{Seed: 1, Sample: 600}, s.GloVe)
	if err != nil || len(figures) != 5 {
		t.Fatalf("got %d figures and the error %v", len(figures), err)
	}
	for _, f := range figures {
		for _, p := range f.Plots {
			for _, s := range p.Series {
				if len(s.X) == 0 || len(s.X) != len(s.Y) || !stats.Finite(floats.Sum(slices.Concat(s.X, s.Y, s.Z))) {
					t.Errorf("%s, %s: series %q is empty, ragged or not finite", f.Name, p.Title, s.Name)
				}
			}
		}
	}

	mean := func(s check.Series) float64 { return floats.Dot(s.X, s.Y) / floats.Sum(s.Y) }
	apart := func(a, b check.Series) float64 { return floats.Distance(a.Y, b.Y, 1) * (a.X[1] - a.X[0]) / 2 } // in total variation
	at := func(title, name string, ratio float64) float64 {
		s := figureSeries(t, figures[4], title, name)
		return s.Y[slices.Index(s.X, ratio)]
	}
	distances := func(title, name string) check.Series { return figureSeries(t, figures[1], title, name) }
	cells := figures[2].Plots[0].Series[0]
	// 600 rows give an accuracy to about 2 points, and a histogram to about 0.05.
	for _, c := range []struct {
		what           string
		got, low, high float64
	}{
		{"1: mean of ‖x‖∞, a little under √(2 log p)", mean(figureSeries(t, figures[0], "N(0, I)", "‖x‖∞")), 3, 3.46},
		{"2: mean distance at p = 400", mean(distances("p = 400", "all")), 1.40, math.Sqrt2 + 0.01},
		{"2: the normal law at p = 400", apart(distances("p = 400", "all"), distances("p = 400", "normal law")), 0, 0.1},
		{"2: single distances at p = 4", apart(distances("p = 4", "between"), distances("p = 4", "within classes")), 0.9, 1},
		{"2: single distances of documents", apart(distances("GloVe", "between"), distances("GloVe", "within classes")), 0.05, 0.3},
		{"3: mean entry, a little over 1/e", floats.Sum(cells.Z) / (60 * 59), 0.33, 0.45},
		{"4: the classes' separation", apart(figureSeries(t, figures[3], "GloVe", "person"), figureSeries(t, figures[3], "GloVe", "artifact")), 0.6, 1},
		{"5: the closed form at −2", at("documents: RBF", "closed form", -2) - at("documents: RBF", "measured", -2), -0.05, 0.05},
		{"5: the closed form at −0.1", at("documents: quadratic", "closed form", -0.1) - at("documents: quadratic", "measured", -0.1), 0.2, 1},
		{"5: the twin at −0.1", at("documents: quadratic", "closed form", -0.1) - at("documents: quadratic", "Gaussian twin", -0.1), 0.2, 1},
		{"5: slopes at −0.1", at("documents: quadratic", "slope row by row", -0.1) - at("documents: quadratic", "measured", -0.1), -0.12, 0.12},
		{"5: accuracy at +1", at("documents: quadratic", "measured", 1), 0, 0.2},
	} {
		if !(c.got >= c.low && c.got <= c.high) {
			t.Errorf("figure %s is %.3f, want %g to %g", c.what, c.got, c.low, c.high)
		}
	}
}

func TestFiguresRefuse(t *testing.T) {
	set := &generators.Set{Name: "pilot", X: testenv.Gaussian(1, 60, 5), Labels: slices.Repeat([]string{"a", "b"}, 30)}
	for _, sets := range [][]*generators.Set{nil, {nil}, {set, {X: set.X}}} {
		if _, err := Couillet(t.Context(), check.Settings{}, sets...); err == nil || !strings.Contains(err.Error(), "label") {
			t.Errorf("got error %v, want one that asks for labels", err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stop := func(task string, _, _ int) {
		if task == "figures" {
			cancel()
		}
	}
	if _, err := Couillet(ctx, check.Settings{Progress: stop}, set); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled run gave the error %v", err)
	}
}
