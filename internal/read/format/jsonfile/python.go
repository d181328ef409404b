package jsonfile

import (
	"bytes"

	"golang.org/x/text/transform"
)

// python makes JSON of the NaN and Infinity that Python writes, for just the rows that the health checks look for.
type python struct {
	transform.NopResetter
	inString bool
}

func (p *python) Transform(dst, src []byte, atEOF bool) (written, read int, err error) {
	for read < len(src) {
		piece, n := p.piece(src[read:], atEOF)
		if n == 0 {
			return written, read, transform.ErrShortSrc
		}
		if len(piece) > len(dst)-written {
			return written, read, transform.ErrShortDst
		}
		p.inString = p.inString != (piece[0] == '"')
		written, read = written+copy(dst[written:], piece), read+n
	}
	return written, read, nil
}

// piece returns what to write for the first n bytes of src. N is 0 if it takes more to tell.
func (p *python) piece(src []byte, atEOF bool) (piece []byte, n int) {
	stops := `"NI`
	if p.inString {
		stops = `"\`
	}
	switch n = bytes.IndexAny(src, stops); {
	case n < 0:
		n = len(src)
	case n > 0:
	case len(src) < len("Infinity") && !atEOF:
	case src[0] == '\\':
		n = min(2, len(src))
	case bytes.HasPrefix(src, []byte("NaN")):
		return []byte("null"), len("NaN")
	case bytes.HasPrefix(src, []byte("Infinity")):
		return []byte("1e999"), len("Infinity")
	default:
		n = 1
	}
	return src[:n], n
}
