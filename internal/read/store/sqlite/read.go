package sqlite

import (
	"context"
	"database/sql"
	"regexp"
	"slices"
	"strings"
	"sync"

	"example.com/embedverify/internal/read/store/relation"
	"example.com/embedverify/internal/read/table"
)

// Read hands s one table of a database, and returns its name.
func Read(s *table.Scan, tx *sql.Tx, ask table.Ask) (string, error) {
	if err := foreign(s.Context, tx); err != nil {
		return "", err
	}
	tables, err := list(s.Context, tx)
	if err != nil {
		return "", err
	}
	choices := make([]relation.Choice, len(tables))
	for i, t := range tables {
		choices[i] = relation.Choice{Name: t.name, OnRequest: t.onRequest(), Describe: sync.OnceValues(func() (table.Fields, error) { return t.describe(s) })}
	}
	i, err := relation.Choose(s.Request, ask, "table", choices)
	if err != nil {
		return "", err
	}
	fields, err := choices[i].Describe()
	if err != nil {
		return tables[i].name, err
	}
	return tables[i].name, relation.Read(s, fields, func(columns []int) (relation.Cursor, error) {
		if s.Goal == table.Words { // which are ranked by the order in which they were written
			tables[i].keys = nil
		}
		if err := tables[i].warnOfOrder(s); err != nil {
			return nil, err
		}
		return tables[i].query(s.Context, relation.Pick(tables[i].selects, columns), tables[i].order())
	})
}

// A source is a table or a view.
type source struct {
	tx *sql.Tx
	// kind is "table", "view" or "virtual", and module that of a virtual table.
	name, kind, module string
	// selects holds the expression for each field, once they are described.
	selects []string
	// keys holds the columns of the primary key.
	keys []string
}

var (
	usingModule = regexp.MustCompile(`(?i)\susing\s+(\w+)`)
	// vecChunks matches the tables in which sqlite-vec packs many vectors to a cell, and which it does not declare.
	vecChunks = regexp.MustCompile(`_vector_chunks\d\d$`)
)

func list(ctx context.Context, tx *sql.Tx) ([]*source, error) {
	rows, err := tx.QueryContext(ctx, `SELECT l.name, l.type, coalesce(s.sql, '') FROM pragma_table_list l JOIN sqlite_schema s USING (name)
		WHERE l.schema = 'main' AND l.type != 'shadow' AND s.type IN ('table', 'view') AND l.name NOT LIKE 'sqlite\_%' ESCAPE '\' ORDER BY l.name`)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var tables []*source
	for rows.Next() {
		t, definition := &source{tx: tx}, ""
		if err := rows.Scan(&t.name, &t.kind, &definition); err != nil {
			return nil, err
		}
		if using := usingModule.FindStringSubmatch(definition); using != nil && t.kind == "virtual" {
			t.module = strings.ToLower(using[1])
		}
		if !vecChunks.MatchString(t.name) {
			tables = append(tables, t)
		}
	}
	return tables, rows.Err()
}

// onRequest holds back what repeats other tables, as views and indexes of text do.
func (t *source) onRequest() bool { return t.kind != "table" && t.module != "vec0" }

func (t *source) query(ctx context.Context, selects []string, order string) (relation.Cursor, error) {
	query := "SELECT " + strings.Join(selects, ", ") + " FROM " + relation.Quote(t.name) + order
	cursor, err := Query(ctx, t.tx, len(selects), query)
	if err != nil {
		return nil, err
	}
	return cursor, nil
}

// describe judges the columns by their values, since SQLite does not hold them to their types.
func (t *source) describe(s *table.Scan) (table.Fields, error) {
	const columns = "SELECT name FROM pragma_table_xinfo(?) WHERE hidden != 1"
	var names, keys, blobs []string
	for where, into := range map[string]*[]string{"": &names, " AND pk > 0 ORDER BY pk": &keys, " AND type LIKE '%blob%'": &blobs} {
		var err error
		if *into, err = Strings(s.Context, t.tx, columns+where, t.name); err != nil {
			return nil, err
		}
	}
	if t.keys = keys; t.module == "vec0" {
		t.keys = names[:min(1, len(names))]
	}
	if len(keys) == 0 && t.kind == "table" && s.Tags[table.ID].Name != "" && !slices.Contains(names, "rowid") {
		names, keys = append(names, "rowid"), []string{"rowid"}
	}
	for _, name := range names {
		// The plus changes no value, but keeps the driver from parsing dates.
		t.selects = append(t.selects, "+"+relation.Quote(name))
	}
	for _, m := range relation.Members(s.Request, names) {
		expression := relation.Quote(names[m.Column])
		for _, key := range m.Path {
			expression += " ->> '" + strings.ReplaceAll(key, "'", "''") + "'"
		}
		names, t.selects = append(names, m.Name), append(t.selects, expression)
	}
	cursor, err := t.query(s.Context, t.selects, "")
	if err != nil {
		return nil, err
	}
	fields, err := relation.Judge(names, cursor)
	for i := 0; err == nil && i < len(fields); i++ {
		f := &fields[i]
		f.Key = slices.Equal(keys, []string{f.Name}) || t.module == "vec0" && i == 0
		switch {
		case f.Kind == table.Empty && slices.Contains(blobs, f.Name):
			f.Kind = table.Bytes
		case f.Kind == table.Number:
			f.DType = "float64"
		case f.Kind == table.Bytes && t.module == "vec0":
			err = t.describeVec(s.Context, f, &t.selects[i])
		}
	}
	return fields, err
}

// describeVec has sqlite-vec spell out the vectors that are not float32. It marks their type as the value's subtype.
func (t *source) describeVec(ctx context.Context, f *table.Field, expression *string) error {
	const bits, int8s = 224, 225
	column := relation.Quote(f.Name)
	var subtype int
	err := t.tx.QueryRowContext(ctx, "SELECT subtype("+column+") FROM "+relation.Quote(t.name)).Scan(&subtype)
	switch subtype {
	case int8s:
		f.Kind, f.DType, *expression = table.List, "int8", "vec_to_json("+column+")"
	case bits:
		f.Kind, f.DType, *expression = table.List, "bit", "replace(vec_to_json("+column+"), '0', '-1')"
	}
	return err
}
