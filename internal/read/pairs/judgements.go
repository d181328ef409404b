package pairs

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"

	"example.com/embedverify/internal/read/cell"
	"example.com/embedverify/internal/retrieval/relevance"
)

// Judgements reads grades, by the ids of the query and the row. In a file that has none, each pair has the grade 1.
func Judgements(ctx context.Context, path string, stdin io.Reader) (map[string]relevance.Grades, error) {
	f, err := read(ctx, path, stdin, judgementColumns)
	if err != nil {
		return nil, err
	}
	if f.lists != nil {
		return nil, errors.New(`a list of lists names no query; save it as {"query": {"row": grade}}`)
	}
	graded := slices.ContainsFunc(f.pairs, func(p pair) bool { return p[score] != "" })
	judged := map[string]relevance.Grades{}
	for _, p := range f.pairs {
		grade, ok := 1.0, true
		if graded {
			grade, ok = cell.AnyNumber(p[score])
		}
		if !ok || grade != math.Trunc(grade) || math.Abs(grade) > math.MaxInt32 {
			return nil, fmt.Errorf("%s: expected a whole number for a grade, but found %s", p, cell.Quote(p[score]))
		}
		if judged[p[query]] == nil {
			judged[p[query]] = relevance.Grades{}
		}
		if was, again := judged[p[query]][p[row]]; again && was != int(grade) {
			return nil, fmt.Errorf("%s have two grades, %d and %g", p, was, grade)
		}
		judged[p[query]][p[row]] = int(grade)
	}
	return judged, nil
}

const judgementHeader = `begin the file with a header, such as "query-id corpus-id score"`

func judgementColumns(first [][]string) (at [fields]int, err error) {
	width := len(first[0])
	switch {
	case width == 6 && all(first, 1, isIteration):
		return at, errors.New("this is a TREC run, which goes with --results; judgements have four columns")
	case width < 2 || width > 4:
		return at, fmt.Errorf("expected the columns of TREC's judgements (query, 0, row, grade) or BEIR's (query, row, grade), but found %d; %s", width, judgementHeader)
	case width > 2 && !cell.IsNumber(first[0][width-1]), width == 2 && len(first) > 1 && !cell.IsNumber(first[0][0]) && all(first[1:], 0, cell.IsNumber):
		return at, fmt.Errorf("the first line, which ends in %s, is neither a judgement nor a header that is known; %s", cell.Quote(first[0][width-1]), judgementHeader)
	case width == 2:
		return [fields]int{0, 1, -1, -1, -1}, nil
	case width == 3 && len(first) > 2 && all(first, 1, isIteration):
		return at, fmt.Errorf("the second of three columns is always %s, so the third may be a row or a grade; %s", first[0][1], judgementHeader)
	case width == 3:
		return [fields]int{0, 1, 2, -1, -1}, nil
	case isIndex(first):
		return at, fmt.Errorf("the first of four columns counts the lines, and the second is not TREC's 0; %s", judgementHeader)
	}
	return [fields]int{0, 2, 3, -1, -1}, nil
}

// isIndex reports whether a table begins with the column of row numbers that pandas writes.
func isIndex(first [][]string) bool {
	numbers := make([]float64, len(first))
	for i, cells := range first {
		numbers[i], _ = cell.Number(cells[0])
	}
	return cell.IsCount(numbers) && !all(first, 1, isIteration)
}
