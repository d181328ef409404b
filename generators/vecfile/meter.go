package vecfile

import (
	"context"
	"io"
	"os"
	"sync/atomic"
)

// A meter reports how much of some files has been read.
type meter struct {
	task   string
	total  int64
	done   atomic.Int64
	report func(task string, done, total int)
}

func newMeter(o Options, paths ...string) *meter {
	m := &meter{task: "reading " + setName(paths), report: o.Progress}
	for _, path := range paths {
		if info, err := os.Stat(path); err == nil {
			m.total += info.Size()
		}
	}
	return m
}

func (m *meter) add(n int64) {
	done := m.done.Add(n)
	if m.report != nil && done>>20 != (done-n)>>20 && m.total>>20 > 0 {
		m.report(m.task, int(min(done, m.total)>>20), int(m.total>>20))
	}
}

// metered is a file whose reads are counted, and fail once ctx has ended.
type metered struct {
	ctx  context.Context
	file io.ReaderAt
	*meter
}

func (m metered) ReadAt(b []byte, offset int64) (int, error) {
	if err := m.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := m.file.ReadAt(b, offset)
	m.add(int64(n))
	return n, err
}
