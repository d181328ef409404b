package cli

import (
	"strings"
	"sync"
	"testing"
)

func TestProgress(t *testing.T) {
	var screen strings.Builder
	newProgress(&screen).update("twins", 1, 2)
	if screen.Len() > 0 {
		t.Errorf("with no terminal, it wrote %q", screen.String())
	}

	p := &progress{terminal: &screen}
	var wg sync.WaitGroup
	wg.Go(func() { p.update("reading \x1b[2J.npy", 5, 0) })
	wg.Go(func() { p.update("twins", 1, 2) })
	wg.Wait()
	p.clear()
	got := screen.String()
	if !strings.Contains(got, "50%") || !strings.Contains(got, "reading") || strings.ContainsAny(got, "\x1b\n") || !strings.HasSuffix(got, " \r") {
		t.Errorf("want both tasks as plain text on one line, which is then erased; got %q", got)
	}
}
