package vecfile

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/runes"
	"golang.org/x/text/transform"
)

// headSize is how much of a file is looked at to tell its format.
const headSize = 1 << 20

// An input is an open file or stream, with any compression taken off.
type input struct {
	*bufio.Reader
	// ext is the name's extension, in lower case, less that of the compression.
	ext string
	// whole gives random access. It is nil for a stream.
	whole   *io.SectionReader
	cleanup []func()
}

func open(ctx context.Context, path string, stdin io.Reader, m *meter) (*input, error) {
	in := &input{ext: extension(path)}
	stream := stdin
	if path != "-" {
		f, err := os.Open(path)
		if err != nil {
			return nil, bareError(err)
		}
		in.cleanup = append(in.cleanup, func() { f.Close() })
		if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
			in.whole = io.NewSectionReader(metered{ctx, f, m}, 0, info.Size())
		}
		stream = f
	}
	switch {
	case in.whole != nil:
		stream = io.NewSectionReader(in.whole, 0, in.whole.Size())
	case stream == nil:
		return nil, errors.New("there is no standard input to read")
	default:
		stream = in.interruptible(ctx, stream)
	}
	in.buffer(stream)
	if err := in.decompress(); err != nil {
		in.close()
		return nil, err
	}
	return in, nil
}

// interruptible lets ctx end a read that is waiting on a pipe or a terminal.
func (in *input) interruptible(ctx context.Context, stream io.Reader) io.Reader {
	r, w := io.Pipe()
	go func() {
		_, err := io.Copy(w, stream)
		w.CloseWithError(err)
	}()
	stop := context.AfterFunc(ctx, func() { w.CloseWithError(ctx.Err()) })
	in.cleanup = append(in.cleanup, func() { stop(); r.Close() })
	return r
}

// buffer reads from r through a buffer that holds its head. A small input gets
// a small one, which is most of the cost of a fuzzing step or of a tiny shard.
func (in *input) buffer(r io.Reader) {
	rest, start, size := &fullReader{r: r}, make([]byte, 1<<13), headSize
	n, _ := rest.Read(start) // an error comes again on the next read
	if n < len(start) {
		size = n + 1
	}
	in.Reader = bufio.NewReaderSize(io.MultiReader(bytes.NewReader(start[:n]), rest), size)
}

func (in *input) decompress() error {
	magic, _ := in.Peek(4) // an error comes again on the next read
	switch {
	case bytes.HasPrefix(magic, []byte("\x1f\x8b\x08")):
		r, err := gzip.NewReader(in.Reader)
		if err != nil {
			return fmt.Errorf("gzip: %w", err)
		}
		in.whole = nil
		in.buffer(r)
	case string(magic) == "\x28\xb5\x2f\xfd":
		r, err := zstd.NewReader(in.Reader, zstd.WithDecoderConcurrency(1))
		if err != nil {
			return fmt.Errorf("zstd: %w", err)
		}
		in.whole, in.cleanup = nil, append(in.cleanup, r.Close)
		in.buffer(r)
	}
	return nil
}

// head returns the start of what is left to read, without consuming it.
func (in *input) head() ([]byte, error) {
	b, err := in.Peek(in.Size())
	if errors.Is(err, io.EOF) {
		err = nil
	}
	return b, err
}

// decodeText makes the rest of the input UTF-8, if a byte-order mark says that it is
// something else. If its first line ends in CR alone, every CR becomes LF.
func (in *input) decodeText() {
	in.buffer(transform.NewReader(in.Reader, unicode.BOMOverride(transform.Nop)))
	head, _ := in.head() // an error comes again on the next read
	if i := bytes.IndexAny(head, "\r\n"); i >= 0 && i+1 < len(head) && head[i] == '\r' && !bytes.HasPrefix(bytes.TrimLeft(head[i:], "\r"), []byte("\n")) {
		in.buffer(transform.NewReader(in.Reader, runes.Map(func(c rune) rune {
			if c == '\r' {
				return '\n'
			}
			return c
		})))
	}
}

// random returns the input for random access. What is left of a stream is first
// copied to a temporary file.
func (in *input) random() (*io.SectionReader, error) {
	if in.whole != nil {
		return in.whole, nil
	}
	return in.spool(in.Reader)
}

func (in *input) spool(r io.Reader) (*io.SectionReader, error) {
	return in.spoolFrom(func(w io.Writer) error {
		_, err := io.Copy(w, r)
		return err
	})
}

// spoolFrom returns what fill writes, in a temporary file that goes when the input is closed.
func (in *input) spoolFrom(fill func(io.Writer) error) (*io.SectionReader, error) {
	f, err := os.CreateTemp("", "verify-")
	if err != nil {
		return nil, err
	}
	in.cleanup = append(in.cleanup, func() { f.Close(); os.Remove(f.Name()) })
	if err := fill(f); err != nil {
		return nil, err
	}
	size, err := f.Seek(0, io.SeekCurrent)
	return io.NewSectionReader(f, 0, size), err
}

func (in *input) close() {
	for _, undo := range slices.Backward(in.cleanup) {
		undo()
	}
}

func extension(path string) string {
	name := strings.ToLower(path)
	for _, compression := range []string{".gz", ".zst", ".zstd"} {
		name = strings.TrimSuffix(name, compression)
	}
	return filepath.Ext(name)
}

// bareError drops the path from an error of the file system, since ours begin with it.
func bareError(err error) error {
	if e, ok := errors.AsType[*fs.PathError](err); ok {
		return e.Err
	}
	return err
}

var errCutStream = errors.New("truncated: the compressed data ends early")

// A fullReader fills each buffer if it can, so that a parser that starts a long
// record again after every read does so seldom. Its first error stays.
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
		f.err = errCutStream
	}
	if n > 0 {
		return n, nil
	}
	return 0, f.err
}
