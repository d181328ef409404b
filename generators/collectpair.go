package generators

import (
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"unique"

	"example.com/embedverify/internal/dataset/summary"
)

// CollectPair reads a set and an earlier embedding of it. The labels are the set's.
//
// If both have ids, their rows may differ in number and order, and each is read
// once. The set is then what [Collect] returns, and the reference's X holds the
// earlier vectors of the ids in that sample, where they are finite.
//
// Otherwise they must be the same rows in the same order, and row i of one X is
// row i of the other. The rows are drawn from those that are usable in the
// reference. One that has since become zero or a repeat stays in, since that is
// damage to be measured; one that is no longer finite is left out of both. The
// set may be scanned twice.
func CollectPair(ctx context.Context, s Sampling, set, reference Source) (fresh, earlier *Set, err error) {
	var classes labelling
	now, err := survey(ctx, s, set, nil, classes.add)
	if err != nil {
		return nil, nil, err
	}
	fresh = now.set(now.Index, now.Drawn, now.Classes)
	before, err := survey(ctx, s, reference, fresh.IDs, func(at int, r *Row) {
		if r.ID == "" || !now.Sketches.Named {
			r.Label = classes.of(at)
		}
	})
	switch {
	case err != nil:
		return nil, nil, err
	case now.SiftThere != nil && (!now.Sketches.Named || !before.Sketches.Named):
		return nil, nil, errors.New("shards that are read on several machines are matched with a reference by id; give --ids")
	case !now.Sketches.Named || !before.Sketches.Named:
		return pairByPosition(ctx, set, now, before, classes)
	case before.Usable == 0:
		return nil, nil, fmt.Errorf("%s: every row of the reference is zero or not finite; check it on its own first", before.name)
	}
	now.Warnings = append(now.Warnings, referenceWarnings(now.Summary, before.Summary)...)
	return fresh, before.set(before.WantedIndex, before.Wanted, nil), nil
}

// A labelling holds the labels of a set's rows, up to the last that has one.
type labelling []string

func (l *labelling) add(at int, r *Row) {
	if r.Label != "" {
		*l = append(append(*l, make([]string, at-len(*l))...), unique.Make(r.Label).Value())
	}
}

func (l *labelling) of(at int) string {
	if at < len(*l) {
		return (*l)[at]
	}
	return ""
}

func finiteRow(r summary.Row) bool { return r.Width() > 0 && !math.IsNaN(r.Norm()) }

// pairByPosition returns the same sample of two sources whose rows are in one order.
func pairByPosition(ctx context.Context, set Source, now, before surveyed, classes labelling) (fresh, earlier *Set, err error) {
	if before.Records() != now.Records() {
		return nil, nil, fmt.Errorf("%s has %d rows, but its reference %s has %d; they must be the same rows, in the same order, unless both have ids (--ids and --reference-ids)",
			now.name, now.Records(), before.name, before.Records())
	}
	// The set's own checks rest on the rows that the reference chooses.
	if 10*before.Usable < now.Usable {
		return nil, nil, fmt.Errorf("%s: only %d of the reference's %d rows are finite, not zero and not repeats; check it on its own first",
			before.name, before.Usable, before.Records())
	}
	rows, err := fetch(ctx, set, now.Sample, before.Index)
	if err != nil {
		return nil, nil, err
	}

	var index []int
	var current, old []summary.Row
	var kept []string
	for i, at := range before.Index {
		if row := rows[at]; finiteRow(row) {
			index, current, old = append(index, at), append(current, row), append(old, before.Drawn[i])
			if now.Labels != nil {
				kept = append(kept, classes.of(at))
			}
		}
	}
	now.Warnings = append(now.Warnings, referenceWarnings(now.Summary, before.Summary)...)
	if unusable := before.Records() - before.Usable; unusable > 0 {
		now.Warnings = append(now.Warnings, fmt.Sprintf(
			"%d rows of the reference are not finite, zero or repeats, and are left out of both after the health checks", unusable))
	}
	return now.set(index, current, kept), before.set(index, old, kept), nil
}

func referenceWarnings(now, before *summary.Summary) (warnings []string) {
	for _, warning := range before.Warnings {
		warnings = append(warnings, "reference: "+warning)
	}
	if before.Fingerprint == now.Fingerprint && sameFile(now.Files[0].Name, before.Files[0].Name) {
		warnings = append(warnings, "the set is compared with itself; if the earlier vectors are another column of the file, give --reference-column")
	}
	return warnings
}

func sameFile(a, b string) bool {
	x, errA := os.Stat(a)
	y, errB := os.Stat(b)
	return errA == nil && errB == nil && os.SameFile(x, y)
}

// fetch returns the wanted rows, by number. It scans the source again unless the sample has them all.
func fetch(ctx context.Context, source Source, have summary.Sample, wanted []int) (map[int]summary.Row, error) {
	rows := map[int]summary.Row{}
	for i, at := range have.Index {
		rows[at] = have.Drawn[i]
	}
	if !slices.ContainsFunc(wanted, func(at int) bool { return rows[at].Width() == 0 }) {
		return rows, nil
	}
	at := 0
	origin, err := partsOf(source).Scan(ctx, func(r *Row) error {
		if _, ok := slices.BinarySearch(wanted, at); ok {
			rows[at] = summaryRow(r).Clone()
		}
		at++
		return nil
	})
	if err == nil && at != have.Records() {
		err = fmt.Errorf("%s changed while it was read: it had %d rows, and then %d", origin.Name, have.Records(), at)
	}
	return rows, err
}
