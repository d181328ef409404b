package stream

import (
	"bytes"
	"compress/bzip2"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
	"github.com/pierrec/lz4/v4"
	"github.com/ulikunitz/xz"
	"github.com/ulikunitz/xz/lzma"
)

// decompress takes off any compression that joblib writes, and zstd.
func (f *File) decompress() (err error) {
	var r io.Reader
	var name string
	switch head := f.Head(); {
	case f.Begins("\x1f\x8b\x08"):
		name = "gzip"
		r, err = gzip.NewReader(f.Reader)
	case f.Begins("\x28\xb5\x2f\xfd"):
		var d *zstd.Decoder
		if d, err = zstd.NewReader(f.Reader, zstd.WithDecoderConcurrency(1)); err == nil {
			f.cleanup = append(f.cleanup, d.IOReadCloser().Close)
		}
		name, r = "zstd", d
	case f.Begins("BZh") && bytes.HasPrefix(head[min(4, len(head)):], []byte("1AY&SY")):
		r = bzip2.NewReader(f.Reader)
	case f.Begins("\xfd7zXZ\x00"):
		name = "xz"
		r, err = xz.NewReader(f.Reader)
	case f.Begins("\x04\x22\x4d\x18"):
		r = lz4.NewReader(f.Reader)
	case isLZMA(head):
		name = "lzma"
		r, err = lzma.NewReader(f.Reader)
	case isDeflatedPickle(head):
		name = "zlib"
		r, err = zlib.NewReader(f.Reader)
	default:
		return nil
	}
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	f.Whole = nil
	f.buffer(r)
	return nil
}

// isLZMA knows the header that Python writes: the usual settings, a dictionary of at most 64 MiB, and no size.
func isLZMA(head []byte) bool {
	return len(head) >= 13 && string(head[:3]) == "\x5d\x00\x00" && head[4] <= 4 && bytes.Count(head[5:13], []byte{0xff}) == 8
}

// isDeflatedPickle looks inside, since text and bare values may begin as zlib's two bytes do.
func isDeflatedPickle(head []byte) bool {
	if len(head) == 0 || head[0] != 'x' {
		return false
	}
	var start [2]byte
	r, err := zlib.NewReader(bytes.NewReader(head))
	if err == nil {
		_, err = io.ReadFull(r, start[:])
	}
	return err == nil && start[0] == 0x80 && start[1] >= 2 && start[1] <= 5
}
