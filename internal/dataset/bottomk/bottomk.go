// Package bottomk draws a uniform sample of the distinct things in a stream: those whose hashes are the k lowest.
// The sample is the same however the stream is ordered, or split and joined again.
package bottomk

import (
	"cmp"
	"slices"
)

// A Sample holds up to K items, by rising key.
type Sample[V any] struct {
	K     int
	Items []Item[V]
}

// An Item is a thing, and its hash.
type Item[V any] struct {
	Key   uint64
	Value V
}

// Wants reports whether a key is low enough to be in the sample. It is cheap enough to guard Offer in a hot loop.
func (s *Sample[V]) Wants(key uint64) bool {
	return len(s.Items) < s.K || s.K > 0 && key <= s.Items[s.K-1].Key
}

// Has reports whether a key is in the sample.
func (s *Sample[V]) Has(key uint64) bool {
	_, found := s.search(key)
	return found
}

func (s *Sample[V]) search(key uint64) (at int, found bool) {
	return slices.BinarySearchFunc(s.Items, key, func(item Item[V], key uint64) int { return cmp.Compare(item.Key, key) })
}

// Offer returns the value of a key, for the caller to fill or change, and whether the key is new. The value is nil if the key is too high.
func (s *Sample[V]) Offer(key uint64) (value *V, fresh bool) {
	if !s.Wants(key) {
		return nil, false
	}
	at, found := s.search(key)
	if !found {
		s.Items = slices.Insert(s.Items[:min(len(s.Items), s.K-1)], at, Item[V]{Key: key})
	}
	return &s.Items[at].Value, !found
}
