package prepared

import (
	"context"

	"example.com/embedverify/checks/internal/check"
	"example.com/embedverify/internal/linalg/f32"
	"example.com/embedverify/internal/retrieval/search"
)

// A Survey is a corpus that has been read, and the sample of its rows that [search.Job.Survey] draws.
type Survey struct {
	search.Read
	Sample f32.Matrix
}

// Surveys holds those that checks have made on their way, which spare a later check a pass.
var Surveys = check.Shared[map[*check.Corpus]Survey]{Compute: func(context.Context, *check.Pass) (map[*check.Corpus]Survey, error) {
	return map[*check.Corpus]Survey{}, nil
}}
