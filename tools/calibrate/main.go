// Calibrate measures the error rates of the checks, and prints them as Markdown.
//
//	go run ./tools/calibrate [-seed N] [-scale X] [-only CHECKS] [-source NAME] [alarms] [coverage] [power] [nights] [faults] [lives] [broken-lives]
package main

import (
	"context"
	"flag"
	"fmt"
	"io"
	"maps"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"

	"example.com/embedverify/checks"
	"example.com/embedverify/internal/parallel"
	"example.com/embedverify/internal/stats/seed"
)

func main() {
	var s study
	flag.Uint64Var(&s.seed, "seed", 1, "the seed of every set and twin")
	flag.Float64Var(&s.scale, "scale", 1, "multiplies the number of runs")
	flag.Func("only", "the checks whose coverage or power is measured, as patterns between commas", func(list string) error {
		s.only = strings.Split(list, ",")
		return nil
	})
	flag.StringVar(&s.source, "source", "", "measure coverage only on the sources whose name holds this")
	flag.Parse()
	parts := map[string]func(context.Context, io.Writer) error{
		"alarms": s.alarms, "coverage": s.coverage, "power": s.power, "nights": s.nights, "faults": s.faults,
		"lives": s.lives, "broken-lives": s.brokenLives,
	}
	names := flag.Args()
	if len(names) == 0 {
		names = slices.Sorted(maps.Keys(parts))
	}
	for _, name := range names {
		err := fmt.Errorf("%q is none of %v", name, slices.Sorted(maps.Keys(parts)))
		if part, ok := parts[name]; ok {
			err = part(context.Background(), os.Stdout)
		}
		if err != nil {
			fmt.Fprintln(os.Stderr, "calibrate:", err)
			os.Exit(2)
		}
	}
}

// A study fixes the randomness and the size of a calibration.
type study struct {
	seed  uint64
	scale float64
	// only narrows the studies of coverage and power to some checks, and source that of coverage to some sources.
	only   []string
	source string
}

func (s study) runs(full int) int { return int(math.Ceil(s.scale * float64(full))) }

// A source draws independent inputs from one law.
type source struct {
	name string
	draw func(*rand.Rand) (checks.Input, error)
}

// outcomes runs the checks on draws first to first+count−1 of a source.
func (s study) outcomes(ctx context.Context, list []checks.Check, settings checks.Settings, from source, first, count int) ([]*checks.Outcome, error) {
	outs := make([]*checks.Outcome, count)
	return outs, parallel.For(ctx, count, func(_, i int) error {
		in, err := from.draw(seed.Rand(s.seed, from.name, first+i))
		if err != nil {
			return err
		}
		own := settings
		own.Seed = seed.Derive(s.seed, "twins of "+from.name, first+i)
		if outs[i], err = checks.Run(ctx, list, own, in); err != nil {
			return fmt.Errorf("%s: %w", from.name, err)
		}
		return nil
	})
}

// A tally counts events among trials.
type tally struct{ events, trials int }

func (t tally) with(event bool) tally {
	if event {
		t.events++
	}
	t.trials++
	return t
}

func (t tally) share() float64 { return float64(t.events) / float64(t.trials) }

func (t tally) String() string {
	if t.trials == 0 {
		return "–"
	}
	return fmt.Sprintf("%.1f%%", 100*t.share())
}

func printHeader(w io.Writer, cells ...string) {
	fmt.Fprintln(w)
	printRow(w, cells...)
	fmt.Fprintln(w, strings.Repeat("|---", len(cells))+"|")
}

func printRow(w io.Writer, cells ...string) { fmt.Fprintf(w, "| %s |\n", strings.Join(cells, " | ")) }
