package gate

import (
	"iter"

	"github.com/cespare/xxhash/v2"

	"example.com/embedverify/internal/dataset/bottomk"
	"example.com/embedverify/internal/dataset/sketch"
)

// groupSample counts the rows of some groups, by the hashes of their names.
type groupSample struct{ bottomk.Sample[int] }

const sampledGroups = 4096

func sampleGroups(names iter.Seq[string]) *groupSample {
	s := &groupSample{bottomk.Sample[int]{K: sampledGroups}}
	for name := range names {
		if name != "" {
			s.add(xxhash.Sum64String(name), 1)
		}
	}
	return s
}

func (s *groupSample) add(group uint64, rows int) {
	if size, _ := s.Offer(group); size != nil {
		*size += rows
	}
}

// meanSize is 0 if no row has a group.
func (s *groupSample) meanSize() float64 {
	total := 0
	for _, item := range s.Sorted() {
		total += item.Value
	}
	return float64(total) / float64(max(1, len(s.Items)))
}

// groupSizeIn returns the mean size of a sample of a table's groups.
func groupSizeIn(l *sketch.Table) float64 {
	if !l.Grouped {
		return 0
	}
	all := groupSample{bottomk.Sample[int]{K: sampledGroups}}
	for some := range groupsIn(l, struct{}{}) {
		for _, item := range some {
			all.add(item.Key, item.Value)
		}
	}
	return all.meanSize()
}

var groupsIn = sketch.Pass("sizes of groups", func(p *sketch.Part, _ struct{}) []bottomk.Item[int] {
	return sampleGroups(func(yield func(string) bool) {
		for i := range p.Entries {
			if !yield(p.Now.Group(i)) {
				return
			}
		}
	}).Sorted()
})
