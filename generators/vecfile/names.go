package vecfile

import (
	"errors"
	"fmt"
	"regexp"

	"example.com/embedverify/internal/suggest"
)

// The names that columns usually have. A prefix such as "metadata." or "true_" may come before one.
var (
	labelName  = regexp.MustCompile(`(?i)^(.*[._ -])?(labels?|class(es)?|category|targets?)([._ -]?(name|text))?$|^y$`)
	textName   = regexp.MustCompile(`(?i)^(.*[._ -])?(text|sentence|document|content|review|body|passage)$`)
	wordName   = regexp.MustCompile(`(?i)^(words?|tokens?|terms?|vocab|vocabulary|keys?|names?|\(key\))$`)
	indexName  = regexp.MustCompile(`(?i)^(.*[._ -])?(ids?|idx|index|indices|uid|uuid)$|^(|#|row|\(?key\)?|no\.?|unnamed: \d+|__index_level_\d+__|level_\d+)$|(?-i:[a-z]I[dD]$)`)
	vectorName = regexp.MustCompile(`(?i)^(.*[._ -])?(embeddings?|vectors?|emb|vec)$`)
	tokenName  = regexp.MustCompile(`(?i)^(.*[._ -])?(mask|tokens|offsets|shape|neighbou?rs)$`)
)

// isNotDimension reports whether a name is that of an index, an id, a label or a tokeniser's output.
func isNotDimension(name string) bool {
	return indexName.MatchString(name) || labelName.MatchString(name) || tokenName.MatchString(name)
}

var (
	errNoColumn = errors.New("there is no such column")
	errSeveral  = errors.New("there are several sets of vectors")
)

func noSuchColumn(flag, name string, known []string) error {
	shown := make([]string, len(known))
	for i, k := range known {
		shown[i] = quoted(k)
	}
	file := ""
	if flag == "--labels" {
		file = " or file"
	}
	return fmt.Errorf("%s names %q, but %w%s; the file holds %s%s", flag, name, errNoColumn, file, listed(shown), suggest.Hint(name, known))
}

func several(candidates []string) error {
	return fmt.Errorf("%w: %s; choose one with --column", errSeveral, listed(candidates))
}
