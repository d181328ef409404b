package outfile

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
)

const stagedPrefix = ".verify-"

// IsStaged reports whether a name is that of a file which was not yet whole. Only a process that was killed leaves one.
func IsStaged(name string) bool { return strings.HasPrefix(name, stagedPrefix) }

// staging holds the files that this process is writing.
var staging = stagedFiles{names: map[string]bool{}}

type stagedFiles struct {
	sync.Mutex
	names     map[string]bool
	abandoned bool
}

// add returns a new name beside a path.
func (s *stagedFiles) add(path string) (string, error) {
	s.Lock()
	defer s.Unlock()
	if s.abandoned {
		return "", errors.New("the process is ending")
	}
	name := filepath.Join(filepath.Dir(path), stagedPrefix+rand.Text())
	s.names[name] = true
	return name, nil
}

func (s *stagedFiles) remove(name string) {
	s.Lock()
	defer s.Unlock()
	_ = os.Remove(name) // It is gone if it was renamed.
	delete(s.names, name)
}

// Abandon removes the files that are not yet in their places, and lets no other be begun. Call it before a process ends early.
func Abandon() {
	staging.Lock()
	defer staging.Unlock()
	staging.abandoned = true
	for name := range staging.names {
		_ = os.Remove(name) // Nothing more can be done.
	}
}
