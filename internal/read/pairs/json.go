package pairs

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/limit"
)

// readJSON reads one value, or one a line: records, a list of them, an object by query, or a list of lists.
func readJSON(r io.Reader) (*file, error) {
	d, f := json.NewDecoder(io.LimitReader(r, limit.JSONObject)), &file{}
	d.UseNumber()
	var values []any
	for {
		var v any
		if err := d.Decode(&v); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, fmt.Errorf("expected JSON of at most %d GiB: %w", limit.JSONObject>>30, err)
		}
		values = append(values, v)
	}
	if d.InputOffset() > limit.JSONObject-limit.Line {
		return nil, fmt.Errorf("JSON is held in memory, and is limited to %d GiB; save it in TREC's form", limit.JSONObject>>30)
	}
	if list, ok := values[0].([]any); ok && len(values) == 1 {
		values = list
	}
	for _, v := range values {
		if err := f.addValue(v); err != nil {
			return nil, err
		}
	}
	if f.lists != nil && f.pairs != nil {
		return nil, errors.New("it has both lists and objects")
	}
	return f, nil
}

func (f *file) addValue(v any) error {
	switch v := v.(type) {
	case []any:
		list := []string{}
		for _, item := range v {
			_, quoted := item.(string)
			if f.quoted, list = f.quoted || quoted, append(list, text(item)); text(item) == "" {
				return fmt.Errorf("list %d holds something that is neither an id nor a number", len(f.lists))
			}
		}
		f.lists = append(f.lists, list)
		return nil
	case map[string]any:
		if p, rows := recordOf(v); p[query] != "" && rows != nil {
			return f.addRows(p, rows)
		}
		for _, id := range slices.Sorted(maps.Keys(v)) {
			if text(v[id]) != "" {
				return fmt.Errorf(`%s holds one value; expected a list or an object of rows for each query, or records with the keys "query_id" and "doc_id"`, cell.Quote(id))
			}
			if err := f.addRows(pair{query: id}, v[id]); err != nil {
				return err
			}
		}
		return nil
	}
	return errors.New("expected an object or a list for each query")
}

// recordOf returns the fields that an object's keys name, and the value under the name of the row.
func recordOf(object map[string]any) (p pair, rows any) {
	keys := slices.Sorted(maps.Keys(object))
	for f, at := range placesOf(keys) {
		if at < 0 {
			continue
		}
		if p[f] = text(object[keys[at]]); field(f) == row {
			rows = object[keys[at]]
		}
	}
	return p, rows
}

// addRows adds a query's rows: one id, an object of scores by id, or a list of ids, records or [id, score].
func (f *file) addRows(p pair, rows any) error {
	before := len(f.pairs)
	switch rows := rows.(type) {
	case map[string]any:
		for _, id := range slices.Sorted(maps.Keys(rows)) {
			f.pairs = append(f.pairs, pair{query: p[query], row: id, score: text(rows[id])})
			if text(rows[id]) == "" {
				return fmt.Errorf("%s: expected a number; the object must map each query to its rows", f.pairs[len(f.pairs)-1])
			}
		}
	case []any:
		for i, item := range rows {
			one := pair{row: text(item)}
			if object, ok := item.(map[string]any); ok {
				one, _ = recordOf(object)
			} else if two, ok := item.([]any); ok && len(two) == 2 {
				one = pair{row: text(two[0]), score: text(two[1])}
			}
			one[query], one[rank] = p[query], strconv.Itoa(i)
			f.pairs = append(f.pairs, one)
		}
	case nil:
	default:
		f.pairs = append(f.pairs, p)
	}
	if len(f.pairs) == before {
		f.empty = append(f.empty, p[query])
	}
	return nil
}

// text spells a single value, and is "" for any other.
func text(v any) string {
	switch v := v.(type) {
	case string:
		return v
	case json.Number:
		return v.String()
	case bool:
		return map[bool]string{false: "0", true: "1"}[v]
	}
	return ""
}
