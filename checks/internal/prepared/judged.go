package prepared

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/display"
	"example.com/embedverify/internal/retrieval/relevance"
	"example.com/embedverify/internal/retrieval/search"
)

// Graded holds the judgements of each of [Queries], or nil for one that has none.
var Graded = check.Shared[[]relevance.Grades]{Compute: func(ctx context.Context, p *check.Pass) ([]relevance.Grades, error) {
	c := p.Input.Searched()
	if c.Queries == nil {
		return nil, check.BadInput(errors.New("--qrels needs --queries"))
	}
	q, err := Queries.Get(ctx, p)
	if err != nil {
		return nil, err
	}
	absent, err := MatchQueries(q, slices.Sorted(maps.Keys(c.Judgements)), "the judgements")
	if err != nil {
		return nil, err
	}
	graded, unjudged := make([]relevance.Grades, len(q.IDs)), 0
	for i, id := range q.IDs {
		if graded[i] = c.Judgements[id]; graded[i] == nil {
			unjudged++
		}
	}
	if len(absent) > 0 {
		p.Warn(fmt.Sprintf("%s of the %s judged queries are not among those given, such as %q, and are left out",
			display.Count(len(absent)), display.Count(len(c.Judgements)), absent[0]))
	}
	if unjudged > 0 {
		p.Warn(fmt.Sprintf("%s of the %s queries have no judgements, and do not count towards relevance", display.Count(unjudged), display.Count(len(q.IDs))))
	}
	return graded, nil
}}

// MatchQueries returns those of a file's ids that no query has. It refuses a file that is for other queries.
func MatchQueries(q *search.Named, ids []string, file string) (absent []string, err error) {
	given := setOf(slices.Concat(q.IDs, q.Unusable))
	absent = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return given[id] })
	switch {
	case len(ids) == 0:
		err = fmt.Errorf("%s name no query", file)
	case len(absent) > 0 && !q.HasIDs:
		// Ids that count from 1 match all the positions but one, and each the wrong query.
		err = fmt.Errorf("%s name the query %q, but the queries have no ids, and go by their positions, 0 to %d; give --query-ids", file, absent[0], q.Records-1)
	case len(absent) == len(ids):
		err = fmt.Errorf("%s are for other queries: they have ids such as %q, and --query-ids gives such as %q", file, ids[0], q.IDs[0])
	default:
		return absent, nil
	}
	return nil, check.BadInput(err)
}

// CheckJudged refuses judgements that are of another corpus, and warns of relevant rows that it lacks.
// The corpus has so many records, and ids is nil if they go by their positions. Otherwise it has those of the first and of the judged ones.
func CheckJudged(p *check.Pass, graded []relevance.Grades, ids map[int]string, records int) error {
	lacking := map[string]bool{}
	for _, grades := range graded {
		for id, grade := range grades {
			if grade > 0 {
				lacking[id] = true
			}
		}
	}
	relevant := len(lacking)
	for _, id := range ids {
		delete(lacking, id)
	}
	if ids == nil {
		maps.DeleteFunc(lacking, func(id string, _ bool) bool { _, found := search.Position(id, records); return found })
	}
	switch absent := slices.Sorted(maps.Keys(lacking)); {
	case relevant == 0:
		return check.BadInput(errors.New("the judgements give none of these queries a relevant row, which is one with a grade of at least 1"))
	case len(absent) == 0:
	case ids == nil:
		return check.BadInput(fmt.Errorf("the judgements name the row %q, but the rows have no ids, and go by their positions, 0 to %d; give --ids", absent[0], records-1))
	case len(absent) == relevant:
		return check.BadInput(fmt.Errorf("the judgements are for another corpus: they have ids such as %q, and --ids gives such as %q", absent[0], ids[slices.Min(slices.Collect(maps.Keys(ids)))]))
	default:
		p.Warn(fmt.Sprintf("%s of the %s relevant rows are not in the corpus, such as %q; as in trec_eval, they count as not found",
			display.Count(len(absent)), display.Count(relevant), absent[0]))
	}
	return nil
}

func setOf(ids []string) map[string]bool {
	set := make(map[string]bool, len(ids))
	for _, id := range ids {
		set[id] = true
	}
	return set
}
