package vecfile

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os"
	"slices"
	"unique"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/census"
)

// LoadPair reads a set and an earlier embedding of the same rows, and returns
// the same sample of both: row i of one X is row i of the other. The labels are the set's.
//
// The rows are drawn from those that are usable in the reference. One that has
// since become zero or a repeat stays in, since that is damage to be measured;
// one that is no longer finite is left out of both. The set may be read twice,
// so it cannot be a pipe.
//
// Format, Column and UnpackBits are for the set. The reference is read with
// ReferenceColumn, or else with Column if it has such a column, and is unpacked
// only if it holds bytes of the same width.
func LoadPair(ctx context.Context, o Options, paths, reference []string) (set, ref *generators.Set, err error) {
	files, err := shards(paths, o.Labels)
	if err != nil {
		return nil, nil, err
	}
	earlier, err := shards(reference, o.Labels)
	if err != nil {
		return nil, nil, err
	}
	if slices.ContainsFunc(files, isStream) {
		return nil, nil, errors.New("a set that has a reference is read twice, so it cannot be a pipe; save it to a file")
	}
	var now census.Sample
	var classes []string
	err = withLabels(ctx, o, files, func(l *labelling) (err error) {
		classes = nil
		now, err = survey(ctx, o, files, l, func(_ int, r *record) { classes = append(classes, unique.Make(r.label).Value()) })
		return err
	})
	if err != nil {
		return nil, nil, err
	}
	before, err := surveyReference(ctx, o, earlier, classes, now.Dims)
	if errors.Is(err, errNoColumn) || errors.Is(err, errSeveral) {
		err = fmt.Errorf("%w (for the reference, the flag is --reference-column)", err)
	}
	if err != nil {
		return nil, nil, err
	}
	if before.Records() != now.Records() {
		return nil, nil, fmt.Errorf("%s has %d rows, but its reference %s has %d; they must be the same rows, in the same order",
			setName(paths), now.Records(), setName(reference), before.Records())
	}
	// The set's own checks rest on the rows that the reference chooses.
	if 10*before.Usable < now.Usable {
		return nil, nil, fmt.Errorf("%s: only %d of the reference's %d rows are finite, not zero and not repeats; check it on its own first",
			setName(reference), before.Usable, before.Records())
	}
	rows, err := fetch(ctx, o, files, now, before.Index)
	if err != nil {
		return nil, nil, err
	}

	var index []int
	var fresh, old []census.Row
	var kept []string
	for i, at := range before.Index {
		if row := rows[at]; row.Width() > 0 && !math.IsNaN(row.Norm()) {
			index, fresh, old = append(index, at), append(fresh, row), append(old, before.Drawn[i])
			if now.Labels != nil {
				kept = append(kept, classes[at])
			}
		}
	}
	for _, warning := range before.Warnings {
		now.Warnings = append(now.Warnings, "reference: "+warning)
	}
	if sameFile(files[0], earlier[0]) && before.Fingerprint == now.Fingerprint {
		now.Warnings = append(now.Warnings, "the set is compared with itself; if the earlier vectors are another column of the file, give --reference-column")
	}
	if unusable := before.Records() - before.Usable; unusable > 0 {
		now.Warnings = append(now.Warnings, fmt.Sprintf(
			"%d rows of the reference are not finite, zero or repeats, and are left out of both after the health checks", unusable))
	}
	now.Index, before.Index = index, index
	return &generators.Set{Name: setName(paths), X: census.Stack(fresh), Labels: kept, Census: now.Summary},
		&generators.Set{Name: setName(reference), X: census.Stack(old), Labels: kept, Census: before.Summary}, nil
}

// surveyReference takes the census of a reference, with the set's labels.
func surveyReference(ctx context.Context, o Options, files, classes []string, dims int) (census.Sample, error) {
	unpack := o.UnpackBits
	o.Format, o.Labels, o.LabelColumn, o.UnpackBits = "", nil, "", false
	o.Column = cmp.Or(o.ReferenceColumn, o.Column)
	read := func() (census.Sample, error) {
		return survey(ctx, o, files, nil, func(at int, r *record) {
			if at < len(classes) {
				r.label = classes[at]
			}
		})
	}
	drawn, err := read()
	if slices.ContainsFunc(files, isStream) {
		return drawn, err
	}
	if errors.Is(err, errNoColumn) && o.ReferenceColumn == "" {
		o.Column = ""
		drawn, err = read()
	}
	if err == nil && unpack && 8*drawn.Dims == dims && !slices.ContainsFunc(drawn.Head, func(v float64) bool { return v != math.Trunc(v) }) {
		o.UnpackBits = true
		return read()
	}
	return drawn, err
}

// fetch returns the wanted rows, by number. It reads the files again unless the sample has them all.
func fetch(ctx context.Context, o Options, files []string, have census.Sample, wanted []int) (map[int]census.Row, error) {
	rows := map[int]census.Row{}
	for i, at := range have.Index {
		rows[at] = have.Drawn[i]
	}
	if !slices.ContainsFunc(wanted, func(at int) bool { return rows[at].Width() == 0 }) {
		return rows, nil
	}
	at, m := 0, newMeter(o, files...)
	for _, file := range files {
		s := scan{Options: o, emit: func(r *record) error {
			if _, ok := slices.BinarySearch(wanted, at); ok {
				rows[at] = r.Clone()
			}
			at++
			return nil
		}}
		if err := s.run(ctx, file, m); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// isStream reports whether a path can be read only once.
func isStream(path string) bool {
	info, err := os.Stat(path)
	return path == "-" || err == nil && !info.Mode().IsRegular()
}
