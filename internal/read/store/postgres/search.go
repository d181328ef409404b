package postgres

import (
	"context"
	"errors"
	"fmt"
	"strconv"

	"github.com/jackc/pgx/v5"

	"example.com/embedverify/internal/read/store/relation"
	"example.com/embedverify/internal/read/table"
	"example.com/embedverify/internal/retrieval/index"
)

// An Index is one of pgvector's, which the server is asked to search. Each call is one read-only transaction.
type Index struct {
	conn    *pgx.Conn
	address Address
	info    index.Info
	column  column
	dims    int
	// ordered is a query from FROM up to the number after LIMIT. Its one parameter is the vector.
	ordered string
}

// OpenIndex returns the index on the vectors that a request would read, or nil. Of several, it prefers one for the metric.
func OpenIndex(ctx context.Context, a Address, r table.Request, ask table.Ask, metric string, own bool) (x *Index, err error) {
	conn, t, err := a.begin(ctx, r, ask)
	if conn == nil {
		return nil, err
	}
	if chosen := errors.New("the column is chosen"); err == nil {
		err = t.read(&table.Scan{Context: ctx, Request: r}, conn, func(_ []column, vector *column) (_ relation.Cursor, err error) {
			if x, err = findIndex(ctx, conn, t, vector, metric); err != nil {
				return nil, err
			}
			return nil, chosen
		})
		if errors.Is(err, chosen) { // the transaction would otherwise lie idle through the exact search
			_, err = conn.Exec(ctx, "ROLLBACK")
		}
	}
	if err != nil || x == nil {
		conn.Close(context.WithoutCancel(ctx))
		return nil, err
	}
	x.address, x.info.Name, x.info.Own = a, a.String(), own
	return x, nil
}

// Info implements [index.Index].
func (x *Index) Info() index.Info { return x.info }

// Close implements [index.Index].
func (x *Index) Close() error { return x.conn.Close(context.Background()) }

// query is what an application would ask, but for the columns that it selects.
func (x *Index) query(k int) string {
	return "SELECT " + x.column.expression + x.ordered + strconv.Itoa(k)
}

// literal spells a vector as pgvector reads it.
func literal(vector []float32) string {
	text := []byte{'['}
	for _, value := range vector {
		text = append(strconv.AppendFloat(text, float64(value), 'g', -1, 32), ',')
	}
	return string(append(text[:len(text)-1], ']'))
}

// at calls do in a transaction that has the request's width.
func (x *Index) at(ctx context.Context, r index.Request, do func() error) error {
	if len(r.Queries) > 0 && len(r.Queries[0]) != x.dims {
		return fmt.Errorf("%s has %d dimensions, but the queries have %d", x.info.Name, x.dims, len(r.Queries[0]))
	}
	err := x.conn.PgConn().Exec(ctx, fmt.Sprintf("BEGIN READ ONLY; SET LOCAL %s = %d", x.info.Setting, r.Width)).Close()
	if err == nil {
		err = do()
	}
	if _, ended := x.conn.Exec(ctx, "ROLLBACK"); err == nil {
		err = ended
	}
	if err != nil {
		return fmt.Errorf("%s: %w", x.info.Name, x.address.withoutPassword(err))
	}
	return nil
}

// Search implements [index.Index]. A hit is known by its vector, which needs no key, and stays true if rows are added meanwhile.
func (x *Index) Search(ctx context.Context, r index.Request) ([][]index.Hit, error) {
	hits := make([][]index.Hit, len(r.Queries))
	return hits, x.at(ctx, r, func() error {
		var room scratch
		for i, q := range r.Queries {
			result := x.conn.PgConn().ExecParams(ctx, x.query(r.K), [][]byte{[]byte(literal(q))}, nil, nil, []int16{pgx.BinaryFormatCode}).Read()
			if result.Err != nil {
				return result.Err
			}
			for _, row := range result.Rows {
				if len(row) != 1 || row[0] == nil { // a scan of the table puts the nulls last
					continue
				}
				if err := x.column.decode(&room, new(table.Cell), row[0]); err != nil || len(room.values) != x.dims {
					return errWire
				}
				vector := make([]float32, x.dims)
				for j, value := range room.values {
					vector[j] = float32(value)
				}
				hits[i] = append(hits[i], index.Hit{Vector: vector})
			}
		}
		return nil
	})
}

// Bypassed implements [index.Server].
func (x *Index) Bypassed(ctx context.Context, r index.Request) (bypassed bool, err error) {
	err = x.at(ctx, r, func() error {
		p, err := explain(ctx, x.conn, "", x.query(r.K), literal(r.Queries[0]))
		bypassed = p.scans() == nil
		return err
	})
	return bypassed, err
}

// Candidates implements [index.Server]. It lets each scan run to its end, and reads from the plan how many rows came of it.
func (x *Index) Candidates(ctx context.Context, r index.Request) (c index.Candidates, err error) {
	err = x.at(ctx, r, func() error {
		// An iterative scan would go on past the width.
		const wholly = `SET LOCAL enable_sort = off; SET LOCAL jit = off;
			SELECT pg_catalog.set_config(name, 'off', true) FROM pg_catalog.pg_settings WHERE name IN ('hnsw.iterative_scan', 'ivfflat.iterative_scan')`
		if err := x.conn.PgConn().Exec(ctx, wholly).Close(); err != nil {
			return err
		}
		for _, q := range r.Queries {
			p, err := explain(ctx, x.conn, ", ANALYZE, TIMING OFF", "SELECT"+x.ordered+"ALL", literal(q))
			if err != nil {
				return err
			}
			for _, scan := range p.scans() {
				c.Live += (scan.Rows + scan.Removed) / float64(len(r.Queries))
			}
			c.Kept += p.Rows / float64(len(r.Queries))
			c.Scans = len(p.scans())
		}
		return nil
	})
	return c, err
}
