package spill

import (
	"fmt"
	"os"
	"runtime"
)

// A file is temporary and private. It is made at the first write.
type file struct {
	*os.File
	size   int64
	buffer []byte
}

func (f *file) append(parts ...[]byte) (at int64, err error) {
	if f.File == nil {
		if f.File, err = os.CreateTemp("", "verify-rows-"); err != nil {
			return 0, err
		}
		// Where an open file can lose its name, even a kill leaves nothing behind.
		if os.Remove(f.Name()) != nil {
			runtime.AddCleanup(f, func(open *os.File) { _, _ = open.Close(), os.Remove(open.Name()) }, f.File)
		}
	}
	f.buffer = f.buffer[:0]
	for _, part := range parts {
		f.buffer = append(f.buffer, part...)
	}
	if _, err := f.WriteAt(f.buffer, f.size); err != nil {
		return 0, err
	}
	f.size += int64(len(f.buffer))
	return f.size - int64(len(f.buffer)), nil
}

// read fills b, and returns the place after it. To lose what was written is as grave as to lose memory.
func (f *file) read(at int64, b []byte) int64 {
	if _, err := f.ReadAt(b, at); err != nil {
		panic(fmt.Errorf("a temporary file cannot be read back: %w", err))
	}
	return at + int64(len(b))
}

func (f *file) close() {
	if f != nil && f.File != nil {
		_ = f.Close() // Nothing in it is wanted.
	}
}
