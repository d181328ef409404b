// Package codec shows vectors as a search sees them once they are compressed.
//
// A [Codec] is a name such as "dims:256+int8". A [Plan] joins several, shares
// the steps that they have in common, and holds what the steps have learned
// from a corpus. Nothing is ever packed into bytes: a row is taken straight to
// the values that it would decode to.
package codec

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/embedverify/internal/display/suggest"
)

// A Metric says which rows are near a query.
type Metric string

// Cosine is the inner product of unit vectors, and L2 the Euclidean distance.
const (
	Cosine Metric = "cosine"
	Dot    Metric = "dot"
	L2     Metric = "l2"
)

// A kind is the name of a step. The first three change the dimension.
type kind string

const (
	firstDims   kind = "dims"
	pca         kind = "pca"
	random      kind = "random"
	single      kind = "float32"
	half        kind = "float16"
	brain       kind = "bfloat16"
	byteLevels  kind = "int8"
	nibbles     kind = "int4"
	signs       kind = "bits"
	rotatedBits kind = "rotated-bits"
)

var (
	reductions = []kind{firstDims, pca, random}
	// bitsPerValue has the steps that round. One of them may end a codec.
	bitsPerValue = map[kind]int{single: 32, half: 16, brain: 16, byteLevels: 8, nibbles: 4, signs: 1, rotatedBits: 1}
	names        = []string{"float32", "float16", "bfloat16", "int8", "int4", "bits", "rotated-bits", "dims:N", "pca:N", "random:N"}
)

const (
	// maxSquare is the side of the largest matrix that a step may factorise, which takes about a minute.
	maxSquare = 4096
	// Each step costs a copy of the queries, and real codecs have two or three.
	maxSteps = 4
)

// A step is one part of a codec. Size is the N of a reduction, and 0 otherwise.
type step struct {
	kind kind
	size int
}

func (s step) String() string {
	if s.size == 0 {
		return string(s.kind)
	}
	return fmt.Sprintf("%s:%d", s.kind, s.size)
}

// A Codec is some changes of dimension, and then at most one rounding.
type Codec struct{ steps []step }

// Parse reads a codec's name, in which steps are joined by "+".
func Parse(name string) (Codec, error) {
	var c Codec
	for part := range strings.SplitSeq(strings.ToLower(name), "+") {
		s, err := parseStep(strings.TrimSpace(part))
		switch {
		case err != nil:
			return Codec{}, err
		case len(c.steps) == maxSteps:
			return Codec{}, fmt.Errorf("codec %q has over %d steps", name, maxSteps)
		case len(c.steps) > 0 && c.last().size == 0:
			return Codec{}, fmt.Errorf("codec %q: %s rounds the values, so it must be the last step, as in dims:256+%[2]s", name, c.last())
		}
		c.steps = append(c.steps, s)
	}
	return c, nil
}

// ParseAll reads some names, and keeps each codec once.
func ParseAll(names []string) (codecs []Codec, err error) {
	for _, name := range names {
		c, err := Parse(name)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(codecs, func(known Codec) bool { return slices.Equal(known.steps, c.steps) }) {
			codecs = append(codecs, c)
		}
	}
	return codecs, nil
}

func parseStep(text string) (step, error) {
	if _, ok := bitsPerValue[kind(text)]; ok {
		return step{kind: kind(text)}, nil
	}
	name, number, _ := strings.Cut(text, ":")
	if !slices.Contains(reductions, kind(name)) {
		return step{}, fmt.Errorf("unknown codec %q (the codecs are %s)%s", text, strings.Join(names, ", "), suggest.Hint(text, names))
	}
	size, err := strconv.Atoi(number)
	if err != nil || size < 1 {
		return step{}, fmt.Errorf("codec %q needs a number of dimensions that is at least 1, as in %s:256", text, name)
	}
	return step{kind(name), size}, nil
}

func (c Codec) last() step { return c.steps[len(c.steps)-1] }

func (c Codec) String() string {
	parts := make([]string, len(c.steps))
	for i, s := range c.steps {
		parts[i] = s.String()
	}
	return strings.Join(parts, "+")
}

// Bytes returns the size of a row that had the given dimension.
func (c Codec) Bytes(dims int) int {
	for _, s := range c.steps {
		if s.size > 0 {
			dims = s.size
		}
	}
	switch last := c.last(); {
	case last.size > 0:
		return 4 * dims
	case last.kind == rotatedBits:
		return (dims+7)/8 + 8 // the correction is a scale and a shift, each a float32
	default:
		return (dims*bitsPerValue[last.kind] + 7) / 8
	}
}

// admits says why the codec cannot take rows of the given dimension, if it cannot.
func (c Codec) admits(dims int) error {
	for _, s := range c.steps {
		switch {
		case s.size > dims:
			return fmt.Errorf("codec %s keeps %d dimensions, but the vectors have only %d", c, s.size, dims)
		case s.kind == random && s.size > maxSquare:
			return fmt.Errorf("codec %s: a random projection keeps at most %d dimensions", c, maxSquare)
		case (s.kind == pca || s.kind == rotatedBits) && dims > maxSquare:
			return fmt.Errorf("codec %s takes at most %d dimensions, not %d; put a step such as random:1024 before it", c, maxSquare, dims)
		}
		dims = s.size
	}
	return nil
}

// Ladder returns the codecs to try when none is named: each rounding of the
// whole row, and a half and a quarter of the dimensions. It leaves out
// principal components where finding them would take over ten seconds.
func Ladder(dims int) []Codec {
	ladder := []Codec{{[]step{{kind: half}}}, {[]step{{kind: byteLevels}}}, {[]step{{kind: nibbles}}}, {[]step{{kind: rotatedBits}}}, {[]step{{kind: signs}}}}
	for _, size := range []int{dims / 2, dims / 4} {
		if size < 2 {
			break
		}
		ladder = append(ladder, Codec{[]step{{firstDims, size}, {kind: byteLevels}}})
		if dims <= maxSquare/2 {
			ladder = append(ladder, Codec{[]step{{pca, size}, {kind: byteLevels}}}, Codec{[]step{{pca, size}, {kind: rotatedBits}}})
		}
	}
	return slices.DeleteFunc(ladder, func(c Codec) bool { return c.admits(dims) != nil })
}
