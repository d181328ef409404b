package postgres

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/jackc/pgx/v5"

	"example.com/embedverify/internal/read/store/relation"
	"example.com/embedverify/internal/retrieval/index"
)

// A plan is a node of what EXPLAIN returns.
type plan struct {
	Schema  string
	Index   string  `json:"Index Name"`
	OrderBy string  `json:"Order By"`
	Rows    float64 `json:"Actual Rows"`
	Removed float64 `json:"Rows Removed by Filter"`
	Plans   []plan
}

// scans returns the nodes that take rows from an index in the order of a distance. A partitioned table has several.
func (p plan) scans() (scans []plan) {
	if p.OrderBy != "" {
		return []plan{p}
	}
	for _, child := range p.Plans {
		scans = append(scans, child.scans()...)
	}
	return scans
}

func explain(ctx context.Context, conn *pgx.Conn, options, query string, args ...any) (plan, error) {
	var text []byte
	if err := conn.QueryRow(ctx, "EXPLAIN (FORMAT JSON, VERBOSE"+options+") "+query, args...).Scan(&text); err != nil {
		return plan{}, err
	}
	var plans []struct{ Plan plan }
	if err := json.Unmarshal(text, &plans); err != nil || len(plans) != 1 {
		return plan{}, errors.New("the server sent a plan that cannot be read")
	}
	return plans[0].Plan, nil
}

// operators has pgvector's operator for each metric, in the order in which an index for them is preferred.
var operators = []struct{ metric, sign string }{{"cosine", "<=>"}, {"dot", "<#>"}, {"l2", "<->"}}

// findIndex returns the index by which the planner can order a column, or nil. With sorting made costly, it takes one if it
// can: so views, partitions and partial indexes need no rule of ours. An index may be on the column cast to a width, or to halfvec.
func findIndex(ctx context.Context, conn *pgx.Conn, t source, c *column, metric string) (*Index, error) {
	if c == nil {
		return nil, nil
	}
	var dims int
	var usable bool
	err := conn.QueryRow(ctx, `SELECT EXISTS (SELECT FROM pg_catalog.pg_class c JOIN pg_catalog.pg_am m ON m.oid = c.relam WHERE amname IN ('hnsw', 'ivfflat'))
		AND EXISTS (SELECT FROM pg_catalog.pg_namespace WHERE nspname = $1 AND pg_catalog.has_schema_privilege(oid, 'USAGE'))`, c.extension).Scan(&usable)
	if err != nil || !usable {
		return nil, err
	}
	name, schema := relation.Quote(c.Name), relation.Quote(c.extension)
	err = conn.QueryRow(ctx, fmt.Sprintf("SELECT coalesce((SELECT %s.vector_dims(%s)%s WHERE %[2]s IS NOT NULL LIMIT 1), 0)", schema, name, t.from())).Scan(&dims)
	if err != nil || dims == 0 {
		return nil, err
	}
	types, err := vectorTypes(ctx, conn, c)
	if err != nil {
		return nil, err
	}
	if err := conn.PgConn().Exec(ctx, "SAVEPOINT planning; SET LOCAL enable_sort = off; SET LOCAL jit = off").Close(); err != nil {
		return nil, err
	}
	var found []*Index
	for _, op := range operators {
		for i, typeName := range slices.Concat(types[:1], types) {
			indexed := name
			if i > 0 {
				indexed = fmt.Sprintf("%s::%s.%s(%d)", name, schema, typeName, dims)
			}
			x := &Index{conn: conn, column: *c, dims: dims, info: index.Info{Metric: op.metric},
				ordered: fmt.Sprintf("%s ORDER BY %s OPERATOR(%s.%s) $1::%[3]s.%[5]s LIMIT ", t.from(), indexed, schema, op.sign, typeName)}
			if ok, err := x.describe(ctx); err != nil {
				return nil, err
			} else if ok {
				found = append(found, x)
				break
			}
		}
	}
	if err := conn.PgConn().Exec(ctx, "ROLLBACK TO planning").Close(); err != nil || found == nil {
		return nil, err
	}
	return found[max(0, slices.IndexFunc(found, func(x *Index) bool { return x.info.Metric == metric }))], nil
}

// vectorTypes returns the column's own type, and then halfvec if this pgvector has it.
func vectorTypes(ctx context.Context, conn *pgx.Conn, c *column) ([]string, error) {
	if c.DType == "float16" {
		return []string{"halfvec"}, nil
	}
	var has bool
	if err := conn.QueryRow(ctx, "SELECT pg_catalog.to_regtype($1) IS NOT NULL", relation.Quote(c.extension)+".halfvec").Scan(&has); !has {
		return []string{"vector"}, err
	}
	return []string{"vector", "halfvec"}, nil
}

// The most that pgvector allows for hnsw.ef_search, and the lists of an IVFFlat index by default.
const maxSearchWidth, defaultLists = 1000, 100

// describe fills in the index's kind and its width in this session, if the plan of its query uses one of pgvector's.
func (x *Index) describe(ctx context.Context) (bool, error) {
	p, err := explain(ctx, x.conn, "", x.query(1), literal(slices.Repeat([]float32{1}, x.dims)))
	if err != nil || p.scans() == nil {
		return false, err
	}
	scan, info := p.scans()[0], &x.info
	var method string
	err = x.conn.QueryRow(ctx, `SELECT amname::text, coalesce((SELECT option_value::int FROM pg_catalog.pg_options_to_table(reloptions) WHERE option_name = 'lists'), $3)
		FROM pg_catalog.pg_class c JOIN pg_catalog.pg_am m ON m.oid = relam JOIN pg_catalog.pg_namespace n ON n.oid = relnamespace
		WHERE nspname = $1 AND relname = $2`, scan.Schema, scan.Index, defaultLists).Scan(&method, &info.Lists)
	switch method {
	case "hnsw":
		info.Setting, info.MaxWidth, info.Lists = "hnsw.ef_search", maxSearchWidth, 0
	case "ivfflat":
		info.Setting, info.MaxWidth = "ivfflat.probes", info.Lists
	default:
		return false, err
	}
	info.Kind = fmt.Sprintf("%s %s", method, scan.Index)
	return true, x.conn.QueryRow(ctx, "SELECT pg_catalog.current_setting($1)::int", info.Setting).Scan(&info.Width)
}
