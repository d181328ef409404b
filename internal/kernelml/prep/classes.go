package prep

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"example.com/embedverify/internal/display/suggest"
)

// MinClass is the fewest rows from which a class's moments are estimated.
const MinClass = 20

// find returns the place of the class with a name or, failing that, with its value as a number: 1.0 is class 1.
func find(names []string, name string) int {
	at := slices.Index(names, name)
	if want, err := strconv.ParseFloat(name, 64); at < 0 && err == nil {
		return slices.IndexFunc(names, func(other string) bool {
			v, err := strconv.ParseFloat(other, 64)
			return err == nil && v == want && math.Abs(v) < 1<<53
		})
	}
	return at
}

// classify chooses the rows to keep, and numbers their classes by falling size.
// Ties go to the class that appears first, so that renaming changes nothing.
func (s *Set) classify(n int, labels, chosen []string) error {
	sizes := map[string]int{}
	var names []string
	for _, label := range labels {
		if sizes[label]++; sizes[label] == 1 && label != "" {
			names = append(names, label)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(sizes[b], sizes[a]) })
	for i, name := range slices.Backward(chosen) {
		at := find(names, name)
		switch {
		case len(names) == 0:
			return fmt.Errorf("--classes names %q, but the rows have no labels; give --labels", name)
		case at < 0:
			return fmt.Errorf("no class is named %q%s", name, cmp.Or(suggest.Hint(name, names), fmt.Sprintf("; the largest is %q", names[0])))
		case at == 0 && i+1 < len(chosen):
			return fmt.Errorf("%q and %q are one class", name, chosen[i+1])
		case sizes[names[at]] < MinClass:
			return fmt.Errorf("class %q has %d usable rows, and needs %d", name, sizes[names[at]], MinClass)
		}
		name = names[at]
		names = slices.Insert(slices.Delete(names, at, at+1), 0, name)
	}

	index, small := map[string]int{}, 0
	for _, name := range names {
		if sizes[name] < MinClass {
			small += sizes[name]
			continue
		}
		index[name] = len(s.Names)
		s.Names, s.Sizes = append(s.Names, name), append(s.Sizes, sizes[name])
	}
	if len(s.Names) == 0 {
		if len(names) > 0 {
			s.Notes = append(s.Notes, fmt.Sprintf("no class has %d rows, so the set counts as unlabelled", MinClass))
		}
		s.Names, s.Sizes, s.Class = []string{""}, []int{n}, make([]int, n)
		for i := range n {
			s.Rows = append(s.Rows, i)
		}
		return nil
	}
	for i, label := range labels {
		if c, ok := index[label]; ok {
			s.Rows, s.Class = append(s.Rows, i), append(s.Class, c)
		}
	}
	if small > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("classes with under %d rows in the sample are left out of all but the health checks: %d of %d classes, %d of %d rows",
			MinClass, len(names)-len(s.Names), len(names), small, n))
	}
	if sizes[""] > 0 {
		s.Notes = append(s.Notes, fmt.Sprintf("rows with no label are left out of the checks that go class by class: %d of %d", sizes[""], n))
	}
	return nil
}
