package generators

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"

	"example.com/embedverify/internal/dataset/summary"
)

// reviewLabels warns of the rows that lack a label, and of classes that may be none.
func reviewLabels(s *summary.Summary, o Origin) error {
	if s.Labels == nil && o.Labels != "" {
		return errors.New("labels were asked for, but every one is empty")
	}
	names := slices.Sorted(maps.Keys(s.Labels))
	for _, name := range names {
		if slices.Contains([]string{"null", "NULL", "None", "NA", "N/A", "#N/A", "<NA>", `\N`}, name) {
			s.Warnings = append(s.Warnings, fmt.Sprintf("took %q for a class; if it marks rows without one, leave those labels empty", name))
		}
	}
	if pairs := lookalikes(names); len(pairs) > 0 {
		s.Warnings = append(s.Warnings, fmt.Sprintf("labels that differ only in letter case, Unicode form or a final full stop "+
			"are taken for different classes (%d in all): %s", len(pairs), strings.Join(pairs[:min(len(pairs), 3)], "; ")))
	}
	if s.Labels != nil && s.Unlabelled > 0 {
		s.Warnings = append(s.Warnings, fmt.Sprintf("%d of %d rows have no label", s.Unlabelled, s.Rows))
	}
	return nil
}

// lookalikes returns the pairs of names that a person would read as one. They are
// quoted in ASCII, or two forms of one letter would look the same in the message too.
func lookalikes(names []string) (pairs []string) {
	first, fold := map[string]string{}, cases.Fold()
	for _, name := range names {
		key := strings.TrimRight(fold.String(norm.NFKC.String(name)), ".。")
		if other, seen := first[key]; seen {
			pairs = append(pairs, fmt.Sprintf("%+q and %+q", other, name))
		} else if key != "" {
			first[key] = name
		}
	}
	return pairs
}
