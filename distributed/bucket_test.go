//go:build linux

package main

import (
	"context"
	"crypto/rand"
	"errors"
	"io"
	"net/url"
	"strings"
	"sync"
	"testing"
	"testing/iotest"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"
	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem/memfs"
)

// A bucket is an object store of a test's own: Beam's file system in memory, with faults.
type bucket struct {
	filesystem.Interface
	root string

	mu sync.Mutex
	// before is called as an object is opened. If it returns an error, the object breaks off after a few bytes.
	before func(name string, writing bool) error
}

var errReset = errors.New("connection reset")

func newBucket(t *testing.T, f files) *bucket {
	scheme := "mock" + strings.ToLower(rand.Text())
	b := &bucket{Interface: memfs.New(t.Context()), root: scheme + "://bucket/", before: func(string, bool) error { return nil }}
	filesystem.Register(scheme, func(context.Context) filesystem.Interface { return b })
	for name, data := range f {
		memfs.Write(b.root+name, data)
	}
	return b
}

// failing breaks off the first few reads or writes of the objects whose names hold some text. It counts them all.
func (b *bucket) failing(text string, writes bool, times int) (opened *int) {
	opened = new(int)
	b.before = func(name string, writing bool) error {
		if writing == writes && strings.Contains(name, text) {
			if *opened++; *opened <= times {
				return errReset
			}
		}
		return nil
	}
	return opened
}

func (b *bucket) fault(name string, writing bool) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.before(name, writing)
}

// key reads an address as Beam's file systems for s3:// and gs:// do.
func key(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return ""
	}
	return u.Scheme + "://" + u.Host + u.Path
}

func (b *bucket) List(ctx context.Context, pattern string) ([]string, error) {
	names, err := b.Interface.List(ctx, key(pattern))
	for i, name := range names {
		names[i] = strings.TrimPrefix(name, "memfs://")
	}
	return names, err
}

func (b *bucket) Remove(ctx context.Context, name string) error {
	return b.Interface.(filesystem.Remover).Remove(ctx, "memfs://"+key(name))
}

func (b *bucket) OpenRead(ctx context.Context, name string) (io.ReadCloser, error) {
	fault := b.fault(name, false)
	r, err := b.Interface.OpenRead(ctx, key(name))
	if err != nil || fault == nil {
		return r, err
	}
	return io.NopCloser(io.MultiReader(io.LimitReader(r, 500), iotest.ErrReader(fault))), nil
}

func (b *bucket) OpenWrite(ctx context.Context, name string) (io.WriteCloser, error) {
	fault := b.fault(name, true)
	w, err := b.Interface.OpenWrite(ctx, key(name))
	if err != nil || fault == nil {
		return w, err
	}
	return cutWriter{w, fault}, nil
}

type cutWriter struct {
	io.WriteCloser
	err error
}

func (w cutWriter) Write(p []byte) (int, error) {
	n, _ := w.WriteCloser.Write(p[:len(p)/2])
	return n, w.err
}
