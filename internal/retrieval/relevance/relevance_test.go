package relevance

import (
	"math"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"example.com/embedverify/internal/testenv"
)

func TestMain(m *testing.M) { testenv.Main(m) }

func TestScore(t *testing.T) {
	grades := Grades{"a": 3, "b": 1, "c": 2, "no": 0, "unjudged": -1}
	second := 1 / math.Log2(3)
	for name, c := range map[string]struct {
		ranking []string
		k       int
		want    Scores
	}{
		"the best order":         {[]string{"a", "c", "b"}, 10, Scores{1, 1, 1}},
		"gains are the grades":   {[]string{"no", "b", "a"}, 10, Scores{(second + 1.5) / (3 + 2*second + 0.5), 0.5, 2.0 / 3}},
		"the ideal is cut too":   {[]string{"c", "a"}, 1, Scores{2.0 / 3, 1, 1.0 / 3}},
		"nothing within k":       {[]string{"unjudged", "x", "a"}, 2, Scores{}},
		"a repeat gains nothing": {[]string{"a", "a"}, 2, Scores{3 / (3 + 2*second), 1, 1.0 / 3}},
	} {
		if diff := cmp.Diff(c.want, Score(grades, c.ranking, c.k), cmpopts.EquateApprox(0, 1e-12)); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
	}
}

func TestMovingABetterRowUpNeverHurts(t *testing.T) {
	ids := []string{"a", "b", "c", "d", "e", "f"}
	rapid.Check(t, func(t *rapid.T) {
		grades := rapid.MapOf(rapid.SampledFrom(ids), rapid.IntRange(-1, 4)).Draw(t, "grades")
		ranking, k, i := rapid.Permutation(ids).Draw(t, "ranking"), rapid.IntRange(1, 7).Draw(t, "k"), rapid.IntRange(1, 5).Draw(t, "i")
		before := Score(grades, ranking, k)
		if grades[ranking[i]] > grades[ranking[i-1]] {
			slices.Reverse(ranking[i-1 : i+1])
		}
		if s := Score(grades, ranking, k); s.NDCG < before.NDCG-1e-12 || s.NDCG > 1+1e-12 || s.Recall < before.Recall || s.ReciprocalRank < before.ReciprocalRank {
			t.Fatalf("%+v became %+v", before, s)
		}
	})
}
