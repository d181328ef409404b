package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"example.com/embedverify/checks"
	"example.com/embedverify/gate"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/stats/seed"
)

// lives prints the false alarms on 1,000 sound nights: 50 living corpora, each with a history of 20.
// The checks of the theory take most of a night's time, and run only on the last corpus.
func (s study) lives(ctx context.Context, w io.Writer) error {
	sound := slices.DeleteFunc(generators.Events(), func(e generators.Event) bool { return len(e.Causes) > 0 })
	var alarms tally
	for k := range s.runs(50) {
		rng, events := seed.Rand(s.seed, "events", k), []generators.Event{sound[0]}
		for len(events) < 20 {
			events = append(events, sound[max(0, rng.IntN(2*len(sound))-len(sound))]) // over half are ordinary
		}
		skip := beyondRows
		if k == s.runs(50)-1 {
			skip = nil
		}
		if err := s.life(ctx, w, k, events, skip, &alarms); err != nil {
			return err
		}
	}
	fmt.Fprintf(w, "\n%d false alarms in %d sound nights\n", alarms.events, alarms.trials)
	return nil
}

// brokenLives prints the mistakes of the row gate on living corpora, each of which meets every fault once.
func (s study) brokenLives(ctx context.Context, w io.Writer) error {
	var mistakes tally
	for k := range s.runs(10) {
		faults := slices.DeleteFunc(generators.Events(), func(e generators.Event) bool { return len(e.Causes) == 0 })
		if err := s.life(ctx, w, k, faults, beyondRows, &mistakes); err != nil {
			return err
		}
	}
	fmt.Fprintf(w, "\n%d mistakes in %d broken and repaired nights\n", mistakes.events, mistakes.trials)
	return nil
}

// life runs the nights of corpus number k against one history, and prints and counts the mistakes.
func (s study) life(ctx context.Context, w io.Writer, k int, events []generators.Event, skip []string, mistakes *tally) (err error) {
	dir, err := os.MkdirTemp("", "calibrate")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	rng := seed.Rand(s.seed, "life", k)
	corpus, err := generators.NewLivingCorpus(rng, 800+rng.IntN(401), 96+32*(k%2))
	if err != nil {
		return err
	}
	for _, e := range events {
		nights, err := corpus.Live(e)
		if err != nil {
			return err
		}
		for _, night := range nights {
			o := gate.Options{Settings: checks.Settings{NewModel: night.NewModel}, Skip: skip, History: filepath.Join(dir, "history")}
			m, err := wake(ctx, dir, checks.Input{Set: night.After}, o)
			if err != nil {
				return fmt.Errorf("corpus %d, %s: %w", k, night.What, err)
			}
			mistake := m.mistake(night)
			if *mistakes = mistakes.with(mistake != ""); mistake != "" {
				fmt.Fprintf(w, "- night %d, of corpus %d, %s: %s\n", mistakes.trials, k, night.What, mistake)
			}
		}
	}
	return nil
}
