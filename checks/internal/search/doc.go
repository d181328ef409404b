// Package search holds the checks of a search: of its queries, its index and its relevance.
package search
