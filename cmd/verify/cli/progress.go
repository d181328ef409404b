package cli

import (
	"io"
	"os"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"

	"example.com/embedverify/internal/display"
)

// progress shows the task in hand as one bar. Where there is no terminal, it shows nothing.
type progress struct {
	terminal io.Writer

	mu    sync.Mutex
	bar   *progressbar.ProgressBar
	task  string
	total int
}

func newProgress(w io.Writer) *progress {
	if f, ok := w.(*os.File); ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" {
		return &progress{terminal: w}
	}
	return &progress{}
}

// update is safe for concurrent use. A total of 0 or less is one that is not known.
func (p *progress) update(task string, done, total int) {
	if p.terminal == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if total <= 0 {
		total = -1
	}
	if p.bar == nil || task != p.task || total != p.total || p.bar.IsFinished() {
		p.erase()
		p.task, p.total = task, total
		p.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(p.terminal),
			progressbar.OptionSetDescription(display.Text(task)), progressbar.OptionSetWidth(20),
			progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetSpinnerChangeInterval(0),
			progressbar.OptionSetPredictTime(false), progressbar.OptionClearOnFinish())
	}
	_ = p.bar.Set(done) // a bar that cannot be drawn is no reason to stop
}

// clear leaves the line free for other output.
func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
}

func (p *progress) erase() {
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar = nil
	}
}
