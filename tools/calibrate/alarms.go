package main

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/stats/seed"
)

// A cell is one kind of Gaussian set.
type cell struct {
	source
	rows int
	flat bool
}

// needFlat lists the checks whose premise is a flat spectrum. The others hold for any.
var needFlat = []string{"concentration/tau", "universality/kernel-shape", "lssvm/asymptotic", "lssvm/scores"}

// grid crosses sizes with spectra, class balances, and raw or unit-length rows.
func grid(rows, dims []int) (cells []cell) {
	for _, n := range rows {
		for _, p := range dims {
			for _, c := range []generators.Covariance{
				{}, {Shape: generators.Toeplitz, Param: 0.4},
				{Shape: generators.Spiked, Param: float64(p) / 4}, {Shape: generators.PowerLaw, Param: 1},
			} {
				flat := c.Shape == generators.Identity || c.Shape == generators.Toeplitz
				for _, shares := range [][]float64{{1}, {0.5, 0.5}, {0.8, 0.2}, {0.4, 0.35, 0.25}} {
					name, m := fmt.Sprintf("%d × %d, %v, classes %v", n, p, c, shares), mixture(n, p, c, shares...)
					cells = append(cells, cell{sets(name, m), n, flat}, cell{sets(name+", unit length", m, unitLength), n, flat})
				}
			}
		}
	}
	return cells
}

// alarmCounts are the verdicts on Gaussian sets, of the checks whose premise holds.
type alarmCounts struct {
	runs         tally    // events are runs with a FAIL
	failures     []string // each FAIL
	inconclusive map[string]map[int]tally
}

func (s study) countAlarms(ctx context.Context, cells []cell, repeats map[int]int) (*alarmCounts, error) {
	counts := &alarmCounts{inconclusive: map[string]map[int]tally{}}
	for _, c := range cells {
		list := slices.DeleteFunc(checks.All(), func(k checks.Check) bool { return !c.flat && slices.Contains(needFlat, k.ID) })
		// Rounded at random, so that a small study leaves out some of the costly cells, and no kind of them.
		runs := int(s.scale*float64(repeats[c.rows]) + seed.Rand(s.seed, "runs of "+c.name).Float64())
		outs, err := s.outcomes(ctx, list, checks.Settings{}, c.source, 0, runs)
		if err != nil {
			return nil, err
		}
		for _, out := range outs {
			before := len(counts.failures)
			for _, r := range out.Results {
				if r.Verdict == checks.Skipped {
					continue
				}
				if r.Verdict == checks.Failed {
					counts.failures = append(counts.failures, fmt.Sprintf("%s on %s: %.3g [%.3g, %.3g]", r.ID, c.name, *r.Error, *r.Low, *r.High))
				}
				if counts.inconclusive[r.ID] == nil {
					counts.inconclusive[r.ID] = map[int]tally{}
				}
				counts.inconclusive[r.ID][c.rows] = counts.inconclusive[r.ID][c.rows].with(r.Verdict == checks.Inconclusive)
			}
			counts.runs = counts.runs.with(len(counts.failures) > before)
		}
	}
	return counts, nil
}

// alarms prints the false FAILs, and the share of INCONCLUSIVE by the number of rows.
func (s study) alarms(ctx context.Context, w io.Writer) error {
	// Small sets are cheap, and are where an approximate interval is likeliest to be wrong.
	repeats := map[int]int{100: 8, 300: 5, 1000: 2, 2000: 1}
	rows := slices.Sorted(maps.Keys(repeats))
	counts, err := s.countAlarms(ctx, grid(rows, []int{32, 128, 400, 1536}), repeats)
	if err != nil {
		return err
	}
	fmt.Fprintf(w, "\n%d of %d runs had a false FAIL.\n", counts.runs.events, counts.runs.trials)
	for _, failure := range counts.failures {
		fmt.Fprintln(w, "-", failure)
	}
	header := []string{"INCONCLUSIVE"}
	for _, n := range rows {
		header = append(header, fmt.Sprintf("n = %d", n))
	}
	printHeader(w, header...)
	for _, id := range slices.Sorted(maps.Keys(counts.inconclusive)) {
		row := []string{"`" + id + "`"}
		for _, n := range rows {
			row = append(row, counts.inconclusive[id][n].String())
		}
		printRow(w, row...)
	}
	return nil
}
