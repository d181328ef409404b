package input

import (
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
)

// A meter reports how many megabytes of an input's files have been read.
type meter struct {
	// name is the input's.
	name   string
	first  *shard
	total  int64
	done   atomic.Int64
	report func(task string, done, total int)
}

func newMeter(name string, shards []*shard, report func(task string, done, total int)) *meter {
	m := &meter{name: name, first: shards[0], report: report}
	for _, s := range shards {
		if info, err := os.Stat(s.path); err == nil && s.store == nil {
			m.total += info.Size()
		}
	}
	return m
}

// restart begins again at 0 if s begins another pass.
func (m *meter) restart(s *shard) {
	if s == m.first && m.done.Load() >= m.total {
		m.done.Store(0)
	}
}

func (m *meter) add(n int) {
	done := m.done.Add(int64(n))
	if m.report != nil && done>>20 != (done-int64(n))>>20 && m.total>>20 > 0 {
		m.report("reading "+m.name, int(min(done, m.total)>>20), int(m.total>>20))
	}
}

// setName names an input of n paths in a report.
func setName(first *shard, n int) string {
	name := filepath.Base(first.name)
	if n > 1 {
		return fmt.Sprintf("%s and %d more", name, n-1)
	}
	return name
}
