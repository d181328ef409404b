package cli

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
	"example.com/embedverify/generators/stores"
	"example.com/embedverify/internal/sensing/text"
)

type wordsCommand struct {
	Table      string          `arg:"" help:"Word vectors: a file, or rademacher:DIM for random signs."`
	Corpus     corpusFlags     `embed:""`
	Labels     []string        `group:"Reading" placeholder:"FILE|COLUMN" sep:"none" help:"The documents' labels, if they are not before a tab on each line."`
	Reading    readingFlags    `embed:""`
	Solver     solverFlags     `embed:""`
	Set        setFlags        `embed:""`
	Classifier classifierFlags `embed:""`

	LabelColumn string `group:"Reading" placeholder:"NAME" help:"Column of the labels file that holds the labels."`
}

type corpusFlags struct {
	Docs       string `group:"Reading" placeholder:"FILE" help:"Documents, one a line, or label, tab, text."`
	DocsTable  string `group:"Reading" placeholder:"NAME" help:"Table or collection of the documents, in a store that has several."`
	TextColumn string `group:"Reading" placeholder:"NAME" help:"Column or key of the documents' file that holds the text."`
}

// zipfWords is how much of a table is read when there is no corpus to say which
// words matter. It is about the vocabulary of a corpus of short reviews.
const zipfWords = 20_000

func (wordsCommand) Help() string {
	return `With a table and a corpus, it also runs the checks of "verify data" on the documents' tf-idf-weighted vectors. Without a corpus, it draws Zipf documents from the table's own order.

Examples:

	verify words glove.txt --docs corpus.txt
	verify words glove.txt --docs corpus.txt --only 'recovery/*' --solver omp+
	verify words rademacher:200 --docs corpus.txt --ngrams 2`
}

func (c *wordsCommand) run(ctx context.Context, j *job) error {
	s := c.Set.settings(j)
	c.Classifier.apply(&s)
	c.Solver.apply(&s)
	if c.Corpus.Docs == "" && (c.Labels != nil || c.LabelColumn != "" || c.Corpus != corpusFlags{}) {
		return errors.New("--labels, --label-column, --docs-table and --text-column describe a corpus; give --docs")
	}
	needs := []checks.Need{checks.NeedsWords}
	if c.Corpus.Docs != "" && !strings.HasPrefix(c.Table, rademacherPrefix) {
		needs = append(needs, checks.NeedsSet)
	}
	p, err := j.start(ctx, s, append([]string{c.Table, c.Corpus.Docs}, c.Labels...), needs...)
	if err != nil {
		return err
	}
	words, warnings, err := c.load(ctx, j)
	if err != nil {
		return err
	}
	p.Warn(warnings...)
	if _, err := p.Check(ctx, checks.Input{Words: words}); err != nil {
		return err
	}
	if !slices.Contains(needs, checks.NeedsSet) || !slices.ContainsFunc(p.List, func(c checks.Check) bool { return c.Needs == checks.NeedsSet }) {
		return j.deliver(ctx, p)
	}
	set, err := generators.DocumentVectors(words.Table, words.Documents)
	if err != nil {
		return fmt.Errorf("%s: %w", stores.Name(c.Corpus.Docs), err)
	}
	return j.check(ctx, p, checks.Input{Set: set})
}

const rademacherPrefix = "rademacher:"

// load reads the corpus, and then only the rows of the table that it uses.
func (c *wordsCommand) load(ctx context.Context, j *job) (words *checks.Words, warnings []string, err error) {
	words = &checks.Words{Corpus: stores.Name(c.Corpus.Docs)}
	dims, random := strings.CutPrefix(c.Table, rademacherPrefix)
	if random {
		if words.Rademacher, err = strconv.Atoi(dims); err != nil || words.Rademacher < 1 {
			return nil, nil, fmt.Errorf("%s: expected a number of dimensions, as in rademacher:200", c.Table)
		}
	}
	if c.Table == "-" && c.Corpus.Docs == "-" {
		return nil, nil, errors.New("standard input can hold the table or the documents, not both")
	}
	if c.Corpus.Docs != "" {
		o := readingFlags{Table: c.Corpus.DocsTable, Column: c.Corpus.TextColumn}.options(j)
		o.Labels, o.LabelColumn = c.Labels, c.LabelColumn
		if words.Documents, warnings, err = stores.LoadDocuments(ctx, o, c.Corpus.Docs); err != nil {
			return nil, nil, err
		}
	}
	if random {
		if c.Reading != (readingFlags{}) {
			warnings = append(warnings, c.Table+" is not read from a file, so flags such as --column and --input-format do nothing; --text-column names the corpus's column")
		}
		return words, warnings, nil
	}
	var cut atomic.Bool
	want := func(row int, _ string) bool {
		if row >= zipfWords {
			cut.Store(true)
		}
		return row < zipfWords
	}
	if c.Corpus.Docs != "" {
		used := vocabulary(words.Documents)
		// The first row keeps the table from being empty, so that a corpus foreign to it is told its coverage.
		want = func(row int, word string) bool { return row == 0 || used[word] }
	}
	table, more, err := stores.LoadWords(ctx, c.Reading.options(j), c.Table, want)
	words.Table = table
	if cut.Load() {
		more = append(more, fmt.Sprintf("with no corpus, only the first %d words of %s are used", zipfWords, stores.Name(c.Table)))
	}
	return words, append(warnings, more...), err
}

func vocabulary(documents []generators.Document) map[string]bool {
	used := map[string]bool{}
	for _, d := range documents {
		for _, word := range text.Tokens(d.Text) {
			used[word] = true
		}
	}
	return used
}
