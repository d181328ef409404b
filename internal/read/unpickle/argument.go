package unpickle

import (
	"io"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

const (
	// maxInline is the longest byte string that is copied. NumPy's scalars are shorter.
	maxInline = 32
	// maxInteger bounds the bytes of an integer, since changing its base takes quadratic time.
	maxInteger = 1 << 10
)

func (d *Decoder) seek(at int64) {
	d.at = at
	d.in.Reset(io.NewSectionReader(d.file, at, d.file.Size()-at))
}

// has reports whether n more bytes can be read.
func (d *Decoder) has(n uint64) bool {
	if n > uint64(d.file.Size()-d.at) {
		d.fail(ErrTruncated)
	}
	return d.err == nil
}

// number reads an unsigned little-endian number.
func (d *Decoder) number(size int) (n uint64) {
	for i := range size {
		b, err := d.in.ReadByte()
		if err != nil {
			d.fail(err)
			return 0
		}
		n |= uint64(b) << (8 * i)
	}
	d.at += int64(size)
	return n
}

func (d *Decoder) read(n uint64) []byte {
	if !d.has(n) {
		return nil
	}
	data := make([]byte, n)
	_, err := io.ReadFull(d.in, data)
	d.at += int64(n)
	d.fail(err)
	return data
}

// bytes passes over n bytes, and returns where they are.
func (d *Decoder) bytes(n uint64) Bytes {
	if n <= maxInline || !d.has(n) {
		return BytesOf(string(d.read(n)))
	}
	b := Bytes{io.NewSectionReader(d.file, d.at, int64(n))}
	if n > uint64(d.in.Buffered()) {
		d.seek(d.at + int64(n))
	} else {
		skipped, _ := d.in.Discard(int(n)) // they are buffered
		d.at += int64(skipped)
	}
	return b
}

// long reads an integer of n bytes, little-endian, in two's complement.
func (d *Decoder) long(n uint64) Value {
	if n > maxInteger {
		d.damaged("an integer has over %d bytes", maxInteger)
	}
	data := d.read(n)
	slices.Reverse(data)
	x := new(big.Int).SetBytes(data)
	if len(data) > 0 && data[0] >= 0x80 {
		x.Sub(x, new(big.Int).Lsh(big.NewInt(1), uint(8*n)))
	}
	return integer(x)
}

func integer(x *big.Int) Value {
	if x.IsInt64() {
		return Int(x.Int64())
	}
	return BigInt(x.String())
}

func (d *Decoder) line() string {
	s, err := d.in.ReadString('\n')
	d.at += int64(len(s))
	d.fail(err)
	return strings.TrimSuffix(s, "\n")
}

func (d *Decoder) decimal() uint64 {
	n, err := strconv.ParseUint(d.line(), 10, 64)
	if err != nil {
		d.damaged("expected a number")
	}
	return n
}

// literal reads an argument of protocol 0, which is a line of text.
func (d *Decoder) literal(op byte) Value {
	switch s := d.line(); {
	case op == opUnicode:
		return String(unescapeUnicode(s))
	case op == opString && len(s) >= 2:
		if text, err := unescapeBytes(s[1 : len(s)-1]); err == nil {
			return BytesOf(text)
		}
	case op == opFloat:
		if x, err := strconv.ParseFloat(s, 64); err == nil {
			return Float(x)
		}
	case op == opInt && (s == "00" || s == "01"):
		return Bool(s == "01")
	case len(s) <= maxInteger:
		if x, ok := new(big.Int).SetString(strings.TrimSuffix(s, "L"), 10); ok {
			return integer(x)
		}
	}
	d.damaged("a number or string is malformed")
	return nil
}

// unescapeUnicode undoes raw-unicode-escape: Latin-1, with \uXXXX and \UXXXXXXXX.
func unescapeUnicode(s string) string {
	var b strings.Builder
	for len(s) > 0 {
		c, rest := rune(s[0]), s[1:]
		if strings.HasPrefix(s, `\u`) || strings.HasPrefix(s, `\U`) {
			if escaped, _, tail, err := strconv.UnquoteChar(s, 0); err == nil {
				c, rest = escaped, tail
			}
		}
		b.WriteRune(c)
		s = rest
	}
	return b.String()
}

// unescapeBytes undoes repr of a Python 2 str, whose escapes are among Go's.
func unescapeBytes(s string) (string, error) {
	var b []byte
	for len(s) > 0 {
		quote := byte(0)
		if strings.HasPrefix(s, `\'`) {
			quote = '\''
		}
		c, _, rest, err := strconv.UnquoteChar(s, quote)
		if err != nil {
			return "", err
		}
		b, s = append(b, byte(c)), rest
	}
	return string(b), nil
}
