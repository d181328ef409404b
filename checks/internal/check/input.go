package check

import (
	"cmp"

	"example.com/embedverify/generators"
)

// An Input is what checks are run on. Each check runs only if the input holds
// what it needs, so one list of checks serves every kind of run.
type Input struct {
	// Case prefixes the case of every result and measure, which keeps them
	// apart when one report holds several inputs.
	Case string
	// Control marks an input that the checks must reject. It yields no measures.
	Control bool

	// Set is an embedding set, and Reference an earlier embedding of the same rows.
	Set, Reference *generators.Set
	// Earlier is what a baseline or a history remembers.
	Earlier *Earlier
	// Corpus is vectors to search. With a reference, it may be the whole of what Set samples.
	Corpus *Corpus
	// Search is a corpus that is searched as it is: no codec is tried, and its reference is another model.
	Search *Corpus
	// Words are word vectors, with the documents to try them on.
	Words *Words
	// Theorems asks for the checks that generate their own cases.
	Theorems *Theorems
}

// Words are word vectors and a corpus.
type Words struct {
	// Table holds the vectors. If it is nil, each word gets a Rademacher vector
	// in Rademacher dimensions.
	Table      *generators.WordTable
	Rademacher int
	// Documents is the corpus, and Corpus its name. Without one, Zipf documents
	// are drawn from the table's own order.
	Documents []generators.Document
	Corpus    string
}

// Theorems holds the real vectors that some theorems draw from.
// Without them, those theorems are skipped.
type Theorems struct {
	// Real is a labelled set of dense embeddings, and Control its tf-idf vectors.
	Real, Control *generators.Set
	// Words is a table of trained word vectors.
	Words *generators.WordTable
}

// Has reports whether the input holds what a check needs.
func (in Input) Has(need Need) bool {
	switch need {
	case NeedsSet:
		return in.Set != nil
	case NeedsReference:
		return in.Set != nil && in.Reference != nil
	case NeedsEarlier:
		return in.Has(NeedsReference) || in.Has(NeedsIDs)
	case NeedsIDs:
		return in.Set != nil && in.Set.IDs != nil && (in.Reference != nil || in.Earlier != nil && in.Earlier.Rows != nil)
	case NeedsTexts:
		return in.Set != nil && in.Set.Texts != nil
	case NeedsCorpus:
		return in.Corpus != nil && in.Corpus.Rows != nil
	case NeedsCodecs:
		return in.Has(NeedsCorpus) && in.Corpus.Reference == nil
	case NeedsQueries:
		return in.Searched() != nil && in.Searched().Rows != nil && in.Searched().Queries != nil
	case NeedsIndex:
		return in.Search != nil && in.Search.Rows != nil && (in.Search.Index != nil || in.Search.Results != nil)
	case NeedsJudgements:
		return in.Search != nil && in.Search.Rows != nil && in.Search.Judgements != nil
	case NeedsWords:
		return in.Words != nil
	case NeedsNothing:
		return in.Theorems != nil
	}
	return false
}

// subject names what a check with the given need looks at.
func (in Input) subject(need Need) string {
	switch {
	case need == NeedsNothing:
		return "generated"
	case need == NeedsCodecs, need != NeedsWords && in.Set == nil:
		return "" // A source gives its name once it is read.
	case need != NeedsWords:
		return cmp.Or(in.Set.Name, "the set")
	case in.Words.Table != nil:
		return in.Words.Table.Name
	}
	return "rademacher"
}
