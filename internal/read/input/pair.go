package input

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/table"
)

// OpenPair returns the rows of a set and those of its reference, as vecfile.OpenPair describes.
func OpenPair(ctx context.Context, o Options, set, reference Input) (now, before generators.Source, err error) {
	if len(o.IDs) == 0 && len(o.ReferenceIDs) > 0 {
		return nil, nil, errors.New("--reference-ids needs --ids, for the set")
	}
	if len(o.IDs) == 0 && slices.ContainsFunc(set.Paths, isPipe) {
		return nil, nil, errors.New("a set that has a reference and no --ids is read twice, so it cannot be a pipe; save it to a file")
	}
	r := o
	r.Format, r.Labels, r.LabelColumn, r.Groups, r.UnpackBits = "", nil, "", nil, false
	if r.Column = cmp.Or(o.ReferenceColumn, o.Column); len(o.ReferenceIDs) > 0 {
		r.IDs = o.ReferenceIDs
	}
	if len(o.Texts) == 0 && len(o.ReferenceTexts) > 0 {
		return nil, nil, errors.New("--reference-texts needs --texts, for the set")
	}
	r.Texts = o.ReferenceTexts
	current, earlier := newOpener(o, set), newOpener(r, reference)
	if texts := &earlier.request.Tags[table.Content]; len(r.Texts) == 0 {
		*texts = current.request.Tags[table.Content] // a column, but not a file, which holds today's texts
		texts.Optional = true
	}
	current.request.Paired, earlier.request.Paired = true, true
	earlier.isReference, earlier.files, earlier.excluded = true, current.files, current.excluded
	if o.UnpackBits {
		if earlier.request.UnpackBits, err = packedAlike(ctx, current, earlier); err != nil {
			return nil, nil, err
		}
	}
	if now, err = current.open(ctx); err != nil {
		return nil, nil, err
	}
	before, err = earlier.open(ctx)
	return now, before, err
}

// packedAlike reports whether a reference holds bytes, as many as the set.
func packedAlike(ctx context.Context, current, earlier *opener) (bool, error) {
	if slices.ContainsFunc(earlier.Paths, isPipe) {
		return false, nil
	}
	before, err := earlier.firstVector(ctx)
	if err != nil || !cell.IsWhole(before...) || slices.ContainsFunc(current.Paths, isPipe) {
		return cell.IsWhole(before...), err
	}
	now, err := current.firstVector(ctx)
	return 8*len(before) == len(now), err
}

// firstVector reads no further than the first row that has values.
func (o *opener) firstVector(ctx context.Context) (values []float64, err error) {
	shards, err := o.shards(ctx)
	found := errors.New("found")
	for i := 0; i < len(shards) && err == nil; i++ {
		_, err = shards[i].Scan(ctx, func(r *generators.Row) error {
			if values = slices.Clone(r.Values); len(values) > 0 {
				return found
			}
			return nil
		})
	}
	if errors.Is(err, found) {
		err = nil
	}
	return values, err
}

// forReference names the flag that mends an error in a reference.
func (o *opener) forReference(err error) error {
	switch count, miscounted := errors.AsType[countError](err); {
	case !o.isReference:
	case lacks(err, "--column"), errors.Is(err, table.ErrSeveral):
		return fmt.Errorf("%w (for the reference, the flag is --reference-column)", err)
	case lacks(err, "--texts"), miscounted && count.role == table.Content:
		return fmt.Errorf("%w (for the reference, the flag is --reference-texts)", err)
	case lacks(err, "--ids"), miscounted:
		return fmt.Errorf("%w (give the reference's own ids with --reference-ids)", err)
	}
	return err
}
