package dtype

import (
	"encoding/binary"
	"math"
	"testing"

	"github.com/x448/float16"

	"example.com/embedverify/internal/stats/seed"
)

// Gaussian values, at the scales that embeddings have, pass for float32 only if they are.
func TestEvidence(t *testing.T) {
	le := binary.LittleEndian
	for name, add := range map[string]func([]byte, float64) []byte{
		"float32":  func(b []byte, v float64) []byte { return le.AppendUint32(b, math.Float32bits(float32(v))) },
		"float64":  func(b []byte, v float64) []byte { return le.AppendUint64(b, math.Float64bits(v)) },
		"widened":  func(b []byte, v float64) []byte { return le.AppendUint64(b, math.Float64bits(float64(float32(v)))) },
		"float16":  func(b []byte, v float64) []byte { return le.AppendUint16(b, float16.Fromfloat32(float32(v)).Bits()) },
		"bfloat16": func(b []byte, v float64) []byte { return le.AppendUint16(b, uint16(math.Float32bits(float32(v))>>16)) },
		"int8":     func(b []byte, v float64) []byte { return append(b, byte(int(40*v))) },
		"big-endian": func(b []byte, v float64) []byte {
			return binary.BigEndian.AppendUint32(b, math.Float32bits(float32(v)))
		},
	} {
		for s := range uint64(20) {
			var e Evidence
			rng, scale := seed.Rand(s, "evidence"), []float64{0.025, 0.25, 1, 10}[s%4]
			for range 20 {
				var row []byte
				for range 32 {
					row = add(row, scale*rng.NormFloat64())
				}
				e.Add(row)
			}
			if doubt := e.Doubt(); (doubt == "") != (name == "float32") {
				t.Errorf("%s at scale %g: the doubt is %q", name, scale, doubt)
			}
		}
	}
}
