package chroma

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/store/sqlite"
	"example.com/embedverify/internal/read/table"
	searched "example.com/embedverify/internal/retrieval/index"
	"example.com/embedverify/internal/retrieval/index/engine"
	"example.com/embedverify/internal/stats/seed"
)

// Open returns the index of a collection in a database, or nil if that is not Chroma's.
func Open(ctx context.Context, database string, ask table.Ask) (s *engine.Stored, err error) {
	before, err := os.Stat(database)
	if err != nil {
		return nil, err
	}
	load := func(ctx context.Context) (e *engine.Engine, err error) {
		err = sqlite.Snapshot(ctx, database, func(tx *sql.Tx) error {
			r, err := choose(ctx, tx, ask)
			if err != nil {
				return err
			}
			dir := filepath.Join(filepath.Dir(database), r.vectors)
			return withIndex(dir, func(x *index) (err error) {
				r.index = x
				e, s.IDs, err = r.engine(dir)
				return err
			})
		})
		// The rows are known by their places, which must be those that the passes since Open have seen.
		if !sqlite.Unchanged(database, before) {
			return nil, sqlite.ErrChanged
		} else if err == nil {
			s.Dims = e.Dims
		}
		return e, err
	}
	err = sqlite.Snapshot(ctx, database, func(tx *sql.Tx) error {
		if is, err := IsStore(ctx, tx); !is {
			return err
		}
		r, err := choose(ctx, tx, ask)
		s = &engine.Stored{Load: load, About: searched.Info{Kind: r.kind(), Metric: r.metric, Setting: r.widthName, Width: r.searchWidth, MaxWidth: engine.MaxWidth}}
		return err
	})
	return s, err
}

// ids returns the ids of the rows, in order.
func (r *reader) ids() (ids []string, err error) {
	cursor, err := r.open([]int{idColumn})
	if err != nil {
		return nil, err
	}
	defer cursor.Close()
	for {
		cells, err := cursor.Next()
		if errors.Is(err, io.EOF) {
			return ids, nil
		} else if err != nil {
			return nil, err
		}
		ids = append(ids, cells[0].String())
	}
}

// saved reads the index in a folder, or returns an empty one if none has been saved.
func (r *reader) saved(dir string) (*saved, error) {
	if r.index.Elements == 0 {
		degree := min(max(r.degree, 2), maxDegree)
		return &saved{graph: engine.NewGraph(degree, 2*degree)}, nil
	}
	layers, err := os.Open(filepath.Join(dir, layersFile))
	if err != nil {
		return nil, fmt.Errorf("the collection's index cannot be read: %w", err)
	}
	defer layers.Close()
	s, err := r.index.load(layers, len(r.entries))
	if err != nil {
		return nil, fmt.Errorf("the collection's index, in %s, is damaged: %w", r.vectors, err)
	}
	return s, nil
}

// engine returns the index as Chroma has it once the store is open: the saved graph, with the later entries of the log linked in.
func (r *reader) engine(dir string) (*engine.Engine, []string, error) {
	ids, err := r.ids()
	if err != nil || len(ids) == 0 {
		return nil, nil, cmp.Or(err, errors.New("the collection is empty"))
	}
	s, err := r.saved(dir)
	if err != nil {
		return nil, nil, err
	}
	rows := slices.Repeat([]int{engine.Deleted}, len(s.deleted))
	var logged []int
	for row, id := range ids {
		if _, ok := r.entries[id]; ok {
			logged = append(logged, row)
		} else if slot, ok := r.index.slots[id]; ok && !s.deleted[slot] && rows[slot] == engine.Deleted {
			rows[slot] = row
		} else {
			return nil, nil, fmt.Errorf("the row %s: %w", cell.Quote(id), r.lost())
		}
	}
	slices.SortFunc(logged, func(a, b int) int { return cmp.Compare(r.entries[ids[a]], r.entries[ids[b]]) })
	e := &engine.Engine{Dot: r.metric != "l2", Graph: s.graph, Width: r.searchWidth}
	if r.metric == "cosine" {
		e.Transforms = []engine.Transform{engine.Unit}
	}
	for _, row := range logged {
		stored, err := r.vector(ids[row])
		if s.dims = cmp.Or(s.dims, len(stored)/4); err != nil || len(stored) != 4*s.dims {
			return nil, nil, fmt.Errorf("the row %s: %w", cell.Quote(ids[row]), cmp.Or(err, errors.New("it has another dimension than the others")))
		}
		s.values = append(s.values, e.Image(appendFloats(nil, stored))...)
	}
	e.Codes = engine.Floats(s.values, s.dims)
	e.SetRows(append(rows, logged...), len(ids))
	if few, deleted := len(ids) < 100, 5*(e.Slots-len(ids)) > e.Slots; few && deleted { // Chroma then scans them all
		e.Graph = nil
		return e, ids, nil
	}
	return e, ids, e.Insert(r.ctx, r.buildWidth, seed.Rand(0, "layers of the log's rows"))
}
