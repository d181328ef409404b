// Package bottomk draws a uniform sample of the distinct things in a stream: those whose hashes are the k lowest.
// The sample is the same however the stream is ordered, or split and joined again.
package bottomk

import (
	"cmp"
	"slices"
)

// A Sample holds the items with the K lowest keys.
type Sample[V any] struct {
	K int
	// Items are in no order, and may be a few too many, until [Sample.Sorted] is called: to sort now and then is cheaper than to keep order.
	Items []Item[V]

	// places finds each key among the items. Once the sample is full, no key over ceiling can enter it.
	places  map[uint64]int
	full    bool
	ceiling uint64
}

// An Item is a thing, and its hash.
type Item[V any] struct {
	Key   uint64
	Value V
}

// A sample is sorted once it has one item in slack too many.
const slack = 16

// Wants reports whether a key may be low enough for the sample. It is cheap enough to guard Offer in a hot loop.
func (s *Sample[V]) Wants(key uint64) bool { return s.K > 0 && (!s.full || key <= s.ceiling) }

// Has reports whether a key is among the items.
func (s *Sample[V]) Has(key uint64) bool {
	if s.places == nil {
		s.places = make(map[uint64]int, len(s.Items))
		for at, item := range s.Items {
			s.places[item.Key] = at
		}
	}
	_, found := s.places[key]
	return found
}

// Offer returns the value of a key, for the caller to fill or change at once, and whether the key is new. The value is nil if the key is too high.
func (s *Sample[V]) Offer(key uint64) (value *V, fresh bool) {
	if len(s.Items) > s.K+s.K/slack {
		s.Sorted()
	}
	if !s.Wants(key) {
		return nil, false
	}
	if fresh = !s.Has(key); fresh {
		s.places[key], s.Items = len(s.Items), append(s.Items, Item[V]{Key: key})
	}
	return &s.Items[s.places[key]].Value, fresh
}

// Sorted returns the sample, by rising key.
func (s *Sample[V]) Sorted() []Item[V] {
	slices.SortFunc(s.Items, func(a, b Item[V]) int { return cmp.Compare(a.Key, b.Key) })
	if s.places, s.full = nil, s.K > 0 && len(s.Items) >= s.K; s.full {
		s.Items, s.ceiling = slices.Delete(s.Items, s.K, len(s.Items)), s.Items[s.K-1].Key
	}
	return s.Items
}
