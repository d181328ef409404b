package columnar

import (
	"bytes"
	"fmt"
	"io"
	"slices"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

// greatestRatio is the most that each codec of whole blocks can expand its input by.
var greatestRatio = map[format.CompressionCodec]int{format.Snappy: 22, format.Lz4Raw: 255, format.Zstd: 1 << 15}

// expand decompresses data into the size that its page states, and never more. The
// library's own codecs are not told the size: on damaged LZ4 one doubles its buffer for ever.
func (s *scratch) expand(codec format.CompressionCodec, data []byte, size int) (out []byte, err error) {
	if len(data) == 0 || codec == format.Uncompressed { // a writer need not compress no values
		return data, nil
	}
	ratio, inBlocks := greatestRatio[codec]
	if size < 0 || inBlocks && size > ratio*len(data) {
		return nil, errPage
	}
	if inBlocks {
		s.expanded = slices.Grow(s.expanded[:0], size)[:size]
	}
	switch out = s.expanded; codec {
	case format.Snappy:
		if n, _ := snappy.DecodedLen(data); n > size { // if it fails, so does Decode
			return nil, errPage
		}
		out, err = snappy.Decode(out, data)
	case format.Lz4Raw:
		size, err = lz4.UncompressBlock(data, out)
		out = out[:size]
	case format.Zstd:
		if s.zstd == nil {
			s.zstd, _ = zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecodeAllCapLimit(true)) // these options are valid
		}
		out, err = s.zstd.DecodeAll(data, out[:0])
	case format.Gzip:
		if err = s.gzip.Reset(bytes.NewReader(data)); err == nil {
			out, err = s.readAll(&s.gzip, size)
		}
	case format.Brotli:
		out, err = s.readAll(brotli.NewReader(bytes.NewReader(data)), size)
	default:
		return nil, fmt.Errorf("the compression %v is not read; save the file again with snappy or zstd", codec)
	}
	if err != nil || len(out) > size {
		return nil, fmt.Errorf("%w: it does not decompress", errPage)
	}
	return out, nil
}

// readAll reads one byte past the size, which is when a checksum is compared.
func (s *scratch) readAll(r io.Reader, size int) ([]byte, error) {
	b := bytes.NewBuffer(s.expanded[:0])
	_, err := b.ReadFrom(io.LimitReader(r, int64(size)+1))
	s.expanded = b.Bytes()
	return s.expanded, err
}

// scratch is shared by the columns of a file.
type scratch struct {
	stored   bytes.Buffer
	expanded []byte
	indices  []int32
	gzip     gzip.Reader
	zstd     *zstd.Decoder
}
