package history

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"

	"example.com/embedverify/internal/dataset/remote"
	"example.com/embedverify/internal/dataset/remote/remotetest"
	"example.com/embedverify/internal/dataset/sketch"
)

func numberedRows(from, to int) *sketch.Table {
	var ids []string
	for i := from; i < to; i++ {
		ids = append(ids, strconv.Itoa(i))
	}
	return rowsOf(ids)
}

func TestAPassSeesEveryRowHoweverTheHistoryWasDivided(t *testing.T) {
	defer func(rows int) { sketch.PartRows = rows }(sketch.PartRows)
	rows := numberedRows(0, 40)
	// The first of these leaves some parts empty.
	for _, c := range []struct{ written, read int }{{2, 10}, {5, 20}, {10, 10}, {20, 5}} {
		dir := t.TempDir()
		sketch.PartRows = c.written
		commit(t, dir, rows)
		sketch.PartRows = c.read
		f, err := Open(t.Context(), dir, remotetest.New(t))
		if err != nil {
			t.Fatal(err)
		}
		got, _, err := f.Accepted(t.Context())
		if f.Close(); err != nil {
			t.Fatal(err)
		}
		if seen := got.Directed(); !slices.Equal(seen, rows.Directed()) || got.Err() != nil {
			t.Fatalf("%+v: a pass saw %d of %d rows (error %v)", c, len(seen), rows.Len(), got.Err())
		}
	}
}

// A bucket is a folder on the disk, with names that have a scheme, and so no lock.
type bucket struct{ dir string }

const bucketName = "mem://bucket"

func (b bucket) local(name string) string { return b.dir + strings.TrimPrefix(name, bucketName) }

func (b bucket) Read(ctx context.Context, name string) ([]byte, error) {
	return remote.Disk.Read(ctx, b.local(name))
}

func (b bucket) Write(ctx context.Context, name string, data []byte) error {
	return remote.Disk.Write(ctx, b.local(name), data)
}

func (b bucket) Swap(ctx context.Context, name string, old, data []byte) error {
	if now, _ := b.Read(ctx, name); !bytes.Equal(now, old) {
		return remote.ErrChanged
	}
	return b.Write(ctx, name, data)
}

func (b bucket) List(ctx context.Context, folder string) ([]string, error) {
	return remote.Disk.List(ctx, b.local(folder))
}

func (b bucket) Remove(ctx context.Context, name string) error {
	return remote.Disk.Remove(ctx, b.local(name))
}

func TestTheSecondOfTwoRunsInABucketIsToldOfTheFirst(t *testing.T) {
	ctx, own := t.Context(), numberedRows(5, 20)
	for name, late := range map[string]func(*Folder) error{
		"reading": func(f *Folder) error {
			_, _, err := f.Accepted(ctx)
			return err
		},
		"entering its run": func(f *Folder) error { return f.Commit(ctx, Run{Number: f.Next()}, []byte("late"), nil) },
		"writing its rows": func(f *Folder) error { return f.Commit(ctx, Run{Number: f.Next()}, []byte("late"), written(own)) },
		"missing the earlier rows": func(f *Folder) error {
			return f.Commit(ctx, Run{Number: f.Next()}, []byte("late"), func(ctx context.Context, files remote.Files, _ string) (sketch.Traits, []sketch.File, error) {
				_, err := files.Read(ctx, f.place(f.state.Accepted.Parts[0].Name))
				return own.Traits, nil, err
			})
		},
	} {
		b, w, first := bucket{t.TempDir()}, remotetest.New(t), numberedRows(0, 12)
		w.Files = b
		commit(t, b.dir, numberedRows(0, 10))
		var runs [2]*Folder
		for k := range runs {
			var err error
			if runs[k], err = Open(ctx, bucketName, w); err != nil {
				t.Fatal(err)
			}
		}
		if err := runs[0].Commit(ctx, Run{Number: runs[0].Next()}, []byte("first"), written(first)); err != nil {
			t.Fatal(err)
		}
		if err := late(runs[1]); !errors.Is(err, remote.ErrChanged) {
			t.Errorf("%s: %v", name, err)
		}
		wantRows(t, b.dir, first, "first")
	}
}
