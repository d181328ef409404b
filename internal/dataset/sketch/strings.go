package sketch

// packedStrings is a list of strings in one block of memory, which the collector need
// not scan. It takes no room until one is not empty.
type packedStrings struct {
	bytes []byte
	ends  []int
}

// set gives string i, which must come after all those given so far.
func (t *packedStrings) set(i int, s string) {
	if s == "" {
		return
	}
	for len(t.ends) < i {
		t.ends = append(t.ends, len(t.bytes))
	}
	t.bytes = append(t.bytes, s...)
	t.ends = append(t.ends, len(t.bytes))
}

func (t *packedStrings) span(i int) []byte {
	switch {
	case i >= len(t.ends):
		return nil
	case i == 0:
		return t.bytes[:t.ends[0]]
	}
	return t.bytes[t.ends[i-1]:t.ends[i]]
}

func (t *packedStrings) at(i int) string  { return string(t.span(i)) }
func (t *packedStrings) empty(i int) bool { return len(t.span(i)) == 0 }

// pick returns the given strings, or nil if the list has none.
func (t *packedStrings) pick(which []int) []string {
	if len(t.ends) == 0 {
		return nil
	}
	picked := make([]string, len(which))
	for k, i := range which {
		picked[k] = t.at(i)
	}
	return picked
}
