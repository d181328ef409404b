// Package stream opens a file or a pipe as bytes, with any compression taken off.
package stream

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
)

// HeadSize is how much of a file is looked at to tell its format.
const HeadSize = 1 << 20

// A File is an open file or stream.
type File struct {
	*bufio.Reader
	// Path is "-" for standard input, and Ext is its [Extension].
	Path, Ext string
	// Whole gives random access. It is nil for a stream.
	Whole *io.SectionReader

	ctx     context.Context
	count   func(int)
	cleanup []func() error
}

// Open opens path, or stdin if that is "-". Count is told of the bytes that are read from the disk.
func Open(ctx context.Context, path string, stdin io.Reader, count func(int)) (*File, error) {
	f := &File{Path: path, Ext: Extension(path), ctx: ctx, count: count}
	err := f.open(stdin)
	if err == nil {
		err = f.decompress()
	}
	if err != nil {
		f.Close()
		return nil, err
	}
	return f, nil
}

// Beside opens another file in the folder of f, which is closed with it.
func (f *File) Beside(name string) (*File, error) {
	if !filepath.IsLocal(name) {
		return nil, errors.New("it lies outside the folder")
	}
	other, err := Open(f.ctx, filepath.Join(filepath.Dir(f.Path), name), nil, f.count)
	if err == nil {
		f.cleanup = append(f.cleanup, other.Close)
	}
	return other, err
}

// Close returns an error if the file has changed since it was opened.
func (f *File) Close() (err error) {
	for _, undo := range slices.Backward(f.cleanup) {
		err = errors.Join(err, undo())
	}
	return err
}

// buffer reads from r through a buffer that holds its head. A small input gets
// a small one, which is most of the cost of a fuzzing step or of a tiny shard.
func (f *File) buffer(r io.Reader) {
	rest, start, size := &fullReader{r: r}, make([]byte, 1<<13), HeadSize
	n, _ := rest.Read(start) // an error comes again on the next read
	if n < len(start) {
		size = n + 1
	}
	f.Reader = bufio.NewReaderSize(io.MultiReader(bytes.NewReader(start[:n]), rest), size)
}

// Head returns the start of what is left to read, without consuming it. An error
// makes it shorter, and comes again on the read that reaches it.
func (f *File) Head() []byte {
	b, _ := f.Peek(f.Size())
	return b
}

// Begins reports whether what is left to read begins with one of the magic numbers.
func (f *File) Begins(magic ...string) bool {
	return slices.ContainsFunc(magic, func(m string) bool { return bytes.HasPrefix(f.Head(), []byte(m)) })
}

// Extension returns a name's extension, in lower case, less that of the compression.
func Extension(path string) string {
	name := strings.ToLower(path)
	for _, compression := range []string{".gz", ".zst", ".zstd", ".bz2", ".xz", ".lzma", ".lz4", ".z"} {
		name = strings.TrimSuffix(name, compression)
	}
	return filepath.Ext(name)
}

// CutShort explains an early end of file. Any other error stands.
func CutShort(err error, format string, args ...any) error {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("truncated: "+format, args...)
	}
	return err
}

// A fullReader fills each buffer if it can. Its first error stays.
type fullReader struct {
	r   io.Reader
	err error
}

func (f *fullReader) Read(b []byte) (n int, err error) {
	for n < len(b) && f.err == nil {
		var more int
		more, f.err = f.r.Read(b[n:])
		n += more
	}
	if errors.Is(f.err, io.ErrUnexpectedEOF) {
		f.err = errors.New("truncated: the compressed data ends early")
	}
	if n > 0 {
		return n, nil
	}
	return 0, f.err
}
