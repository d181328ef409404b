package table

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/embedverify/internal/read/cell"
)

// An object of lists of numbers has a row under each key, or, as pandas's
// to_dict("list") writes it, a column. Only the keys can tell.
var (
	columnKey = regexp.MustCompile(`(?i)^((dim|dimension|feat|feature|f|col|column|pc|component)[._ -]?\d+|[xyz])$`)
	vagueStem = regexp.MustCompile(`(?i)^(|[cdehvxz]|emb|embedding|vec|vector|latent|hidden|unit|val|value|var|pca|umap|tsne)[._ -]?$`)
)

// AreDimensions reports whether every key is a name such as dim_7.
func AreDimensions(keys []string) bool {
	return !slices.ContainsFunc(keys, func(key string) bool { return !columnKey.MatchString(key) })
}

// AreCounted reports whether the keys are 0, 1, 2, … or v1, v2, v3, …, which may number anything.
func AreCounted(keys []string) bool {
	if len(keys) == 0 {
		return false
	}
	stem, _ := Stem(keys[0])
	var numbers []float64
	for _, key := range keys {
		n, err := strconv.Atoi(strings.TrimPrefix(key, stem))
		if err != nil {
			return false
		}
		numbers = append(numbers, float64(n))
	}
	slices.Sort(numbers)
	return vagueStem.MatchString(stem) && cell.IsCount(numbers)
}
