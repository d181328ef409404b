package postgres

import (
	"context"
	"slices"
	"strings"

	"github.com/jackc/pgx/v5"

	"example.com/embedverify/internal/read/store/relation"
)

// A source is a table or a view.
type source struct {
	OID          uint32
	Schema, Name string
	OnRequest    bool
	// These five have an entry for each column that the user may select. Keys has its place in the primary key, from 1, or else 0.
	Names, Types, TypeSchemas []string
	Arrays                    []bool
	Keys                      []int32
	// KeyLength counts the columns of the primary key, and Withheld names those that the user may not select.
	KeyLength int
	Withheld  []string
}

// list looks through domains and arrays to the type of the elements. Views and partitions repeat other tables, so
// they are read only on request. So is a table that the user may not select from, whose reading gives the server's refusal.
func list(ctx context.Context, conn *pgx.Conn) ([]source, error) {
	rows, _ := conn.Query(ctx, `
		SELECT c.oid, n.nspname::text, c.relname::text, c.relkind NOT IN ('r', 'p') OR c.relispartition OR bool_and(may.nothing),
			array_agg(a.attname::text ORDER BY a.attnum) FILTER (WHERE shown),
			array_agg(coalesce(e.typname, t.typname)::text ORDER BY a.attnum) FILTER (WHERE shown),
			array_agg(tn.nspname::text ORDER BY a.attnum) FILTER (WHERE shown),
			array_agg(e.oid IS NOT NULL ORDER BY a.attnum) FILTER (WHERE shown),
			array_agg(coalesce(array_position(k.conkey, a.attnum), 0) ORDER BY a.attnum) FILTER (WHERE shown),
			coalesce(max(cardinality(k.conkey)), 0), array_agg(a.attname::text ORDER BY a.attnum) FILTER (WHERE NOT shown)
		FROM pg_catalog.pg_class c
		JOIN pg_catalog.pg_namespace n ON n.oid = c.relnamespace
		JOIN pg_catalog.pg_attribute a ON a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped
		JOIN pg_catalog.pg_type d ON d.oid = a.atttypid
		JOIN pg_catalog.pg_type t ON t.oid = coalesce(nullif(d.typbasetype, 0), d.oid)
		JOIN pg_catalog.pg_namespace tn ON tn.oid = t.typnamespace
		LEFT JOIN pg_catalog.pg_type e ON e.typarray = t.oid
		LEFT JOIN pg_catalog.pg_constraint k ON k.conrelid = c.oid AND k.contype = 'p',
		LATERAL (SELECT NOT pg_catalog.has_any_column_privilege(c.oid, 'SELECT') AS nothing) may,
		LATERAL (SELECT may.nothing OR pg_catalog.has_column_privilege(c.oid, a.attnum, 'SELECT') AS shown) s
		WHERE c.relkind IN ('r', 'p', 'v', 'm', 'f') AND n.nspname !~ '^pg_' AND n.nspname <> 'information_schema'
		GROUP BY n.nspname, c.oid, c.relname, c.relkind, c.relispartition ORDER BY 3, 2`)
	all, err := pgx.CollectRows(rows, pgx.RowToStructByPos[source])                   // which gives the query's error
	return slices.DeleteFunc(all, func(t source) bool { return t.Names == nil }), err // only system columns are granted
}

func (t source) columns() []column {
	columns := make([]column, len(t.Names))
	for i, name := range t.Names {
		columns[i] = columnOf(name, t.Types[i], t.Arrays[i])
		columns[i].Key = t.Keys[i] == 1 && t.KeyLength == 1
		if !t.Arrays[i] && (t.Types[i] == "vector" || t.Types[i] == "halfvec") {
			columns[i].extension = t.TypeSchemas[i]
		}
	}
	return columns
}

func (t source) from() string {
	return " FROM " + relation.Quote(t.Schema) + "." + relation.Quote(t.Name)
}

// order is that of the primary key, if the user may select it. A table has no order of its own, and an update moves a row.
func (t source) order() string {
	keys := make([]string, t.KeyLength)
	for i, place := range t.Keys {
		if place > 0 { // with the table's name, or it would mean the selected text
			keys[place-1] = relation.Quote(t.Name) + "." + relation.Quote(t.Names[i])
		}
	}
	if len(keys) == 0 || slices.Contains(keys, "") {
		return ""
	}
	return " ORDER BY " + strings.Join(keys, ", ")
}

// filtered reports whether row security may hide rows of the table, or of any under the view. A view reads its
// tables as its owner, or with security_invoker as the user. Policies pass over a table's owner, unless they are forced.
func (t source) filtered(ctx context.Context, conn *pgx.Conn) (filtered bool, err error) {
	err = conn.QueryRow(ctx, `
		WITH RECURSIVE me AS (SELECT oid FROM pg_catalog.pg_roles WHERE rolname = current_user),
		under (relation, reader) AS (
			SELECT $1::oid, oid FROM me
			UNION
			SELECT d.refobjid, CASE WHEN EXISTS (SELECT FROM pg_catalog.pg_options_to_table(v.reloptions)
				WHERE CASE option_name WHEN 'security_invoker' THEN option_value::boolean END) THEN me.oid ELSE v.relowner END
			FROM me, under
			JOIN pg_catalog.pg_class v ON v.oid = under.relation AND v.relkind = 'v'
			JOIN pg_catalog.pg_rewrite w ON w.ev_class = v.oid
			JOIN pg_catalog.pg_depend d ON d.classid = 'pg_catalog.pg_rewrite'::regclass AND d.objid = w.oid
				AND d.refclassid = 'pg_catalog.pg_class'::regclass AND d.refobjid <> v.oid)
		SELECT EXISTS (SELECT FROM under
			JOIN pg_catalog.pg_class c ON c.oid = under.relation AND c.relrowsecurity
			JOIN pg_catalog.pg_roles r ON r.oid = under.reader AND NOT r.rolsuper AND NOT r.rolbypassrls
			WHERE c.relforcerowsecurity OR NOT pg_catalog.pg_has_role(r.oid, c.relowner, 'USAGE'))`, t.OID).Scan(&filtered)
	return filtered, err
}
