package table

import (
	"bytes"
	"cmp"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/dtype"
	"example.com/embedverify/internal/read/limit"
)

// A byteDecoder reads the vectors of a column that holds bytes or text. Unless
// their type is stated, bytes are float32, and are refused if they do not look it.
type byteDecoder struct {
	// stated is from --dtype, and used is the type of the last bytes. Each is zero if there is none.
	stated, used dtype.Type
	evidence     dtype.Evidence
	// seen is set by the first cell of bytes, and spelt if that held a list as text.
	seen, spelt bool
	// header is the last .npy header, of values that have the type used.
	header  []byte
	scratch []byte
}

// enoughEvidence is how many values settle whether bytes are float32.
const enoughEvidence = 1 << 18

// text appends the vector that text spells: a list, or bytes in base64 or in PostgreSQL's hexadecimal.
func (d *byteDecoder) text(dst []float64, text string) ([]float64, error) {
	if text = cell.Trim(text); cell.IsMissing(text) || strings.EqualFold(text, "nan") {
		return dst, nil
	}
	err := errors.ErrUnsupported
	if digits, ok := strings.CutPrefix(text, `\x`); ok {
		d.scratch, err = hex.AppendDecode(d.scratch[:0], []byte(digits))
	} else if text[0] != '[' && len(text) >= 8 && !cell.IsNumber(text[:min(len(text), 32)]) {
		d.scratch, err = base64.StdEncoding.AppendDecode(d.scratch[:0], []byte(text))
	}
	if err == nil {
		return d.binary(dst, d.scratch)
	}
	if dst, err = cell.List(dst, text); err != nil && nestedStart.MatchString(text[:min(len(text), 64)]) {
		err = ErrTensor
	}
	return dst, err
}

// cell appends the vector in a cell of bytes. The first shows whether they are text after all.
func (d *byteDecoder) cell(dst []float64, b []byte) ([]float64, error) {
	if !d.seen && len(b) > 0 {
		k, _ := KindOf(string(b))
		d.seen, d.spelt = true, k == List && !slices.ContainsFunc(b, func(c byte) bool { return c < '\t' || c > '~' })
	}
	if d.spelt {
		return d.text(dst, string(b))
	}
	return d.binary(dst, b)
}

func (d *byteDecoder) binary(dst []float64, b []byte) ([]float64, error) {
	if len(b) == 0 {
		return dst, nil
	}
	b, err := d.typed(b)
	if err != nil {
		return dst, err
	}
	n := len(b) / d.used.Size
	if n*d.used.Size != len(b) {
		return dst, fmt.Errorf("%d bytes are no whole number of %s values; give their type with --dtype", len(b), d.used.Name)
	}
	if err := limit.Width(n, limit.Dims); err != nil {
		return dst, err
	}
	dst = slices.Grow(dst, n)[:len(dst)+n]
	d.used.Decode(dst[len(dst)-n:], b)
	return dst, nil
}

// typed settles the type of the values in b, and returns them without any header.
func (d *byteDecoder) typed(b []byte) ([]byte, error) {
	if d.header != nil && bytes.HasPrefix(b, d.header) {
		return b[len(d.header):], nil
	}
	if bytes.HasPrefix(b, []byte(dtype.NPYMagic)) {
		layout, offset, err := dtype.ReadNPY(bytes.NewReader(b))
		if err != nil || !layout.Type.IsNumber() || !dtype.IsVector(layout.Shape) {
			return nil, cmp.Or(err, ErrTensor)
		}
		d.used, d.header = layout.Type, slices.Clone(b[:offset])
		return b[offset:], nil
	}
	if d.used.Size == 0 && isPickle(b) {
		return nil, errors.New("each cell holds a Python pickle; save the vectors with .tobytes() or numpy.save")
	}
	d.used, d.header = cmp.Or(d.stated, dtype.Float32), nil
	if d.stated.Size > 0 || d.evidence.Values >= enoughEvidence {
		return b, nil
	}
	if d.evidence.Add(b); d.evidence.Values >= enoughEvidence {
		return b, d.verdict()
	}
	return b, nil
}

// isPickle knows the PROTO opcode, with a version from 2 to 5, and the STOP at the end.
func isPickle(b []byte) bool { return len(b) > 2 && b[0] == 0x80 && b[1]-2 < 4 && b[len(b)-1] == '.' }

func (d *byteDecoder) verdict() error {
	if doubt := d.evidence.Doubt(); doubt != "" {
		return fmt.Errorf("the bytes do not look like float32, and may be %s; give their type with --dtype", doubt)
	}
	return nil
}
