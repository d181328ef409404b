package pickle

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"example.com/embedverify/internal/read/limit"
	"example.com/embedverify/internal/read/table"
	"example.com/embedverify/internal/read/unpickle"
)

// An entry is what LangChain keeps of a row.
type entry struct {
	id, text unpickle.Value
	metadata *unpickle.Dict
}

// entries returns each row's under FAISS's id for it, and the keys of their metadata.
func (st store) entries() (byLabel map[string]entry, keys []string) {
	l := &layout{document: st.document}
	byID, seen := map[string]entry{}, map[string]bool{}
	spell := func(v unpickle.Value) string {
		if s, ok := v.(unpickle.String); ok {
			return string(s)
		}
		return l.name(v)
	}
	for i, id := range st.documents.Keys {
		e := entry{id, st.documents.Values[i], &unpickle.Dict{}}
		if o, ok := e.text.(*unpickle.Object); ok {
			e.text = o.Attributes().Get("page_content")
			metadata, _ := st.resolve(o.Attributes().Get("metadata")) // what cannot be read has no keys
			if d, ok := metadata.(*unpickle.Dict); ok {
				e.metadata = d
			}
		}
		for _, key := range sample(e.metadata.Keys) {
			if name, ok := key.(unpickle.String); ok && !seen[string(name)] && len(keys) < limit.Keys {
				seen[string(name)], keys = true, append(keys, string(name))
			}
		}
		byID[spell(id)] = e
	}
	byLabel = make(map[string]entry, len(st.ids.Keys))
	for i, label := range st.ids.Keys {
		if e, ok := byID[spell(st.ids.Values[i])]; ok {
			byLabel[spell(label)] = e
		}
	}
	return byLabel, slices.DeleteFunc(keys, table.IsVectorName)
}

// join gives an index's table the columns "id" and "document", and one for each key of the metadata.
func (st store) join(s *table.Scan, index table.Table) table.Table {
	byLabel, keys := st.entries()
	more := table.Fields{{Name: "id", Kind: table.Text, Key: true}, {Name: "document", Kind: table.Text}}
	for _, key := range keys {
		if key == "id" || key == "document" {
			key = "metadata." + key
		}
		more = append(more, table.Field{Name: key, Kind: table.Text})
	}
	label := slices.IndexFunc(index.Fields, func(f table.Field) bool { return f.Key })
	var (
		row    entry
		c      table.Cell
		failed error
	)
	cells := &filler{document: st.document}
	t := index.With(more, label, func(column int) *table.Cell {
		v := at(unpickle.Tuple{row.id, row.text}, column)
		if k := column - (len(more) - len(keys)); k >= 0 {
			v = row.metadata.Get(keys[k])
		}
		if err := cells.fill(&c, v); err != nil {
			failed = cmp.Or(failed, fmt.Errorf("row %d: %q: %w", s.Rows, more[column].Name, err))
			return c.SetNull()
		}
		return &c
	})
	if t.Fields[label].Name, t.Fields[label].Key = "faiss_id", false; !wantsColumns(s) {
		return t
	}
	const stale = "so the index and LangChain's documents were not saved together"
	t.Next = func() error {
		switch err := cmp.Or(failed, index.Next()); {
		case errors.Is(err, io.EOF) && s.Rows != len(st.ids.Keys):
			return fmt.Errorf("there are %d documents for %d vectors, %s", len(st.ids.Keys), s.Rows, stale)
		case err != nil:
			return err
		}
		var ok bool
		if row, ok = byLabel[index.Cell(label).String()]; !ok {
			return fmt.Errorf("row %d has no document, %s", s.Rows, stale)
		}
		return nil
	}
	return t
}
