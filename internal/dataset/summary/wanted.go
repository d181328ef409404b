package summary

// wanted gathers the finite rows that have one of some ids.
type wanted struct {
	// Rows and their numbers, in the input's order.
	Index []int
	Rows  []Row

	ids map[string]bool
}

func newWanted(ids []string) wanted {
	w := wanted{ids: make(map[string]bool, len(ids))}
	for _, id := range ids {
		w.ids[id] = true
	}
	return w
}

func (w *wanted) offer(at int, r Row) {
	if w.ids[r.ID] {
		delete(w.ids, r.ID) // a repeat is refused once all the rows are read
		w.Index, w.Rows = append(w.Index, at), append(w.Rows, r.Clone())
	}
}

func (w *wanted) merge(next wanted, offset int) {
	for _, at := range next.Index {
		w.Index = append(w.Index, offset+at)
	}
	w.Rows = append(w.Rows, next.Rows...)
}
