// Package dtype decodes the binary elements of arrays, as NumPy names them.
package dtype

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/x448/float16"

	"example.com/embedverify/internal/linalg/onepass"
	"example.com/embedverify/internal/read/cell"
)

var little = binary.LittleEndian

// A Type is the type of an array's elements.
type Type struct {
	// Name is NumPy's, or says what a type that cannot be read is.
	Name string
	// Size is in bytes. It is 0 for a type that cannot be read.
	Size      int
	BigEndian bool
}

// Float32 is the usual type.
var Float32 = Type{Name: "float32", Size: 4}

var sizes = map[string]int{
	"float64": 8, "float32": 4, "float16": 2, "bfloat16": 2, "float8_e4m3": 1, "float8_e5m2": 1, "float128": 16, "bool": 1,
	"int64": 8, "int32": 4, "int16": 2, "int8": 1, "uint64": 8, "uint32": 4, "uint16": 2, "uint8": 1,
}

// Named returns the little-endian number type with a name such as "float16". Its Size is 0 if there is none.
func Named(name string) Type { return Type{Name: name, Size: sizes[name]} }

// Parse reads the value of --dtype: a name, or one of NumPy's codes, such as ">f4".
func Parse(text string) (Type, error) {
	for _, t := range []Type{Named(strings.ToLower(text)), Coded(text)} {
		if t.IsNumber() {
			return t, nil
		}
	}
	return Type{}, fmt.Errorf("--dtype %q is not known; give float32, float64, float16, bfloat16, int8, uint8 or the like", text)
}

// IsText reports whether the elements are strings.
func (t Type) IsText() bool { return t.Name == "str" || t.Name == "bytes" }

// IsNumber reports whether Decode can read the elements.
func (t Type) IsNumber() bool { return t.Size > 0 && !t.IsText() }

// IsFloat reports whether the elements may have fractions.
func (t Type) IsFloat() bool { return t.Size > 0 && strings.Contains(t.Name, "float") }

// Decode fills dst from the numbers in b, which it may change.
func (t Type) Decode(dst []float64, b []byte) {
	if t.BigEndian {
		for element := range slices.Chunk(b, t.Size) {
			slices.Reverse(element)
		}
	}
	switch t.Name {
	case "float32":
		onepass.Widen(dst, b)
	case "float64":
		for j := range dst {
			dst[j] = math.Float64frombits(little.Uint64(b[8*j:]))
		}
	case "float16":
		for j := range dst {
			dst[j] = Half(little.Uint16(b[2*j:]))
		}
	case "bfloat16":
		for j := range dst {
			dst[j] = float64(math.Float32frombits(uint32(little.Uint16(b[2*j:])) << 16))
		}
	case "float8_e5m2":
		for j := range dst {
			dst[j] = Half(uint16(b[j]) << 8)
		}
	case "float8_e4m3":
		for j := range dst { // a float16 but for the exponent's bias, and with one NaN
			if dst[j] = 256 * Half(uint16(b[j]&0x80)<<8|uint16(b[j]&0x7f)<<7); b[j]&0x7f == 0x7f {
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
			dst[j] = float64(t.integer(b[t.Size*j:]))
		}
	}
}

// Half decodes a float16.
func Half(bits uint16) float64 { return float64(float16.Frombits(bits).Float32()) }

// extended decodes x86's 80-bit long double.
func extended(b []byte) float64 {
	mantissa, exponent := little.Uint64(b), int(little.Uint16(b[8:]))
	if exponent&0x7fff != 0 && mantissa>>63 == 0 || exponent&0x7fff == 0x7fff {
		return math.NaN()
	}
	return math.Ldexp(float64(mantissa), exponent&0x7fff-16383-63) * float64(1-2*(exponent>>15))
}

// integer decodes the little-endian integer at the start of b.
func (t Type) integer(b []byte) int64 {
	var v uint64
	for i, c := range b[:t.Size] {
		v |= uint64(c) << (8 * i)
	}
	if t.Name[0] == 'i' {
		spare := 64 - 8*t.Size
		return int64(v<<spare) >> spare
	}
	return int64(v)
}

// Text returns the element b, which it may change, as a word, a label or an id.
func (t Type) Text(b []byte) string {
	switch {
	case t.Name == "bytes":
		return strings.TrimRight(string(b), "\x00")
	case t.Name == "str":
		runes := make([]rune, 0, 64)
		for c := range slices.Chunk(b, 4) {
			if t.BigEndian {
				slices.Reverse(c)
			}
			runes = append(runes, rune(little.Uint32(c)))
		}
		return strings.TrimRight(string(runes), "\x00")
	case t.IsFloat():
		var v [1]float64
		t.Decode(v[:], b)
		return cell.Float(v[0], min(max(32, 8*t.Size), 64))
	case t.Name == "bool":
		return strconv.FormatBool(b[0] != 0)
	case t.BigEndian:
		slices.Reverse(b)
	}
	if t.Name == "uint64" {
		return strconv.FormatUint(little.Uint64(b), 10)
	}
	return strconv.FormatInt(t.integer(b), 10)
}
