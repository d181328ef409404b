package prepared

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/dataset/summary"
	"example.com/embedverify/internal/kernelml/prep"
	"example.com/embedverify/internal/rowcheck/nearcopy"
	"example.com/embedverify/internal/stats"
)

// thinningSize is the mean size of a row's group of copies from which a set is thinned.
// Below it, the copies narrow no interval by more than a tenth, and the set is judged as it is.
const thinningSize = 1.2

// Set is the rows that the theory checks judge: those of [All] or, if many are near-copies, the
// first of each group. Every interval of those checks takes the rows to be independent, so
// copies would pass for evidence.
var Set = check.Shared[*prep.Set]{Compute: func(ctx context.Context, p *check.Pass) (*prep.Set, error) {
	all, err := All.Get(ctx, p)
	if err != nil || p.Settings.Ungrouped {
		return all, err
	}
	found, err := allCopies.Get(ctx, p)
	if err != nil {
		return nil, err
	}
	squared, err := AllDistances.Get(ctx, p)
	if err != nil {
		return nil, err
	}
	if stats.Groups(nearcopy.Isolated(squared, found.Repeats)).MeanSize(len(all.Rows)) < thinningSize {
		return all, nil
	}
	usable, err := Sample.Get(ctx, p)
	if err != nil {
		return nil, err
	}
	kept := firstOfEach(all.Rows, found.Repeats)
	p.Warn(fmt.Sprintf("%v, so the theory checks take one row of each group, and have %d independent rows; --groups none takes all %d",
		Grouping{Groups: found.Repeats}, len(kept), len(all.Rows)))
	x, labels := pickRows(usable.X, usable.Labels, kept)
	s, err := prep.Prepare(x, labels, prepOptions(p.Settings))
	switch {
	case err != nil:
		return nil, check.Inapplicable("without its near-copies, the set cannot be checked: " + err.Error())
	case len(s.Rows) < minRows:
		return nil, errFewRows
	}
	for k, i := range s.Rows {
		s.Rows[k] = kept[i]
	}
	return s, nil
}}

// firstOfEach returns the rows, less all but the first of each group. Groups hold places in rows.
func firstOfEach(rows []int, groups stats.Groups) []int {
	const dropped = -1
	kept := slices.Clone(rows)
	for _, group := range groups {
		for _, k := range group[1:] {
			kept[k] = dropped
		}
	}
	return slices.DeleteFunc(kept, func(i int) bool { return i == dropped })
}

// pickRows returns some rows, in rising order, and their labels. Sparse rows stay sparse.
func pickRows(x mat.Matrix, labels []string, rows []int) (picked mat.Matrix, theirs []string) {
	var list []summary.Row
	for i, row := range (summary.Table{X: x}).Rows {
		if _, ok := slices.BinarySearch(rows, i); ok {
			if list = append(list, row.Clone()); labels != nil {
				theirs = append(theirs, labels[i])
			}
		}
	}
	return summary.Stack(list), theirs
}
