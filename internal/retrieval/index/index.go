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
	// Lists is the number of inverted lists, in an index that has them.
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

// A Hit is a row that was returned. It is known by its Vector if it has one, or
// else by its ID, or else by its Row, which is its place in the corpus, from 0.
type Hit struct {
	Row    int
	ID     string
	Vector []float32
}

// An Inspector is an index that can tell how it deals with some queries.
type Inspector interface {
	Inspect(context.Context, Request) (Condition, error)
}

// A Condition is what an index knows of its own damage.
type Condition struct {
	// Bypassed says that the engine answers by an exact scan, and leaves the index unused.
	Bypassed bool
	// Scanned is the mean share of the rows that lie in the lists which a query probes.
	Scanned float64
	// Dead and Filtered are the shares of a query's candidates that are thrown
	// away after the search: because they were deleted, or by a filter.
	Dead, Filtered float64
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
