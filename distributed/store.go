package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/apache/beam/sdks/v2/go/pkg/beam/io/filesystem"

	"example.com/embedverify/internal/dataset/remote"
)

// A store has [remote.Files] on a disk, or in any of Beam's file systems. Each call to a bucket tries again by itself.
type store struct{}

func (store) Read(ctx context.Context, name string) (data []byte, err error) {
	if !remote.IsObject(name) {
		return remote.Disk.Read(ctx, name)
	}
	err = retried(ctx, func() error {
		return read(ctx, name, func(r io.Reader) (err error) {
			data, err = io.ReadAll(r)
			return err
		})
	})
	return data, err
}

func (store) Write(ctx context.Context, name string, data []byte) error {
	if !remote.IsObject(name) {
		return remote.Disk.Write(ctx, name, data)
	}
	return retriedOn(ctx, name, func(fs filesystem.Interface) error {
		w, err := fs.OpenWrite(ctx, address(name))
		if err != nil {
			return err
		}
		_, err = w.Write(data)
		return cmp.Or(err, w.Close())
	})
}

func (store) List(ctx context.Context, folder string) (names []string, err error) {
	if !remote.IsObject(folder) {
		return remote.Disk.List(ctx, folder)
	}
	var all []string
	err = retriedOn(ctx, folder, func(fs filesystem.Interface) (err error) {
		all, err = fs.List(ctx, address(widened(folder+"/*")))
		return err
	})
	for _, name := range all {
		if own, inside := strings.CutPrefix(name, folder+"/"); inside && own != "" {
			names = append(names, own)
		}
	}
	return names, err
}

func (store) Remove(ctx context.Context, name string) error {
	if !remote.IsObject(name) {
		return remote.Disk.Remove(ctx, name)
	}
	return on(ctx, name, func(fs filesystem.Interface) error {
		if remover, ok := fs.(filesystem.Remover); ok {
			return remover.Remove(ctx, address(name))
		}
		return nil
	})
}

// startingWith returns, in order, the files whose names have a prefix that ends in their folder.
func (f store) startingWith(ctx context.Context, prefix string) (found []string, err error) {
	folder, start := path.Split(prefix)
	names, err := f.List(ctx, strings.TrimSuffix(folder, "/"))
	for _, name := range slices.Sorted(slices.Values(names)) {
		if strings.HasPrefix(name, start) {
			found = append(found, folder+name)
		}
	}
	return found, err
}

// removeAll removes the files whose names have a prefix, as far as it can.
func (f store) removeAll(ctx context.Context, prefix string) {
	names, _ := f.startingWith(ctx, prefix)
	inTurns(len(names), func(k int) { _ = f.Remove(ctx, names[k]) })
}

// load decodes what save wrote.
func load[T any](ctx context.Context, name string) (*T, error) {
	data, err := store{}.Read(ctx, name)
	if err != nil {
		return nil, err
	}
	return decode[T](data)
}

// save writes a value, and makes the folder for it.
func save[T any](ctx context.Context, name string, value T) error {
	data, err := encode(value)
	if err == nil && !remote.IsObject(name) {
		err = os.MkdirAll(filepath.Dir(name), 0o777)
	}
	if err != nil {
		return err
	}
	return store{}.Write(ctx, name, data)
}

func encode[T any](value T) ([]byte, error) { return remote.Encode(value) }

func decode[T any](data []byte) (*T, error) {
	value, err := remote.Decode[T](data)
	return &value, err
}
