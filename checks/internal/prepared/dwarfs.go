package prepared

import (
	"context"
	"fmt"
	"math"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/kernelml/prep"
	"example.com/embedverify/internal/rowcheck/outlier"
)

// Sample is [Counted] without the rows that dwarf the rest: one would hold all
// the variance, and leave the others at a single point for any kernel.
// A class that is mostly such rows lies far from the others, and stays.
var Sample = &check.Shared[*generators.Set]{Compute: func(ctx context.Context, p *check.Pass) (*generators.Set, error) {
	set, err := Counted.Get(ctx, p)
	if err != nil || p.Settings.Normalize && !p.Settings.Standardize {
		return set, err
	}
	l := set.Summary.Sketches
	least, kept := outlier.FitNorms(l).Dwarfing, *set.Summary
	if math.IsInf(least, 1) {
		return set, nil
	}
	kept.Index = nil
	entries := l.Entries(set.Summary.Index)
	dwarfs := func(k int) bool { return l.At(entries[set.Summary.Index[k]]).Norm >= least }
	far := farClasses(set.Labels, dwarfs)
	var rows []int
	for k, i := range set.Summary.Index {
		if !dwarfs(k) || set.Labels != nil && far[set.Labels[k]] {
			rows, kept.Index = append(rows, k), append(kept.Index, i)
		}
	}
	if len(rows) == len(set.Summary.Index) {
		return set, nil
	}
	p.Warn(fmt.Sprintf("%s: %d sampled rows dwarf the rest, and are left out after the health checks", set.Name, len(set.Summary.Index)-len(rows)))
	x, labels := pickRows(set.X, set.Labels, rows)
	return &generators.Set{Name: set.Name, X: x, Labels: labels, IDs: Pick(set.IDs, rows), Groups: Pick(set.Groups, rows), Texts: Pick(set.Texts, rows), Summary: &kept}, nil
}}

// farClasses marks the classes, large enough to be classified, in which most rows dwarf the rest.
func farClasses(labels []string, dwarfs func(k int) bool) map[string]bool {
	rows, long, far := map[string]int{}, map[string]int{}, map[string]bool{}
	for k, label := range labels {
		if rows[label]++; dwarfs(k) {
			long[label]++
		}
	}
	for label, n := range long {
		far[label] = rows[label] >= prep.MinClass && 2*n > rows[label]
	}
	return far
}

// Pick returns the labels, ids, groups or texts of some rows. It is nil if the set has none.
func Pick(list []string, rows []int) (picked []string) {
	for k := 0; k < len(rows) && list != nil; k++ {
		picked = append(picked, list[rows[k]])
	}
	return picked
}
