// Package codec shows vectors as a search sees them once they are compressed.
//
// A [Codec] is a name such as "dims:256+int8". A [Plan] joins several, shares
// the steps that they have in common, and holds what the steps have learned
// from a corpus. Nothing is ever packed into bytes: a row is taken straight to
// the values that it would decode to.
//
// A new kind of step is a [coder], and a line in the table of kinds.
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

// maxSteps is generous: each step costs a copy of the queries, and real codecs have two or three.
const maxSteps = 4

// A Step is one part of a codec. Size is the number after its name, or 0.
type Step struct {
	Name string
	Size int
}

func (s Step) kind() *kind { return kindOf(s.Name) }

func (s Step) String() string {
	if s.Size == 0 {
		return s.Name
	}
	return fmt.Sprintf("%s:%d", s.Name, s.Size)
}

// dims returns the dimension that the step leaves of the given one.
func (s Step) dims(from int) int {
	if s.kind().role == reduces {
		return s.Size
	}
	return from
}

// A Codec is some changes of dimension, and then at most one quantiser.
type Codec []Step

// Parse reads a codec's name, in which steps are joined by "+".
func Parse(name string) (c Codec, err error) {
	for part := range strings.SplitSeq(strings.ToLower(name), "+") {
		s, err := parseStep(strings.TrimSpace(part))
		switch {
		case err != nil:
			return nil, err
		case len(c) == maxSteps:
			return nil, fmt.Errorf("codec %q has over %d steps", name, maxSteps)
		case len(c) > 0 && c.last().kind().role != reduces:
			return nil, fmt.Errorf("codec %q: %s rounds the values, so it must be the last step, as in dims:256+%[2]s", name, c.last())
		}
		c = append(c, s)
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
		if !slices.ContainsFunc(codecs, func(known Codec) bool { return slices.Equal(known, c) }) {
			codecs = append(codecs, c)
		}
	}
	return codecs, nil
}

func parseStep(text string) (Step, error) {
	name, number, numbered := strings.Cut(text, ":")
	k := kindOf(name)
	if k == nil || numbered && k.size == nil {
		return Step{}, fmt.Errorf("unknown codec %q (the codecs are %s)%s", text, strings.Join(usages(), ", "), suggest.Hint(text, usages()))
	}
	if k.size == nil {
		return Step{Name: name}, nil
	}
	size, err := strconv.Atoi(number)
	if err != nil || size < 1 {
		return Step{}, fmt.Errorf("codec %q needs a number of %s that is at least 1, as in %s:%d", text, k.size.counts, name, k.size.example)
	}
	return Step{name, size}, nil
}

func (c Codec) last() Step { return c[len(c)-1] }

func (c Codec) String() string {
	parts := make([]string, len(c))
	for i, s := range c {
		parts[i] = s.String()
	}
	return strings.Join(parts, "+")
}

// Bytes returns the size of a row that had the given dimension.
func (c Codec) Bytes(dims int) int {
	for _, s := range c {
		dims = s.dims(dims)
	}
	last := c.last()
	if k := last.kind(); k.bits > 0 {
		return (dims*k.bits+7)/8 + k.corrections*4
	}
	return last.Size
}

// Engines names the engines that store and score rows as the codec does.
func (c Codec) Engines() string { return c.last().kind().engines }

// Trained returns how many vectors the codec fits to the rows, as principal components or as the centroids of a part, or 0.
func (c Codec) Trained() (vectors int) {
	for _, s := range c {
		switch s.Name {
		case "pca":
			vectors = max(vectors, s.Size)
		case "pq":
			vectors = max(vectors, centroids)
		}
	}
	return vectors
}

// admits says why the codec cannot take rows of the given dimension, if it cannot.
func (c Codec) admits(dims int) error {
	for _, s := range c {
		if s.dims(dims) > dims {
			return fmt.Errorf("codec %s keeps %d dimensions, but the vectors have only %d", c, s.Size, dims)
		}
		if admits := s.kind().admits; admits != nil {
			if err := admits(s.Size, dims); err != nil {
				return fmt.Errorf("codec %s %w", c, err)
			}
		}
		dims = s.dims(dims)
	}
	return nil
}

// quickPCA is the most dimensions whose principal components are found in about ten seconds.
const quickPCA = 2048

// Defaults returns the codecs to try when none is named: the scalar and binary
// quantisers of the whole row, and a half and a quarter of the dimensions.
func Defaults(dims int) (codecs []Codec) {
	for _, name := range []string{"float16", "int8", "int7", "int8-codes", "int4", "rotated-bits", "bits"} {
		codecs = append(codecs, Codec{{Name: name}})
	}
	for _, size := range []int{dims / 2, dims / 4} {
		if size < 2 {
			break
		}
		codecs = append(codecs, Codec{{"dims", size}, {Name: "int8"}})
		if dims <= quickPCA {
			codecs = append(codecs, Codec{{"pca", size}, {Name: "int8"}}, Codec{{"pca", size}, {Name: "rotated-bits"}})
		}
	}
	return slices.DeleteFunc(codecs, func(c Codec) bool { return c.admits(dims) != nil })
}
