package vecfile

import (
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/read/pairs"
	"example.com/embedverify/internal/retrieval/relevance"
)

// LoadJudgements reads relevance judgements: TREC's, BEIR's, any table with a header, or JSON.
// It returns the grades by the id of the query, and then by that of the row.
func LoadJudgements(ctx context.Context, o Options, path string) (map[string]map[string]int, error) {
	judged, err := pairs.Judgements(ctx, path, o.Stdin)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return judged, nil
}

// LoadResults reads what an engine returned, as checks.Results: a TREC run, any table with a
// header, JSON of ids by query, or a matrix in which each query has a row of row numbers.
func LoadResults(ctx context.Context, o Options, path string) (*relevance.Results, error) {
	r, err := pairs.Results(ctx, path, o.Stdin)
	if errors.Is(err, pairs.ErrMatrix) && path != "-" {
		return loadRowNumbers(ctx, o, path)
	} else if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	r.Name = filepath.Base(path)
	return r, nil
}

func loadRowNumbers(ctx context.Context, o Options, path string) (*relevance.Results, error) {
	source, err := Open(ctx, o, path)
	if err != nil {
		return nil, err
	}
	r := &relevance.Results{Name: filepath.Base(path)}
	origin, err := source.Scan(ctx, func(row *generators.Row) error {
		rows := make([]int, len(row.Values))
		for i, v := range row.Values {
			if v != math.Trunc(v) || row.Dims > 0 {
				return fmt.Errorf("%s: row %d: expected row numbers, but found %g; are these the scores?", path, len(r.Rows), v)
			}
			if rows[i] = -1; v >= 0 && v < math.MaxUint32 { // engines mark no row with −1, signed or not
				rows[i] = int(v)
			}
		}
		r.Rows = append(r.Rows, rows)
		return nil
	})
	r.Warnings = origin.Warnings
	return r, err
}
