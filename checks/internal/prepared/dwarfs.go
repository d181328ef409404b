package prepared

import (
	"context"
	"fmt"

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
	l := set.Census.Ledger
	least, kept := outlier.FitLengths(l).Dwarfing, *set.Census
	kept.Index = nil
	far := farClasses(set, least)
	var rows []int
	for k, i := range set.Census.Index {
		if l.At(i).Length < least || set.Labels != nil && far[set.Labels[k]] {
			rows, kept.Index = append(rows, k), append(kept.Index, i)
		}
	}
	if len(rows) == len(set.Census.Index) {
		return set, nil
	}
	p.Warn(fmt.Sprintf("%s: %d sampled rows dwarf the rest, and are left out after the health checks", set.Name, len(set.Census.Index)-len(rows)))
	x, labels := pickRows(set.X, set.Labels, rows)
	return &generators.Set{Name: set.Name, X: x, Labels: labels, IDs: l.IDs(kept.Index), Groups: l.Groups(kept.Index), Census: &kept}, nil
}}

// farClasses marks the classes, large enough to be classified, in which most rows have at least the given length.
func farClasses(set *generators.Set, least float64) map[string]bool {
	rows, long, far := map[string]int{}, map[string]int{}, map[string]bool{}
	for k, label := range set.Labels {
		if rows[label]++; set.Census.Ledger.At(set.Census.Index[k]).Length >= least {
			long[label]++
		}
	}
	for label, n := range long {
		far[label] = rows[label] >= prep.MinClass && 2*n > rows[label]
	}
	return far
}
