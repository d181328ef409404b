package codec

import (
	"context"
	"encoding/gob"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/internal/linalg/f32"
)

// A coder does the work of one step. Its exported fields hold all that it has learned: a plan
// travels by package gob, since another processor might round a fit otherwise.
type coder interface {
	// rows fills a view from the rows as the step before sees them.
	rows(to, from *View, m Metric)
}

// A queryCoder codes queries in a way of its own. Others code them as rows, or leave them as they are.
type queryCoder interface {
	queries(to, from *View, m Metric)
}

// A fitter learns from a sample of the corpus.
type fitter interface {
	fit(ctx context.Context, t *training) error
}

// A ranger learns from the range of each dimension over the whole corpus.
type ranger interface {
	setRange(r Range)
}

// A training is what the steps that follow one stage learn from.
type training struct {
	sample f32.Matrix
	metric Metric
	seed   uint64
	// dims is the dimension that the step leaves, and size its number.
	dims, size int
	// axes keeps the sample's principal axes, once a step has found them.
	axes *mat.Dense
}

// A role says what a step does to rows and queries.
type role int

const (
	reduces role = iota // maps both to fewer dimensions, and may be followed by another step
	rounds              // moves each row a little, and keeps the float query
	recodes             // codes both, and scores the codes
	hashes              // takes both to bits, which are compared by Hamming distance
)

// A kind describes the steps of one name.
type kind struct {
	name string
	size *argument
	role role
	// A row takes bits for each value, and so many float32 corrections. Without bits, its size is its bytes.
	bits, corrections int
	engines           string
	// admits, if set, says why a step cannot take rows of a dimension.
	admits func(size, dims int) error
	coder  func() coder
}

// An argument describes the number after a step's name.
type argument struct {
	letter, counts string
	example        int
}

var dimensions, parts = &argument{"N", "dimensions", 256}, &argument{"M", "parts", 96}

// AnyEngine stands for the engines of a codec that leaves an engine no choice.
const AnyEngine = "any engine"

var kinds = []kind{
	{name: "float32", role: rounds, bits: 32, engines: AnyEngine},
	{name: "float16", role: rounds, bits: 16, engines: AnyEngine, coder: func() coder { return &half{} }},
	{name: "bfloat16", role: rounds, bits: 16, engines: AnyEngine, coder: func() coder { return &brain{} }},
	{name: "int8", role: rounds, bits: 8, engines: "FAISS", coder: func() coder { return &scalar{Levels: 256} }},
	{name: "int7", role: recodes, bits: 8, corrections: 1, engines: "Lucene, Elasticsearch, Qdrant", coder: func() coder { return &oneRange{} }},
	{name: "int8-codes", role: recodes, bits: 8, engines: "sentence-transformers", coder: func() coder { return &rawCodes{} }},
	{name: "int4", role: rounds, bits: 4, engines: "FAISS", coder: func() coder { return &scalar{Levels: 16} }},
	{name: "pq", size: parts, role: rounds, engines: "FAISS, LanceDB, Milvus", admits: admitParts, coder: func() coder { return &product{} }},
	{name: "bits", role: hashes, bits: 1, engines: AnyEngine, coder: func() coder { return &signs{} }},
	{name: "rotated-bits", role: recodes, bits: 1, corrections: 2, engines: "RaBitQ", admits: admitSquare, coder: func() coder { return &rotatedBits{} }},
	{name: "dims", size: dimensions, role: reduces, bits: 32, engines: AnyEngine, coder: func() coder { return &truncation{} }},
	{name: "pca", size: dimensions, role: reduces, bits: 32, engines: AnyEngine, admits: admitSquare, coder: func() coder { return &principal{} }},
	{name: "random", size: dimensions, role: reduces, bits: 32, engines: AnyEngine, admits: admitRandom, coder: func() coder { return &randomProjection{} }},
}

func init() {
	for _, k := range kinds {
		if k.coder != nil {
			gob.Register(k.coder())
		}
	}
}

func kindOf(name string) *kind {
	for i := range kinds {
		if kinds[i].name == name {
			return &kinds[i]
		}
	}
	return nil
}

func usages() (list []string) {
	for _, k := range kinds {
		if k.size != nil {
			k.name += ":" + k.size.letter
		}
		list = append(list, k.name)
	}
	return list
}
