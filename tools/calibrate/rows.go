package main

import (
	"context"
	"fmt"
	"io"
	"math/rand/v2"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/stats/seed"
)

// The study of rows uses the smallest sets for which the generators state their limits.
const nightRows, nightDims = 500, 64

// night draws night number k of a series, and judges it. The corpora take turns, and so do a reference and a baseline.
func (s study) night(ctx context.Context, series string, k int, skip []string, draw func(*rand.Rand, *generators.Set) (*generators.Night, error)) (*generators.Night, morning, error) {
	corpora, rng := soundCorpora(nightRows, nightDims), seed.Rand(s.seed, series, k)
	from := corpora[k%len(corpora)]
	in, err := from.draw(rng)
	if err != nil {
		return nil, morning{}, err
	}
	night, err := draw(rng, in.Set)
	if err != nil {
		return nil, morning{}, err
	}
	night.What = from.name + ": " + night.What
	m, err := judge(ctx, night, k/len(corpora)%2 == 0, skip)
	return night, m, err
}

// nights prints the false alarms of all the checks on ordinary nights.
func (s study) nights(ctx context.Context, w io.Writer) error {
	var alarms tally
	for k := range s.runs(1000) {
		night, m, err := s.night(ctx, "ordinary", k, nil, generators.OrdinaryNight)
		if err != nil {
			return err
		}
		mistake := m.mistake(night)
		if alarms = alarms.with(mistake != ""); mistake != "" {
			fmt.Fprintf(w, "- night %d, %s: %s\n", k, night.What, mistake)
		}
	}
	fmt.Fprintf(w, "\n%d false alarms in %d ordinary nights\n", alarms.events, alarms.trials)
	return nil
}

// faults prints the smallest size of each fault that the row gate stops, and
// names, 95 times in 100. Sizes are halved from the stated limit until one is not.
func (s study) faults(ctx context.Context, w io.Writer) error {
	printHeader(w, "fault", "size", "stated limit", "named and listed", "stopped")
	for _, c := range generators.Faults() {
		named, stopped, naming := "–", "–", true
		for size := c.Least; size > c.Least/20; size /= 2 {
			stops, names, err := s.catches(ctx, c, size, s.runs(100))
			if err != nil {
				return err
			}
			if !stops {
				break
			}
			if stopped, naming = fmt.Sprintf("%.2g", size), naming && names; naming {
				named = stopped
			}
		}
		printRow(w, c.Name, c.Size, fmt.Sprint(c.Least), named, stopped)
	}
	return nil
}

// catches reports whether 95% of the nights with a fault are stopped, and whether as many are judged without a mistake.
// A night on which the fault found nothing to damage does not count, and if most are such, nothing is caught.
func (s study) catches(ctx context.Context, c generators.Change, size float64, runs int) (stops, names bool, err error) {
	var faulty, passed, mistaken int
	for k := 0; faulty < runs && k <= 2*runs && passed <= runs/20; k++ {
		night, m, err := s.night(ctx, fmt.Sprint(c.Name, size), k, beyondRows, func(rng *rand.Rand, set *generators.Set) (*generators.Night, error) {
			return c.Apply(rng, set, size)
		})
		if err != nil {
			return false, false, err
		}
		if len(night.Causes) == 0 {
			continue
		}
		if faulty++; m.mistake(night) != "" {
			mistaken++
		}
		if len(m.failed) == 0 {
			passed++
		}
	}
	stops = faulty == runs && passed <= runs/20
	return stops, stops && mistaken <= runs/20, nil
}
