package jsonfile

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"slices"
	"strconv"

	"example.com/embedverify/internal/read/table"
)

// An embeddings API replies with a list, "data", of items that each have an
// "embedding" and the "index" of their input. They may come in any order.

// maxReply is the most inputs that OpenAI's API takes in a request.
const maxReply = 2048

// index returns the item's place among the inputs, if it is an item of a reply.
func (v value) index() (at int, ok bool) {
	at, err := strconv.Atoi(v.member("index").text)
	return at, err == nil && v.member("embedding").kind != 0
}

// inOrder sorts the items of a reply. Those of several replies that were joined have indices that repeat, and stay as they are.
func inOrder[T interface{ index() (int, bool) }](items []T) []T {
	seen := map[int]bool{}
	for _, item := range items {
		at, ok := item.index()
		if !ok || seen[at] {
			return items
		}
		seen[at] = true
	}
	return slices.SortedFunc(slices.Values(items), func(a, b T) int {
		i, _ := a.index()
		j, _ := b.index()
		return cmp.Compare(i, j)
	})
}

// isBatchLine knows a line of the Batch API's output, which wraps a reply.
func isBatchLine(v value) bool {
	return v.member("custom_id").kind != 0 && v.member("response").kind != 0
}

// fromReplies makes a record of each item of the replies among records, in the order of their inputs.
func fromReplies(next records) records {
	var ready []record
	var loose run
	var ended error
	return func() (r record, err error) {
		for len(ready) == 0 && ended == nil {
			r, ended = next()
			switch at, ok := r.index(); {
			case ended != nil:
				ready = loose.flush()
			case ok && r.member("object").text == "embedding":
				ready = loose.add(at, r)
			default:
				ready = append(loose.flush(), r.unbatched()...)
			}
		}
		if len(ready) == 0 {
			return r, ended
		}
		r, ready = ready[0], ready[1:]
		return r, nil
	}
}

// A run holds items that were saved without their reply. It ends where an index comes again.
type run struct {
	items []record
	seen  map[int]bool
}

// add returns the items of the run that r ends, if it ends one.
func (u *run) add(at int, r record) (ended []record) {
	if u.seen == nil || u.seen[at] || len(u.items) == maxReply {
		ended = u.flush()
		u.seen = map[int]bool{}
	}
	u.items, u.seen[at] = append(u.items, r), true
	return ended
}

func (u *run) flush() (items []record) {
	if items, *u = u.items, (run{}); items == nil {
		return nil
	}
	return inOrder(items)
}

// unbatched returns a record for each item of the reply in r, or r alone if it
// holds none. A request that failed is thus one row without a vector.
func (r record) unbatched() (rows []record) {
	data, name := r.member("data"), r.member("custom_id").text
	batched := isBatchLine(r.value)
	if batched {
		data = r.member("response").member("body").member("data")
	}
	if !data.isArray() || len(data.items) == 0 || data.items[0].member("embedding").kind == 0 {
		if batched {
			r.beside = []value{{key: "input_id", text: name}}
		}
		return []record{r}
	}
	all := inOrder(data.items)
	for i, item := range all {
		row := record{value: r.replacing(&data.items[0], item), line: r.line}
		if id := name; batched {
			if len(all) > 1 {
				id += "/" + strconv.Itoa(i)
			}
			row.beside = []value{{key: "input_id", text: id}}
		}
		rows = append(rows, row)
	}
	return rows
}

// replacing returns a copy of v in which the list that begins with first holds only item.
func (v value) replacing(first *value, item value) value {
	if len(v.items) > 0 && &v.items[0] == first {
		v.items = []value{item}
	} else if v.isObject() {
		v.items = slices.Clone(v.items)
		for i, member := range v.items {
			v.items[i] = member.replacing(first, item)
		}
	}
	return v
}

// nanoID is the key of a row's id in nano-vectordb.
const nanoID = "__id__"

// readNano reads what nano-vectordb saves: a record for each row in "data", and
// all the vectors in "matrix", as float32 in base64.
func readNano(s *table.Scan, root value) error {
	dims, _ := strconv.Atoi(root.member("embedding_dim").text) // 0 fits no matrix
	items := root.member("data").items
	matrix, err := base64.StdEncoding.DecodeString(root.member("matrix").text)
	if err != nil {
		return fmt.Errorf("the matrix is not base64: %w", err)
	}
	size := len(matrix) / max(1, len(items))
	if size*len(items) != len(matrix) || len(items) > 0 && size != 4*dims {
		return fmt.Errorf("the matrix has %d bytes, which is not %d rows of %d float32 values", len(matrix), len(items), dims)
	}
	s.Column.Name, s.DType = cmp.Or(s.Column.Name, "matrix"), "float32"
	next := records(nil).after(collection{items: items}.records()...)
	return readRecords(s, func() (record, error) {
		r, err := next()
		if err == nil {
			r.beside, matrix = []value{{key: "matrix", text: base64.StdEncoding.EncodeToString(matrix[:size])}}, matrix[size:]
		}
		return r, err
	})
}
