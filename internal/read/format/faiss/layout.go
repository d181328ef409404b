package faiss

import (
	"fmt"
	"io"
	"slices"
	"strings"
)

// The values of MetricType that are searched.
const (
	innerProduct = 0
	euclidean    = 1
)

// A layout says where in a file the parts of an index are. FAISS nests an index for each part, and here they are side by side.
type layout struct {
	file *io.SectionReader
	// queryDims is the dimension before the transforms, and dims that after.
	queryDims, dims int
	rows            int64
	metric          uint32
	transforms      []transform
	quantizer       quantizer
	// The codes follow one another from first, unless they are in lists.
	first int64
	lists *lists
	graph *graph
	// width is efSearch or nprobe.
	width int
	// refine, if set, ranks again the best factor × k rows.
	refine *layout
	factor float32
	// ids is nil where a row's id is its number, and mapped marks an IDMap.
	ids    []int64
	mapped bool
	// class is FAISS's name for the index within any IDMap.
	class string
	// structure is the graph's or the lists' word in index_factory, such as HNSW32.
	structure string
	// unsearchable, if set, says why the index cannot be searched as FAISS would.
	unsearchable string
}

// An array is n values, from some offset in the file.
type array struct{ at, n int64 }

// finest returns the part that decides the order of the results.
func (x *layout) finest() *layout {
	if x.refine != nil {
		return x.refine
	}
	return x
}

// projected reports whether more was done to the vectors than to scale them to unit norm.
func (x *layout) projected() bool {
	return slices.ContainsFunc(x.transforms, func(t transform) bool { return t.name != unitNorm })
}

func (x *layout) metricName() string {
	switch x = x.finest(); {
	case x.metric > euclidean:
		return ""
	case slices.ContainsFunc(x.transforms, func(t transform) bool { return t.name == unitNorm }):
		return "cosine"
	case x.metric == innerProduct:
		return "dot"
	}
	return "l2"
}

// kind spells the index as index_factory would.
func (x *layout) kind() string {
	var words []string
	if x.mapped {
		words = append(words, "IDMap")
	}
	for _, t := range x.transforms {
		words = append(words, t.name)
	}
	words = append(words, x.structure, x.quantizer.name)
	if r := x.refine; r != nil && r.quantizer.name == "Flat" {
		words = append(words, "RFlat")
	} else if r != nil {
		words = append(words, fmt.Sprintf("Refine(%s)", r.kind()))
	}
	return strings.Join(slices.DeleteFunc(words, func(w string) bool { return w == "" }), ",")
}
