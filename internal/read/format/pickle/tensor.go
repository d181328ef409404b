package pickle

import (
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/embedverify/internal/read/dtype"
	"example.com/embedverify/internal/read/limit"
	"example.com/embedverify/internal/read/unpickle"
)

// A tensor is an array of NumPy or PyTorch, whose elements are still in the file.
// The one at (i, j) is element offset + i·strides[0] + j·strides[1] of data.
type tensor struct {
	element        dtype.Type
	shape, strides []int
	offset         int
	data           *io.SectionReader
}

// Type makes a tensor an [unpickle.Value].
func (t *tensor) Type() string {
	shape := strings.ReplaceAll(strings.Trim(fmt.Sprint(t.shape), "[]"), " ", " × ")
	return strings.TrimSpace(shape + " " + t.element.Name)
}

var errMalformed = errors.New("the pickle is damaged: an array's description is malformed")

// check refuses a tensor that reaches outside its data, or has more elements than that.
func (t *tensor) check() error {
	if len(t.strides) != len(t.shape) || t.offset < 0 {
		return errMalformed
	}
	if slices.Contains(t.shape, 0) || t.element.Size == 0 { // one of an unknown type is refused if it is needed
		return nil
	}
	stored := int(t.data.Size()) / t.element.Size
	room, copies := stored-1-t.offset, stored
	for axis, n := range t.shape {
		if room < 0 || n > 1 && t.strides[axis] > room/(n-1) {
			room = -1
			break
		}
		room, copies = room-(n-1)*t.strides[axis], copies/n
	}
	switch {
	case room < 0:
		return fmt.Errorf("truncated: an array of %s reaches past its %d bytes", t.Type(), t.data.Size())
	case copies == 0:
		return fmt.Errorf("a tensor of %s repeats %d stored values, as after expand(); save tensor.contiguous()", t.Type(), stored)
	}
	return nil
}

// packed returns the strides of an array that has no gaps.
func packed(shape []int, fortran bool) []int {
	strides, step := make([]int, len(shape)), 1
	for k := range shape {
		axis := len(shape) - 1 - k
		if fortran {
			axis = k
		}
		strides[axis], step = step, max(0, step*shape[axis]) // one that overflows does not pass check
	}
	return strides
}

// naturals reads a shape, or strides.
func naturals(v unpickle.Value) ([]int, error) {
	if size, ok := v.(*unpickle.Object); ok && size.Class == "torch.Size" {
		v = at(size.Args, 0)
	}
	items, ok := v.(unpickle.Tuple)
	if !ok || len(items) > limit.Nesting {
		return nil, errMalformed
	}
	numbers := make([]int, len(items))
	for i, item := range items {
		n, ok := item.(unpickle.Int)
		if !ok || n < 0 {
			return nil, errMalformed
		}
		numbers[i] = int(n)
	}
	return numbers, nil
}

// at returns None for an item that is not there.
func at(items unpickle.Tuple, i int) unpickle.Value {
	if i < 0 || i >= len(items) {
		return nil
	}
	return items[i]
}

// squeezed drops the axes of length 1.
func (t *tensor) squeezed() *tensor {
	s := *t
	for slices.Contains(s.shape, 1) {
		axis := slices.Index(s.shape, 1)
		s.shape, s.strides = slices.Concat(s.shape[:axis], s.shape[axis+1:]), slices.Concat(s.strides[:axis], s.strides[axis+1:])
	}
	return &s
}
