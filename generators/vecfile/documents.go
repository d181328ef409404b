package vecfile

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/census"
)

// LoadDocuments reads a corpus: plain text with a document a line, perhaps after
// a label and a tab, or any table. [Options].Column names the column of the text
// and Labels the labels; both are found unaided if their names are the usual
// ones. Empty documents are left out.
func LoadDocuments(ctx context.Context, o Options, path string) (docs []generators.Document, warnings []string, err error) {
	o.UnpackBits = false
	err = withLabels(ctx, o, []string{path}, func(l *labelling) error {
		docs = nil
		s := scan{Options: o, goal: documents, emit: func(r *record) error {
			docs = append(docs, generators.Document{Label: l.label(0, 0, len(docs), r.label), Text: r.text})
			return nil
		}}
		if err := s.run(ctx, path, newMeter(o, path)); err != nil {
			return err
		}
		summary := census.Summary{Source: s.source}
		err := l.check(&summary)
		warnings = summary.Warnings
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	all := len(docs)
	docs = slices.DeleteFunc(docs, func(d generators.Document) bool { return strings.TrimSpace(d.Text) == "" })
	if len(docs) == 0 {
		return nil, nil, fmt.Errorf("%s: expected documents, but found no text", displayName(path))
	}
	if len(docs) < all {
		warnings = append(warnings, fmt.Sprintf("%s: left out %d empty documents", displayName(path), all-len(docs)))
	}
	return docs, warnings, nil
}
