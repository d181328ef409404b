package pairs

import (
	"errors"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"example.com/embedverify/internal/retrieval/relevance"
)

func TestJudgementsAsPeopleSaveThem(t *testing.T) {
	want := map[string]relevance.Grades{"q1": {"doc1": 2, "doc2": 0}, "q2": {"doc1": 1}}
	for name, text := range map[string]string{
		"TREC":             "q1 0 doc1 2\nq1 0 doc2 0\nq2 0 doc1 1\n",
		"TREC, untidy":     "\ufeff# judged twice\r\nq1\tQ0  doc1 2\r\n\r\nq1 Q0\tdoc2 0\r\nq2 Q0 doc1 1\r\nq2 Q0 doc1 1",
		"TREC, with tabs":  "q1\t0\tdoc1\t2\nq1\t0\tdoc2\t0\nq2\t0\tdoc1\t1\n",
		"rounds":           "q1 4.5 doc1 2\nq1 1 doc2 0\nq2 2 doc1 1\n",
		"BEIR":             "query-id\tcorpus-id\tscore\nq1\tdoc1\t2\nq1\tdoc2\t0\nq2\tdoc1\t1\n",
		"no header":        "q1,doc1,2\nq1,doc2,0\nq2,doc1,1\n",
		"a spreadsheet":    "Relevance;\"Doc ID\";Query ID\n2,0;\"doc1\";q1\n0,0;doc2;q1\n;;\n1,0;doc1;q2\n",
		"pandas":           ",qid,query,docno,label\n0,q1,\"a, b\",doc1,2.0\n1,q1,\"a, b\",doc2,0.0\n2,q2,c,doc1,1.0\n",
		"JSON":             ` {"q1": {"doc1": 2, "doc2": 0}, "q2": {"doc1": 1}}`,
		"JSON records":     `[{"qid": "q1", "docid": "doc1", "rel": 2}, {"qid": "q1", "docid": "doc2", "rel": 0}, {"qid": "q2", "docid": "doc1", "rel": true}]`,
		"JSON lines":       `{"query-id": "q1", "corpus-id": "doc1", "score": "2"}` + "\n" + `{"query-id": "q1", "corpus-id": "doc2", "score": "0"}` + "\n" + `{"query-id": "q2", "corpus-id": "doc1", "score": "1"}`,
		"JSON of pairs":    `{"q1": [["doc1", 2], ["doc2", 0]], "q2": [{"id": "doc1", "relevance": 1}]}`,
		"a query per line": `{"q1": {"doc1": 2, "doc2": 0}}` + "\n" + `{"q2": {"doc1": 1}}`,
	} {
		if got, err := Judgements(t.Context(), "-", strings.NewReader(text)); err != nil || !cmp.Equal(got, want) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
	for _, text := range []string{`{"1": [7, 8]}`, "1.0\t7.0\n1.0\t8.0\n", "qid,pid\n1,7\n1,8\n"} {
		if got, err := Judgements(t.Context(), "-", strings.NewReader(text)); err != nil || !cmp.Equal(got, map[string]relevance.Grades{"1": {"7": 1, "8": 1}}) {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
}

func TestJudgementsThatAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"":                                   "empty",
		"query-id\tcorpus-id\tscore\n":       "empty",
		"My judgements\nq1 0 d 1\n":          "title",
		"q1 Q0 d 1 0.9 bm25\n":               "--results",
		"q1 0 d 0.5\n":                       "whole number",
		"q1 0 d 1\nq1 0 d 2\n":               "two grades",
		"q1 0 7\nq1 0 8\nq2 0 7\n":           "a row or a grade",
		"a,b,c\nq1,d,1\n":                    "header",
		"0,q1,d,1\n1,q1,e,1\n2,q2,d,1\n":     "counts the lines",
		"qid,docid,score\nq1,,1\n":           "an id is empty",
		"qid,docid,score\nq1,d,1\nq1,e,\n":   "whole number",
		`{"qrels": {"q1": {"d": 1}}}`:        "expected a number",
		`{"q1": {"d": 1}`:                    "expected JSON",
		`[{"question": "q", "answer": "d"}]`: "records with the keys",
		`[[1, 2]]`:                           "names no query",
		"PAR1\x00\x00":                       "text or JSON",
	} {
		if _, err := Judgements(t.Context(), "-", strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestResultsAsPeopleSaveThem(t *testing.T) {
	want := map[string][]string{"1": {"9", "7", "8"}}
	for name, text := range map[string]string{
		"TREC, out of order": "1 Q0 8 3 0.1 x\n1 Q0 9 1 0.9 x\n1 Q0 7 2 0.5 x\n",
		"all numbers":        "1 0 9 1 0.9 0\n1 0 7 2 0.5 0\n1 0 8 3 0.1 0\n",
		"no ranks":           "1 Q0 8 0 0.1 x\n1 Q0 7 0 0.5 x\n1 Q0 9 0 0.9 x\n",
		"a tie":              "1 Q0 7 1 0.9 x\n1 Q0 9 2 0.9 x\n1 Q0 8 3 0.1 x\n",
		"no scores":          "1 Q0 8 3 1 x\n1 Q0 9 1 1 x\n1 Q0 7 2 1 x\n",
		"distances in TREC":  "1 Q0 9 1 0.1 x\n1 Q0 7 2 0.5 x\n1 Q0 8 3 0.9 x\n",
		"MS MARCO":           "1\t9\t1\n1\t7\t2\n1\t8\t3\n",
		"distances":          "query_id,id,distance\n1,8,0.9\n1,9,0\n1,7,0.5\n",
		"lists":              `{"1": [9, 7, 8]}`,
		"scores":             `{"1": {"7": 0.5, "8": -0.1, "9": 0.9}}`,
		"records":            `{"query_id": 1, "hits": [{"id": 9, "distance": 0.1}, {"id": 7, "distance": 0.2}, {"id": 8, "distance": 0.3}]}`,
	} {
		got, err := Results(t.Context(), "-", strings.NewReader(text))
		if err != nil || !cmp.Equal(got.IDs, want) || (got.Warnings != nil) != (name == "distances in TREC") {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
	for text, want := range map[string]*relevance.Results{
		`[[3, -1], [0, 2]]`:        {Rows: [][]int{{3, -1}, {0, 2}}},
		`[["a", "b"], []]`:         {Lists: [][]string{{"a", "b"}, {}}},
		`{"q": ["a"], "lost": []}`: {IDs: map[string][]string{"q": {"a"}, "lost": {}}},
	} {
		if got, err := Results(t.Context(), "-", strings.NewReader(text)); err != nil || !cmp.Equal(got, want) {
			t.Errorf("%s: got %+v, %v", text, got, err)
		}
	}
	if _, err := Results(t.Context(), "-", strings.NewReader("4,0,1\n7,3,2\n5,9,1\n")); !errors.Is(err, ErrMatrix) {
		t.Errorf("a matrix gives %v", err)
	}
	if _, err := Results(t.Context(), "-", strings.NewReader("q a 0.5\nq b 0.7\n")); err == nil || !strings.Contains(err.Error(), "distance") {
		t.Errorf("a column that may be scores or distances gives %v", err)
	}
}

func TestARunOfNumbersWithOneLineForEachQuery(t *testing.T) {
	two := map[string][]string{"4": {"9"}, "5": {"7"}}
	five := map[string][]string{"4": {"9"}, "5": {"7"}, "6": {"8"}, "7": {"9"}, "8": {"2"}}
	for text, want := range map[string]map[string][]string{
		"4 0 9 1 0.9 0\n5 0 7 1 0.5 0\n":                          two,
		"4 0 9 0 0.9\n5 0 7 0 0.5\n":                              two,
		"4 Q0 9 1 0.9 3\n5 Q0 7 1 0.5 3\n":                        two,
		"4 0 9 1 3\n5 0 7 1 3\n6 0 8 1 3\n7 0 9 1 3\n8 0 2 1 3\n": five,
		"4\t9\t1\n5\t7\t1\n6\t8\t1\n7\t9\t1\n8\t2\t1\n":           five,
	} {
		if got, err := Results(t.Context(), "-", strings.NewReader(text)); err != nil || !cmp.Equal(got.IDs, want) {
			t.Errorf("%q: got %+v, %v", text, got, err)
		}
	}
	for _, text := range []string{"4 9 1\n5 7 1\n", "4 0 9 1 3\n"} {
		if _, err := Results(t.Context(), "-", strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), "a run or a matrix") {
			t.Errorf("%q has two readings, and gives %v", text, err)
		}
	}
	if _, err := Results(t.Context(), "-", strings.NewReader("4 0 9 1 3 2\n5 0 7 2 3 8\n")); !errors.Is(err, ErrMatrix) {
		t.Errorf("a matrix gives %v", err)
	}
}

// Either guess would give a wrong recall for the other reading.
func TestAFirstColumnThatMayNumberTheQueriesIsRefused(t *testing.T) {
	for _, text := range []string{
		"0 7 9\n1 5 8\n2 9 6\n3 8 7\n4 6 5\n",
		"0,1,2\n0,7,9\n1,5,8\n2,9,6\n3,8,7\n4,6,5\n",
		"3 7\n1 5\n5 9\n2 8\n4 6\n",
	} {
		if _, err := Results(t.Context(), "-", strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), "number the queries") {
			t.Errorf("%q gives %v", text, err)
		}
	}
	// The index of a pandas frame has no name, and is known by that.
	if _, err := Results(t.Context(), "-", strings.NewReader(",0,1\n0,7,9\n1,5,8\n2,9,6\n3,8,7\n4,6,5\n")); !errors.Is(err, ErrMatrix) {
		t.Errorf("a frame gives %v", err)
	}
}

func FuzzPairs(f *testing.F) {
	for _, text := range []string{"q 0 d 1\n", "q Q0 d 1 0.5 x\n", "qid,docid\n\"a\",b", `{"q": [["d", 1], {"id": 2}]}`, `[[1], ["a"]]`, "[]", "1\n"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if judged, err := Judgements(t.Context(), "-", strings.NewReader(text)); err == nil && len(judged) == 0 {
			t.Error("no judgements, and no error")
		}
		if r, err := Results(t.Context(), "-", strings.NewReader(text)); err == nil && len(r.IDs)+len(r.Lists)+len(r.Rows) == 0 {
			t.Error("no results, and no error")
		}
	})
}
