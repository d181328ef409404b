package remote

import (
	"context"
	"errors"
	"os"
	"strings"

	"example.com/embedverify/internal/outfile"
)

// Files are on a disk or, if their names have a scheme, in a bucket. A file is written whole, or not at all.
type Files interface {
	Read(ctx context.Context, name string) ([]byte, error)
	Write(ctx context.Context, name string, data []byte) error
	// Swap is Write, but returns [ErrChanged] unless the file holds old or, if that is nil, does not exist.
	// A disk cannot promise that, and its caller must hold a lock instead.
	Swap(ctx context.Context, name string, old, data []byte) error
	// List returns the names in a folder, without the folder's own. A folder that does not exist has none.
	List(ctx context.Context, folder string) ([]string, error)
	Remove(ctx context.Context, name string) error
}

// ErrChanged says that another process has written a file since it was read.
var ErrChanged = errors.New("another run has changed it in the meantime")

// IsObject reports whether a name has a scheme, such as s3://.
func IsObject(name string) bool { return strings.Index(name, "://") > 0 }

// Disk is this machine's file system.
var Disk Files = disk{}

type disk struct{}

func (disk) Read(_ context.Context, name string) ([]byte, error) { return os.ReadFile(name) }
func (disk) Remove(_ context.Context, name string) error         { return os.Remove(name) }

func (disk) Write(_ context.Context, name string, data []byte) error {
	return outfile.Replace(outfile.Bytes(name, data))
}

func (d disk) Swap(ctx context.Context, name string, _, data []byte) error {
	return d.Write(ctx, name, data)
}

func (disk) List(_ context.Context, folder string) (names []string, _ error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	for _, e := range entries {
		names = append(names, e.Name())
	}
	return names, err
}
