package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/gcs"   // gs://
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/local" // plain paths
	_ "github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/s3"    // s3://

	"example.com/embedverify/internal/dataset/remote"
)

// address returns a name as Beam's file systems want it. They parse an object's name
// as a URL, in which % begins an escape and ? a query, though they list keys as they are.
func address(name string) string {
	if !remote.IsObject(name) {
		return name
	}
	scheme, rest, _ := strings.Cut(name, "://")
	bucket, key, _ := strings.Cut(rest, "/")
	return scheme + "://" + bucket + (&url.URL{Path: "/" + key}).EscapedPath()
}

// A storageError is the failure of a file system. Unlike bad input, it may pass.
type storageError struct{ error }

const attempts, firstPause = 4, 250 * time.Millisecond

// retried calls do again after a [storageError], with a pause that doubles. It
// cannot be left to the runner: Prism, for one, ends a job at its first failure.
func retried(ctx context.Context, do func() error) error {
	for attempt, pause := 1, firstPause; ; attempt, pause = attempt+1, 2*pause {
		err := do()
		if !errors.As(err, new(storageError)) {
			return err
		}
		if attempt == attempts {
			return fmt.Errorf("%w (tried %d times)", err, attempts)
		}
		select {
		case <-ctx.Done():
			return err
		case <-time.After(pause):
		}
	}
}

// connect returns the file system of a name. Those of gs:// and s3:// panic if they cannot be set up.
func connect(ctx context.Context, name string) (fs filesystem.Interface, err error) {
	scheme, _, _ := strings.Cut(name, "://") // the rest may hold a password
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%s:// cannot be used: %v", scheme, cause)
		}
	}()
	if fs, err = filesystem.New(ctx, name); err != nil {
		return nil, fmt.Errorf("%s:// is no file system; give a path, or an address that begins with gs:// or s3://", scheme)
	}
	return fs, nil
}

// on calls do with the file system of a name.
func on(ctx context.Context, name string, do func(filesystem.Interface) error) error {
	fs, err := connect(ctx, name)
	if err != nil {
		return err
	}
	defer fs.Close()
	if err := do(fs); err != nil {
		return storageError{fmt.Errorf("%s: %w", name, err)}
	}
	return nil
}

func read(ctx context.Context, name string, use func(io.Reader) error) error {
	return on(ctx, name, func(fs filesystem.Interface) error {
		r, err := fs.OpenRead(ctx, address(name))
		if err != nil {
			return err
		}
		defer r.Close()
		return use(r)
	})
}

// retriedOn is [on], but tries again.
func retriedOn(ctx context.Context, name string, do func(filesystem.Interface) error) error {
	return retried(ctx, func() error { return on(ctx, name, do) })
}

// A bucket is slow to begin each request, so atOnce are made at a time.
const atOnce = 8

func inTurns(n int, request func(k int)) {
	for some := range slices.Chunk(upTo(n), atOnce) {
		var all sync.WaitGroup
		for _, k := range some {
			all.Go(func() { request(k) })
		}
		all.Wait()
	}
}
