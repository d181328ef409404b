package stores

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/embedverify/checks"
	"example.com/embedverify/generators"
	"example.com/embedverify/internal/read/readtest"
	"example.com/embedverify/internal/retrieval/index"
)

// subjects returns rows near 30 centres, which lie off the origin as embeddings do.
func subjects(seed uint64, n int) [][]float64 {
	rng, rows := rand.New(rand.NewPCG(seed, 1)), make([][]float64, n)
	for i := range rows {
		centre := rand.New(rand.NewPCG(rng.Uint64N(30), 0))
		for j := range 32 {
			rows[i] = append(rows[i], float64(float32(float64(j%2)-0.5+centre.NormFloat64()+0.9*rng.NormFloat64())))
		}
	}
	return rows
}

// audit runs search/index on a store's own index, or on the one given.
func audit(t *testing.T, rows generators.Source, x index.Index, queries [][]float64, metric string) (checks.Result, string, error) {
	t.Helper()
	if x == nil {
		x = must(index.Of(t.Context(), rows, metric))
	}
	defer x.Close()
	c := &checks.Corpus{Rows: rows, Index: x}
	if queries != nil {
		c.Queries = must(generators.FromRows("queries", queries, generators.Tags{}))
	}
	list := must(checks.Select(checks.All(), []string{"search/index"}, nil))
	out, err := checks.Run(t.Context(), list, checks.Settings{Seed: 1, Search: checks.Search{Metric: metric}}, checks.Input{Search: c})
	if err != nil {
		return checks.Result{}, "", err
	}
	r := out.Results[0]
	said := fmt.Sprint(r.Verdict, out.Answers, r.Note, out.Warnings)
	for i, cause := range r.Causes {
		said += fmt.Sprintf(" cause %d: %s: %s", i, cause.Cause, cause.Note)
	}
	return r, said, nil
}

func wantAudit(t *testing.T, address, table, metric string, phrases ...string) string {
	t.Helper()
	_, said, err := audit(t, must(Open(t.Context(), Options{Table: table}, address)), nil, subjects(2, 100), metric)
	for _, phrase := range phrases {
		if err != nil || !strings.Contains(said, phrase) {
			t.Fatalf("want %q; got %v, %s", phrase, err, said)
		}
	}
	t.Log(said)
	return said
}

// newDocs makes a table of 3,000 rows, with some statements before they are added and some after.
func newDocs(t *testing.T, before, after string) (*pgx.Conn, string) {
	conn, address := newPostgres(t, "CREATE TABLE docs (id serial PRIMARY KEY, embedding vector(32)) WITH (autovacuum_enabled = off);"+before)
	var vectors []string
	for _, row := range subjects(1, 3000) {
		vectors = append(vectors, strings.ReplaceAll(fmt.Sprint(row), " ", ","))
	}
	must(conn.Exec(t.Context(), "INSERT INTO docs (embedding) SELECT unnest($1::text[])::vector", vectors))
	must(conn.Exec(t.Context(), "ANALYZE docs;"+after))
	return conn, address
}

const hnsw = "CREATE INDEX near ON docs USING hnsw (embedding vector_cosine_ops);"

func TestPostgresSoundIndex(t *testing.T) {
	conn, address := newDocs(t, "", hnsw)
	wantAudit(t, address, "", "", "pass", "hnsw near at hnsw.ef_search=40", "by cosine", "the plan uses the index")
	wantAudit(t, address, "", "l2", "fail", "cause 0: wrong-metric", "a query by l2 would scan the table")
	if r, said, err := audit(t, must(Open(t.Context(), Options{}, address)), nil, nil, ""); err != nil || r.Verdict != checks.Passed || !strings.Contains(said, "optimistic") {
		t.Errorf("with no queries, got %s, %v", said, err)
	}
	// The width is the one that an application's session would have.
	said := wantAudit(t, address+" options='-c hnsw.ef_search=4'", "", "", "fail", "cause 0: search-too-narrow")
	wantAudit(t, address+" options='-c "+regexp.MustCompile(`(\S+) is the least`).FindStringSubmatch(said)[1]+"'", "", "", "pass")
	wantAudit(t, address+" options='-c random_page_cost=1000'", "", "", "pass", "the plan does not use the index", "says nothing of the index")

	must(conn.Exec(t.Context(), "DROP INDEX near"))
	if x, err := index.Of(t.Context(), must(Open(t.Context(), Options{}, address)), ""); x != nil || err != nil {
		t.Errorf("a table with no index has %v, %v", x, err)
	}
	must(conn.Exec(t.Context(), "CREATE INDEX half ON docs USING hnsw ((embedding::halfvec(32)) halfvec_ip_ops)"))
	wantAudit(t, address, "", "", "pass", "hnsw half", "by dot", "the cosine would change")
}

func TestPostgresIndexApartFromItsRows(t *testing.T) {
	_, address := newDocs(t, "", hnsw)
	apart := func(rows [][]float64) (string, error) {
		_, said, err := audit(t, must(generators.FromRows("rows", rows, generators.Tags{})), must(OpenIndex(t.Context(), Options{}, address, "")), subjects(2, 100), "")
		return said, err
	}
	for want, rows := range map[string][][]float64{"pass": subjects(1, 3000), "cause 0: dead-rows": subjects(1, 2000)} {
		if said, err := apart(rows); err != nil || !strings.Contains(said, want) {
			t.Errorf("want %q; got %s, %v", want, said, err)
		}
	}
	_, err := apart(subjects(3, 3000))
	readtest.Refused(t, err, "an index of other rows")
}

func TestPostgresListsBuiltOnAnEmptyTable(t *testing.T) {
	conn, address := newDocs(t, "CREATE INDEX near ON docs USING ivfflat (embedding vector_cosine_ops) WITH (lists = 60)", "")
	wantAudit(t, address, "", "", "fail", "ivfflat.probes=1", "cause 0: index-untrained")
	must(conn.Exec(t.Context(), "REINDEX INDEX near"))
	if said := wantAudit(t, address, "", "", "fail", "cause 0: search-too-narrow", "is the least"); strings.Contains(said, "untrained") {
		t.Error(said)
	}
}

func TestPostgresDeadRowsUseUpTheCandidates(t *testing.T) {
	conn, address := newDocs(t, "", hnsw+"DELETE FROM docs WHERE id % 8 > 0;")
	// The planner still counts the deleted rows, and so keeps to the index.
	wantAudit(t, address, "", "", "fail", "cause 0: dead-rows", "the plan uses the index")
	must(conn.Exec(t.Context(), "VACUUM docs"))
	wantAudit(t, address+" options='-c enable_sort=off'", "", "", "pass", "the plan uses the index")
}

func TestPostgresViewGivesAFilter(t *testing.T) {
	_, address := newDocs(t, "", hnsw+"CREATE VIEW few AS SELECT embedding FROM docs WHERE id % 8 = 0")
	address += " options='-c enable_sort=off"
	if said := wantAudit(t, address+"'", "few", "", "fail", "cause 0: search-too-narrow", "a filter then throws away 8"); strings.Contains(said, "dead-rows") {
		t.Error(said)
	}
	wantAudit(t, address+" -c hnsw.iterative_scan=strict_order'", "few", "", "pass")
}
