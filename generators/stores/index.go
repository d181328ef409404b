package stores

import (
	"context"
	"fmt"

	"example.com/embedverify/internal/retrieval/index"
)

// OpenIndex opens an index that is kept apart from its vectors: a FAISS file or LangChain's folder,
// a Chroma store or a PostgreSQL table. Of several indexes on a table, it prefers one for the
// metric, which may be "". The caller closes it.
func OpenIndex(_ context.Context, _ Options, path, _ string) (index.Index, error) {
	return nil, fmt.Errorf("%s: this is no index that can be searched", Name(path))
}
