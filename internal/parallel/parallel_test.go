package parallel

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"
)

func TestForVisitsEachIndexOnce(t *testing.T) {
	visits := make([]int, 1000)
	err := For(t.Context(), len(visits), func(_, i int) error {
		visits[i]++
		return nil
	})
	if err != nil || slices.Min(visits) != 1 || slices.Max(visits) != 1 {
		t.Errorf("error %v, from %d to %d visits", err, slices.Min(visits), slices.Max(visits))
	}
}

func TestForReportsAPanic(t *testing.T) {
	if err := For(t.Context(), 5, func(_, _ int) error { panic("boom") }); err == nil || !strings.Contains(err.Error(), "boom") {
		t.Errorf("got %v", err)
	}
}

func TestForStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := For(ctx, 5, func(_, _ int) error { return errors.New("ran") }); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
