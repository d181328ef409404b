package pickle

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"example.com/embedverify/internal/read/limit"
	"example.com/embedverify/internal/read/table"
	"example.com/embedverify/internal/read/unpickle"
)

// vector sets the values to those of an array or a list, which may be wrapped in a list of one.
func (f *filler) vector(v unpickle.Value) error {
	f.values = f.values[:0]
	if inside, err := head(v, 1); length(v) == 1 {
		only, errOnly := f.resolve(at(inside, 0))
		if err = cmp.Or(err, errOnly); err != nil {
			return err
		}
		if _, ok := only.(*tensor); ok || length(only) >= 0 {
			v = only
		}
	}
	if t, ok := v.(*tensor); ok {
		return f.appendTensor(t)
	}
	if n := length(v); n < 0 {
		return fmt.Errorf("expected a vector, but found %s", describe(v))
	} else if n > limit.Dims {
		return limit.Width(n, limit.Dims)
	}
	if list, ok := v.(*unpickle.List); ok {
		values, floats, err := list.AppendFloats(f.values)
		if floats || err != nil {
			f.values = values
			return err
		}
	}
	items, err := head(v, length(v))
	for i := 0; err == nil && i < len(items); i++ {
		err = f.appendNumber(items[i])
	}
	return err
}

func (f *filler) appendNumber(v unpickle.Value) error {
	v, err := f.resolve(v)
	if err != nil {
		return err
	}
	switch v := v.(type) {
	case unpickle.Float:
		f.values = append(f.values, float64(v))
		return nil
	case unpickle.Int:
		f.values = append(f.values, float64(v))
		return nil
	case nil:
		f.values = append(f.values, math.NaN())
		return nil
	case *tensor:
		if len(v.squeezed().shape) == 0 {
			return f.appendTensor(v)
		}
	}
	return fmt.Errorf("a vector holds %s: %w", describe(v), table.ErrTensor)
}

func (f *filler) appendTensor(t *tensor) error {
	shape := slices.Concat(t.squeezed().shape, []int{1})
	switch n := shape[0]; {
	case len(shape) > 2 || t.element.IsText():
		return fmt.Errorf("found %s: %w", describe(t), table.ErrTensor)
	case n > limit.Dims:
		return limit.Width(n, limit.Dims)
	}
	if err := f.load(t, shape[0]); err != nil {
		return err
	}
	f.values = append(f.values, make([]float64, shape[0])...)
	t.element.Decode(f.values[len(f.values)-shape[0]:], f.stored)
	return nil
}
