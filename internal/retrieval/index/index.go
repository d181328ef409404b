// Package index says what a nearest-neighbour index is to the rest of the program: something that
// returns k rows for a query, at some width of search, and may know of its own damage.
//
// Package engine searches stored graphs and lists as FAISS and Chroma do, and package audit
// measures any index against an exact search.
package index

import (
	"context"

	"example.com/embedverify/generators"
)

// An Index returns rows that are near a query. It is not safe for concurrent use.
type Index interface {
	// Info is known once the index is open. Its rows are loaded only when it is first searched.
	Info() Info
	// Search returns up to K hits for each query, the best first. If the index is of a
	// kind that cannot be searched, the error wraps [errors.ErrUnsupported].
	Search(context.Context, Request) ([][]Hit, error)
	Close() error
}

// Info describes an index. Only Name is required.
type Info struct {
	// Name is shown in reports, so it holds no password. Kind is as in "HNSW32,Flat".
	Name, Kind string
	// Metric is "cosine", "dot" or "l2".
	Metric string
	// Setting names the width of a search, as in "efSearch". Width is its stored value, and MaxWidth the most that is worth trying.
	Setting         string
	Width, MaxWidth int
	// Lists is the number of inverted lists, if k-means made them.
	Lists int
	// Own marks the index of the store that the corpus is read from.
	Own bool
}

// A Request is some queries.
type Request struct {
	// Queries holds the vectors, and Records the place of each among all the queries that were given, from 0.
	Queries [][]float32
	Records []int
	// Width is the value of [Info.Setting] to search with.
	K, Width int
}

// A Hit is a row that was returned. That of a [Server] is known by its Vector. Any other is known by its Row, which
// is its place in the corpus, from 0, and is past the end if the corpus lacks it. ID may name it too.
type Hit struct {
	Row    int
	ID     string
	Vector []float32
}

// A Server is an index that is searched by another program, which can tell how it deals with some queries.
type Server interface {
	// Bypassed reports whether it answers by an exact scan, and leaves the index unused.
	Bypassed(context.Context, Request) (bool, error)
	Candidates(context.Context, Request) (Candidates, error)
}

// Candidates counts the rows that an index hands on for the average query, if it is asked for all that it has found.
type Candidates struct {
	// Live counts those that have not been deleted, and Kept those of them that pass the filter, if there is one.
	Live, Kept float64
	// Scans is how many searches a query makes: one in each partition.
	Scans int
}

// A Store is a source of rows that may keep an index of them.
type Store interface {
	generators.Source
	// Index returns nil if there is none. Of several, it prefers one for the metric, which may be "".
	Index(ctx context.Context, metric string) (Index, error)
}

// Of opens a source's own index, which the caller closes. It returns nil if there is none.
func Of(ctx context.Context, source generators.Source, metric string) (Index, error) {
	if parts, ok := source.(generators.Shards); ok && len(parts) == 1 {
		return Of(ctx, parts[0], metric)
	}
	if store, ok := source.(Store); ok {
		return store.Index(ctx, metric)
	}
	return nil, nil
}
