package relation

import (
	"fmt"
	"slices"
	"strings"

	"example.com/embedverify/internal/display/suggest"
	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/read/table"
)

// A Choice is a table or a collection that could be read.
type Choice struct {
	// FullName, if set, tells apart those of one name.
	Name, FullName string
	// OnRequest marks one that repeats others, as a view does.
	OnRequest bool
	// Describe is nil if it has vectors for certain.
	Describe func() (table.Fields, error)
}

// Choose returns the choice that a flag names or, without one, the only choice that has what is sought.
func Choose(r table.Request, ask table.Ask, noun string, all []Choice) (int, error) {
	if len(all) == 0 {
		return -1, fmt.Errorf("the store has no %ss", noun)
	}
	var found []int
	if ask.Name != "" {
		found = named(all, ask.Name)
	} else {
		var err error
		if found, err = likely(r, all); err != nil {
			return -1, err
		}
	}
	every := where(all, func(Choice) bool { return true })
	switch {
	case len(found) == 1:
		return found[0], nil
	case len(found) > 1:
		return -1, fmt.Errorf("there are several %ss: %s; choose one with %s", noun, listed(all, found), ask.Flag)
	case ask.Name == "":
		return -1, fmt.Errorf("no %s has %s; choose one with %s from %s", noun, sought(r), ask.Flag, listed(all, every))
	}
	return -1, fmt.Errorf("%s names %q, but there is no such %s; the store holds %s%s",
		ask.Flag, ask.Name, noun, listed(all, every), suggest.Hint(ask.Name, titles(all, every)))
}

func where(all []Choice, keep func(Choice) bool) (found []int) {
	for i, c := range all {
		if keep(c) {
			found = append(found, i)
		}
	}
	return found
}

// named lets letter case count only between names that differ in nothing else.
func named(all []Choice, name string) []int {
	if exact := where(all, func(c Choice) bool { return c.Name == name || c.FullName == name }); exact != nil {
		return exact
	}
	return where(all, func(c Choice) bool { return strings.EqualFold(c.Name, name) || strings.EqualFold(c.FullName, name) })
}

// likely returns the tables that have the column that was named, or else vectors. One that
// has only bytes or integers, under no telling name, gives way to one with an "embedding".
func likely(r table.Request, all []Choice) ([]int, error) {
	own := where(all, func(c Choice) bool { return !c.OnRequest })
	if len(own) <= 1 {
		return own, nil
	}
	var found, strong []int
	anyNamed := false
	for _, i := range own {
		if all[i].Describe == nil {
			found = append(found, i)
			continue
		}
		fields, err := all[i].Describe()
		if err != nil {
			return nil, fmt.Errorf("%s: %w", cell.Quote(all[i].Name), err)
		}
		if !has(r, fields) {
			continue
		}
		found = append(found, i)
		isNamed := slices.ContainsFunc(fields, func(f table.Field) bool { return table.IsVectorName(f.Name) && f.Kind >= table.List })
		onlyBytes := !slices.DeleteFunc(slices.Clone(fields), isVague).HasVectors()
		if anyNamed = anyNamed || isNamed; !onlyBytes || table.IsVectorName(all[i].Name) {
			strong = append(strong, i)
		}
	}
	if anyNamed && r.Column.Name == "" && r.Goal.NeedsVectors() {
		return strong, nil
	}
	return found, nil
}

func isVague(f table.Field) bool {
	return !table.IsVectorName(f.Name) && (f.Kind == table.Bytes || f.Kind == table.List && f.Integer)
}

func has(r table.Request, fields table.Fields) bool {
	if name := r.Column.Name; name != "" && !strings.ContainsAny(name, ":*") {
		outer, _, _ := strings.Cut(name, ".")
		return slices.ContainsFunc(fields, func(f table.Field) bool { return strings.EqualFold(f.Name, name) || strings.EqualFold(f.Name, outer) })
	}
	return !r.Goal.NeedsVectors() || fields.HasVectors()
}

func sought(r table.Request) string {
	if r.Column.Name != "" {
		return fmt.Sprintf("the column %q", r.Column.Name)
	}
	return "a column of vectors"
}

// titles gives a full name where the short one is shared.
func titles(all []Choice, which []int) (names []string) {
	uses := map[string]int{}
	for _, c := range all {
		uses[c.Name]++
	}
	for _, c := range Pick(all, which) {
		if uses[c.Name] > 1 {
			c.Name = c.FullName
		}
		names = append(names, c.Name)
	}
	return names
}

func listed(all []Choice, which []int) string {
	names := titles(all, which)
	for i, name := range names {
		names[i] = fmt.Sprintf("%q", name)
	}
	return cell.Listed(names)
}
