package vecfile

import (
	"encoding/binary"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/x448/float16"
)

var little = binary.LittleEndian

// A dtype is the type of an array's elements.
type dtype struct {
	// name is NumPy's, or says what a type that cannot be read is.
	name string
	// size is in bytes. It is 0 for a type that cannot be read.
	size      int
	bigEndian bool
}

var float32Type = dtype{name: "float32", size: 4}

func (t dtype) isText() bool   { return t.name == "str" || t.name == "bytes" }
func (t dtype) isNumber() bool { return t.size > 0 && !t.isText() }
func (t dtype) isFloat() bool  { return t.size > 0 && strings.Contains(t.name, "float") }

// decode fills dst from the numbers in b, which it may change.
func (t dtype) decode(dst []float64, b []byte) {
	if t.bigEndian {
		for element := range slices.Chunk(b, t.size) {
			slices.Reverse(element)
		}
	}
	switch t.name {
	case "float32":
		for j := range dst {
			dst[j] = float64(math.Float32frombits(little.Uint32(b[4*j:])))
		}
	case "float64":
		for j := range dst {
			dst[j] = math.Float64frombits(little.Uint64(b[8*j:]))
		}
	case "float16":
		for j := range dst {
			dst[j] = half(little.Uint16(b[2*j:]))
		}
	case "bfloat16":
		for j := range dst {
			dst[j] = float64(math.Float32frombits(uint32(little.Uint16(b[2*j:])) << 16))
		}
	case "float8_e5m2":
		for j := range dst {
			dst[j] = half(uint16(b[j]) << 8)
		}
	case "float8_e4m3":
		for j := range dst { // a float16 but for the exponent's bias, and with one NaN
			if dst[j] = 256 * half(uint16(b[j]&0x80)<<8|uint16(b[j]&0x7f)<<7); b[j]&0x7f == 0x7f {
				dst[j] = math.NaN()
			}
		}
	case "float128":
		for j := range dst {
			dst[j] = extended(b[16*j:])
		}
	case "uint64":
		for j := range dst {
			dst[j] = float64(little.Uint64(b[8*j:]))
		}
	default:
		for j := range dst {
			dst[j] = float64(t.integer(b[t.size*j:]))
		}
	}
}

func half(bits uint16) float64 { return float64(float16.Frombits(bits).Float32()) }

// extended decodes x86's 80-bit long double.
func extended(b []byte) float64 {
	mantissa, exponent := little.Uint64(b), int(little.Uint16(b[8:]))
	if exponent&0x7fff != 0 && mantissa>>63 == 0 || exponent&0x7fff == 0x7fff {
		return math.NaN()
	}
	return math.Ldexp(float64(mantissa), exponent&0x7fff-16383-63) * float64(1-2*(exponent>>15))
}

// integer decodes the little-endian integer at the start of b.
func (t dtype) integer(b []byte) int64 {
	var v uint64
	for i, c := range b[:t.size] {
		v |= uint64(c) << (8 * i)
	}
	if t.name[0] == 'i' {
		spare := 64 - 8*t.size
		return int64(v<<spare) >> spare
	}
	return int64(v)
}

// text returns the element b, which it may change, as a word or a label.
func (t dtype) text(b []byte) string {
	switch {
	case t.name == "bytes":
		return strings.TrimRight(string(b), "\x00")
	case t.name == "str":
		var runes []rune
		for c := range slices.Chunk(b, 4) {
			if t.bigEndian {
				slices.Reverse(c)
			}
			runes = append(runes, rune(little.Uint32(c)))
		}
		return strings.TrimRight(string(runes), "\x00")
	case t.isFloat():
		var v [1]float64
		t.decode(v[:], b)
		return numberLabel(v[0], min(max(32, 8*t.size), 64))
	case t.name == "bool":
		return strconv.FormatBool(b[0] != 0)
	case t.bigEndian:
		slices.Reverse(b)
	}
	if t.name == "uint64" {
		return strconv.FormatUint(little.Uint64(b), 10)
	}
	return strconv.FormatInt(t.integer(b), 10)
}
