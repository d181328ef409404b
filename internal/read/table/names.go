package table

import (
	"regexp"
	"slices"
)

// The names that columns usually have. A prefix such as "metadata." or "true_" may come before one.
var (
	labelName = regexp.MustCompile(`(?i)^(.*[._ -])?(labels?|class(es)?|category|targets?)([._ -]?(name|text))?$|^y$`)
	textName  = regexp.MustCompile(`(?i)^(.*[._ -])?(text|sentence|document|content|review|body|passage)$|^(text|sentence|document|content|passage|chunk)s$`)
	wordName  = regexp.MustCompile(`(?i)^(words?|tokens?|terms?|vocab|vocabulary|keys?|names?|\(key\))$`)
	indexName = regexp.MustCompile(`(?i)^(.*[._ -])?(ids?|idx|index|indices|uid|uuid)(__)?$|` +
		`^(|#|row|\(?key\)?|no\.?|unnamed: \d+|__index_level_\d+__|level_\d+)$|(?-i:[a-z]I[dD]$)`)
	keyName   = regexp.MustCompile(`(?i)^_*(ids?|keys?|words?)_*$`)
	groupName = regexp.MustCompile(`(?i)^(.*\.)?(groups?|doc|document|source|parent)([_ -]?ids?)?$`)
	fileName  = regexp.MustCompile(`(?i)^(.*[._ -])?(file(_?name)?s?|paths?|urls?)$`)
	tokenName = regexp.MustCompile(`(?i)^(.*[._ -])?(mask|tokens|offsets|shape|neighbou?rs)$`)
	// blobName is for bytes that are something else than vectors.
	blobName = regexp.MustCompile(`(?i)(image|img|audio|thumbnail|jpe?g|png|hash|sha\d*|md5|digest)([._ -](bytes|data))?$`)

	vectorName      = regexp.MustCompile(`(?i)^(.*[._ -])?(embeddings?|vectors?|emb|vec)(?:[._ -](?:json|blob|bytes|b64|base64|str)|(\.\w+))?$`)
	plainVectorName = regexp.MustCompile(`(?i)^(.*\.)?(embeddings?|vectors?|emb|vec)$`)
	// asideName is for what is saved beside the vectors, under a name like theirs.
	asideName = regexp.MustCompile(`(?i)^(.*\.)?(has|is|token|sparse)[_ -]`)
	listName  = regexp.MustCompile(`(?i)^(values|features)$`)
)

func nameIn(pattern *regexp.Regexp) func(Field) bool {
	return func(f Field) bool { return pattern.MatchString(f.Name) }
}

// IsAside reports whether a name is that of an index, an id, a label or a tokeniser's output.
func IsAside(name string) bool {
	return indexName.MatchString(name) || labelName.MatchString(name) || tokenName.MatchString(name)
}

// IsLabelName reports whether labels usually have the name.
func IsLabelName(name string) bool { return labelName.MatchString(name) }

// IsVectorName reports whether a name is "embedding" or the like.
func IsVectorName(name string) bool { return Field{Name: name}.claim() > 0 }

// IsUsualName reports whether a column of labels, ids, groups, words or documents usually has the name.
func IsUsualName(name string) bool {
	usual := []*regexp.Regexp{labelName, textName, indexName, wordName, groupName, fileName}
	return slices.ContainsFunc(usual, func(r *regexp.Regexp) bool { return r.MatchString(name) })
}

// claim says how strongly a column's name claims that it holds the vectors:
// 2 for "embedding", 1 for "title_embedding", and 0 for a name that does not.
func (f Field) claim() int {
	match := vectorName.FindStringSubmatch(f.Name)
	switch {
	case plainVectorName.MatchString(f.Name):
		return 2
	case f.Kind == List && listName.MatchString(f.Name):
		return 1
	case match == nil, asideName.MatchString(f.Name):
		return 0
	case match[3] != "" && f.Kind < List: // "embedding.values" may, but not "embedding.model"
		return 0
	}
	return 1
}
