package prepared

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/rowcheck/nearcopy"
	"example.com/embedverify/internal/stats"
)

// A Grouping joins the rows that are not independent of each other.
type Grouping struct {
	stats.Groups
	// Given is set if the user named the groups. Otherwise they are near-copies.
	Given bool
	// Clusters are looser than near-copies. Each may be a topic, into which new rows will
	// fall, or a document, into which they will not. The vectors alone cannot say which.
	Clusters stats.Groups
}

// Groups is the grouping of the rows of [All].
var Groups = check.Shared[Grouping]{Compute: func(ctx context.Context, p *check.Pass) (Grouping, error) {
	all, err := All.Get(ctx, p)
	if err != nil {
		return Grouping{}, err
	}
	usable, err := Sample.Get(ctx, p)
	if err != nil {
		return Grouping{}, err
	}
	if usable.Groups != nil || p.Settings.Ungrouped {
		return GroupRows(p.Settings, usable.Groups, all.Rows, all.Class, nil), nil
	}
	found, err := allCopies.Get(ctx, p)
	return Grouping{Groups: found.Copies, Clusters: found.Clusters}, err
}}

// allCopies is the near-copies among the rows of [All], whatever groups the user gave.
var allCopies = check.Shared[nearcopy.Found]{Compute: func(ctx context.Context, p *check.Pass) (nearcopy.Found, error) {
	all, err := All.Get(ctx, p)
	if err != nil {
		return nearcopy.Found{}, err
	}
	squared, err := AllDistances.Get(ctx, p)
	if err != nil {
		return nearcopy.Found{}, err
	}
	return nearCopies(squared, all.Class), nil
}}

// OfPair returns the grouping of the rows of the first two classes alone.
func (g Grouping) OfPair(class []int) Grouping {
	var rows []int
	for i, c := range class {
		if c < 2 {
			rows = append(rows, i)
		}
	}
	return Grouping{g.Among(rows), g.Given, g.Clusters.Among(rows)}
}

// GroupRows groups some rows of a set, whose classes and squared distances are
// given. Names is the set's own list of groups; if it is nil, near-copies are sought.
func GroupRows(s check.Settings, names []string, rows, class []int, squared *mat.Dense) Grouping {
	switch {
	case s.Ungrouped:
		return Grouping{}
	case names == nil:
		found := nearCopies(squared, class)
		return Grouping{Groups: found.Copies, Clusters: found.Clusters}
	}
	var members stats.Groups
	number := map[string]int{}
	for k, i := range rows {
		if _, known := number[names[i]]; !known || names[i] == "" {
			number[names[i]], members = len(members), append(members, nil)
		}
		members[number[names[i]]] = append(members[number[names[i]]], k)
	}
	return Grouping{Groups: slices.DeleteFunc(members, func(rows []int) bool { return len(rows) < 2 }), Given: true}
}

// nearCopies finds the groups that are copies of an item, and not a whole class.
// A row of a small class has its 20th neighbour in another class, and beside that
// its whole class may be near. So it is compared with no row past the median one of its class.
func nearCopies(squared *mat.Dense, class []int) nearcopy.Found {
	sizes, farthest := classSizes(class), make([]int, len(class))
	for i, c := range class {
		farthest[i] = sizes[c] / 2
	}
	// No row has MostRows near-copies, so a larger group is a chain of mere
	// neighbours. In five dimensions or fewer, such chains span the set.
	tooLarge := func(rows []int) bool { return len(rows) > nearcopy.MostRows || len(majorities(rows, class, sizes)) > 0 }
	found := nearcopy.Find(squared, farthest)
	for _, groups := range []*[][]int{&found.Copies, &found.Repeats, &found.Clusters} {
		*groups = slices.DeleteFunc(*groups, tooLarge)
	}
	return found
}

func classSizes(class []int) []int {
	sizes := make([]int, slices.Max(class)+1)
	for _, c := range class {
		sizes[c]++
	}
	return sizes
}

// majorities returns the classes that have more than half of their rows in a group.
func majorities(group, class, sizes []int) (classes []int) {
	held := map[int]int{}
	for _, i := range group {
		c := class[i]
		if held[c]++; held[c] == sizes[c]/2+1 {
			classes = append(classes, c)
		}
	}
	return classes
}

// Swallowed returns, in rising order, the classes that have more than half of their rows in one group.
func (g Grouping) Swallowed(class []int) (classes []int) {
	sizes := classSizes(class)
	for _, rows := range g.Groups {
		classes = append(classes, majorities(rows, class, sizes)...)
	}
	slices.Sort(classes)
	return classes
}

// Testable returns an error if no class can be learnt without the group that is
// left out, and warns if some cannot. Names are those of the classes.
func (g Grouping) Testable(p *check.Pass, class []int, names []string) error {
	const remedy = "give finer --groups, or --groups none"
	switch swallowed := g.Swallowed(class); len(swallowed) {
	case 0:
	case len(names):
		return check.Unmet("every class has most of its rows in one group, so leaving a group out leaves too little to learn from; " + remedy)
	default:
		p.Warn(fmt.Sprintf("%d of %d classes, such as %q, have most of their rows in one group, and leaving it out leaves little to learn them from: "+
			"the accuracy runs low; %s", len(swallowed), len(names), names[swallowed[0]], remedy))
	}
	return nil
}

// String counts the groups and their rows.
func (g Grouping) String() string {
	rows, kind := 0, "groups of near-copies"
	for _, members := range g.Groups {
		rows += len(members)
	}
	if g.Given {
		kind = "given groups"
	}
	return fmt.Sprintf("%d rows are in %d %s", rows, len(g.Groups), kind)
}

// notableChange is the least change of an accuracy that a baseline heeds.
const notableChange = 0.01

// Explain says how leaving out whole groups changed an accuracy, or returns ""
// if it did not. A notable change is also a warning.
func (g Grouping) Explain(p *check.Pass, what string, grouped, single float64) string {
	if grouped == single {
		return ""
	}
	note := fmt.Sprintf("%v, each left out whole; one row at a time (--groups none) gives %.1f%%", g, 100*single)
	if max(grouped-single, single-grouped) >= notableChange {
		p.Warn(fmt.Sprintf("%s is %.1f%%: %s", what, 100*grouped, note))
	}
	return note
}

// Span widens an accuracy's interval to take in each other reading that lies outside it: single
// leaves out one row at a time, and clustered leaves out whole clusters. It reports whether it
// did. Groups that the user gave leave no doubt.
func (g Grouping) Span(accuracy, single, clustered stats.Estimate) (wide stats.Estimate, spans bool) {
	wide = accuracy
	for _, other := range []stats.Estimate{single, clustered} {
		if !g.Given && (other.Value < accuracy.Low || other.Value > accuracy.High) {
			wide.Low, wide.High, spans = min(wide.Low, other.Low), max(wide.High, other.High), true
		}
	}
	return wide, spans
}

// AskForGroups warns that an accuracy depends on how the rows' clusters are read.
func AskForGroups(p *check.Pass, what string, single, clustered float64) {
	p.Warn(fmt.Sprintf("the rows come in clusters: %s is %.1f%% if new rows fall into the same ones, as with topics, and %.1f%% if they do not, "+
		"as with documents. The interval spans both; say which rows belong together with --groups, or give --groups none", what, 100*single, 100*clustered))
}
