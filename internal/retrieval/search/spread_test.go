package search

import (
	"bytes"
	"context"
	"encoding/gob"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/retrieval/codec"
)

// machines is a [Spread] source in which only bytes pass between the shards.
type machines struct {
	generators.Shards
	t *testing.T
}

func sent[T any](t *testing.T, value *T) *T {
	var wire bytes.Buffer
	check(t, gob.NewEncoder(&wire).Encode(value))
	received := new(T)
	check(t, gob.NewDecoder(&wire).Decode(received))
	return received
}

func (m machines) Survey(ctx context.Context, j *Job) (*Survey, generators.Origin, error) {
	var all Survey
	for _, shard := range m.Shards {
		part, _, err := sent(m.t, j).Survey(ctx, shard)
		check(m.t, err)
		all.Merge(sent(m.t, part))
	}
	return sent(m.t, &all), generators.Origin{}, nil
}

func (m machines) Search(ctx context.Context, j *Job) (*Found, error) {
	var all Found
	for _, shard := range m.Shards {
		part, err := sent(m.t, j).Search(ctx, shard)
		check(m.t, err)
		all.Merge(sent(m.t, part))
	}
	return &all, nil
}

func TestShardsMergeToTheWhole(t *testing.T) {
	rows := gaussian(1, 900, 12).mapped(math.Round)
	rows = slices.Concat(rows, rows[:200], table{nil, slices.Repeat([]float64{math.NaN()}, 12)})
	search := func(source generators.Source) *Result {
		j := newJob(t, codec.Cosine, 12, nil, append(everyKind, "pq:3")...)
		j.Folds = 4
		r := run(t, j, source)
		r.Origin = generators.Origin{}
		return r
	}
	whole, merged := search(rows), search(machines{generators.Shards{rows[700:], rows[:3], table{}, rows[3:700]}, t})
	if !reflect.DeepEqual(whole, merged) {
		t.Error(cmp.Diff(whole, merged))
	}
}
