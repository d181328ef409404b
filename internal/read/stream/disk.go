package stream

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

func (f *File) open(stream io.Reader) error {
	if f.Path != "-" {
		file, err := os.Open(f.Path)
		if e, ok := errors.AsType[*fs.PathError](err); ok { // without the path, which the caller adds
			return e.Err
		}
		f.cleanup = append(f.cleanup, file.Close)
		if info, err := file.Stat(); err == nil && info.Mode().IsRegular() {
			disk := diskFile{f, file, info}
			f.Whole, f.cleanup = io.NewSectionReader(disk, 0, info.Size()), append(f.cleanup, disk.unchanged)
			f.buffer(io.NewSectionReader(disk, 0, info.Size()))
			return nil
		}
		stream = file
	}
	if stream == nil {
		return errors.New("there is no standard input to read")
	}
	// The pipe lets the context end a read that is waiting.
	r, w := io.Pipe()
	go func() {
		_, err := io.Copy(w, stream)
		w.CloseWithError(err)
	}()
	stop := context.AfterFunc(f.ctx, func() { w.CloseWithError(f.ctx.Err()) })
	f.cleanup = append(f.cleanup, func() error { stop(); return r.Close() })
	f.buffer(r)
	return nil
}

// A diskFile counts what is read, and fails once the context has ended.
type diskFile struct {
	owner  *File
	file   *os.File
	opened fs.FileInfo
}

func (d diskFile) ReadAt(b []byte, offset int64) (int, error) {
	if err := d.owner.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := d.file.ReadAt(b, offset)
	d.owner.count(n)
	return n, err
}

// unchanged notices a writer, after which an early end of file proves nothing.
func (d diskFile) unchanged() error {
	now, err := d.file.Stat()
	if err == nil && (now.Size() != d.opened.Size() || !now.ModTime().Equal(d.opened.ModTime())) {
		err = fmt.Errorf("the file changed while it was read: it had %d bytes, and has %d; wait until it is written", d.opened.Size(), now.Size())
	}
	return err
}

// Random returns the file for random access. What is left of a stream is first
// copied to a temporary file.
func (f *File) Random() (*io.SectionReader, error) {
	if f.Whole != nil {
		return f.Whole, nil
	}
	return f.Spool(f.WriteTo)
}

// Spool returns what fill writes, in a temporary file that goes when f is closed.
func (f *File) Spool(fill func(io.Writer) (int64, error)) (*io.SectionReader, error) {
	spare, err := os.CreateTemp("", "verify-")
	if err != nil {
		return nil, err
	}
	f.cleanup = append(f.cleanup, func() error { return errors.Join(spare.Close(), os.Remove(spare.Name())) })
	size, err := fill(spare)
	return io.NewSectionReader(spare, 0, size), err
}
