package chroma

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strconv"

	"example.com/embedverify/internal/read/store/sqlite"
)

// settings are what the version of Chroma and the collection's configuration decide.
type settings struct {
	metric string
	// The widths of a search and of the search that links a new row, and the links of a row in an upper layer.
	searchWidth, buildWidth, degree int
	// widthName is what the version calls the first.
	widthName string
	// listsByID marks the versions before 0.5.9, whose collection.get() is in the order of the ids.
	listsByID bool
}

func (s settings) kind() string { return fmt.Sprintf("HNSW%d", s.degree) }

// A store tells its version by the last migration of its metadata. These two came with the order of adding, and with 1.0.
const addingOrderMigration, rustMigration = 4, 5

// configured reads the settings.
func (c collection) configured(ctx context.Context, tx *sql.Tx) (settings, error) {
	columns, err := columnsOf(ctx, tx, "collections")
	value := func(query string, args ...any) string {
		values, failed := sqlite.Strings(ctx, tx, "SELECT coalesce(("+query+"), '')", args...)
		err = cmp.Or(err, failed)
		return cmp.Or(values...)
	}
	inJSON := func(column, path string) string {
		if !slices.Contains(columns, column) {
			return ""
		}
		return value("SELECT nullif("+column+", '') ->> ? FROM collections WHERE id = ?", path, c.id)
	}
	// setting looks in each place where some version keeps one. Those that are not in force hold the default.
	setting := func(inSchema, inConfig, inMetadata, usual string) string {
		return cmp.Or(cmp.Or(slices.DeleteFunc([]string{
			inJSON("schema_str", `$.keys."#embedding".float_list.vector_index.config.`+inSchema),
			inJSON("config_json_str", "$.vector_index.hnsw."+inConfig),
			value("SELECT coalesce(str_value, int_value) FROM segment_metadata WHERE segment_id = ? AND key = ?", c.vectors, "hnsw:"+inMetadata),
		}, func(s string) bool { return s == usual })...), usual)
	}
	number := func(name, inMetadata, usual string) int {
		n, failed := strconv.ParseUint(setting("hnsw."+name, name, inMetadata, usual), 10, 31)
		if failed != nil {
			err = cmp.Or(err, errors.New("the store is damaged: the setting "+name+" is no count"))
		}
		return int(n)
	}
	migration, _ := strconv.Atoi(value("SELECT max(version) FROM migrations WHERE dir = 'metadb'"))
	s, usualWidth := settings{widthName: "ef_search", listsByID: migration < addingOrderMigration}, "100"
	if migration < rustMigration { // the default was first 10, and later versions note theirs
		s.widthName, usualWidth = "hnsw:search_ef", cmp.Or(inJSON("config_json_str", "$.hnsw_configuration.ef_search"), "10")
	}
	s.metric = map[string]string{"l2": "l2", "cosine": "cosine", "ip": "dot"}[setting("space", "space", "space", "l2")]
	s.searchWidth, s.buildWidth = number("ef_search", "search_ef", usualWidth), number("ef_construction", "construction_ef", "100")
	s.degree = number("max_neighbors", "M", "16")
	return s, err
}
