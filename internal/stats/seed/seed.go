// Package seed derives independent random streams from a run's one seed.
//
// Each consumer names its stream, so what it draws depends neither on which
// other checks run nor on the order in which goroutines are scheduled.
package seed

import (
	"crypto/sha256"
	"encoding/binary"
	"math/rand/v2"
)

// Derive returns the seed of the stream with the given name and indices.
func Derive(seed uint64, name string, index ...int) uint64 {
	b := binary.LittleEndian.AppendUint64(nil, seed)
	for _, i := range index {
		b = binary.LittleEndian.AppendUint64(b, uint64(i))
	}
	sum := sha256.Sum256(append(b, name...))
	return binary.LittleEndian.Uint64(sum[:])
}

// Rand returns the stream with the given name and indices.
func Rand(seed uint64, name string, index ...int) *rand.Rand {
	s := Derive(seed, name, index...)
	return rand.New(rand.NewPCG(s, Derive(s, "")))
}
