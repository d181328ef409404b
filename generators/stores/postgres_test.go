package stores

import (
	"context"
	"crypto/rand"
	"fmt"
	"math"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/read/readtest"
	"example.com/embedverify/internal/testenv"
)

// newPostgres makes a database on the tests' own server, and returns a connection to it and its address.
func newPostgres(t *testing.T, script string) (*pgx.Conn, string) {
	address, name := testenv.Postgres(t), "t"+strings.ToLower(rand.Text())
	admin := must(pgx.Connect(t.Context(), address))
	defer admin.Close(t.Context())
	must(admin.Exec(t.Context(), "CREATE DATABASE "+name))
	address += " dbname=" + name
	conn := must(pgx.Connect(t.Context(), address))
	t.Cleanup(func() { conn.Close(context.Background()) })
	must(conn.Exec(t.Context(), "CREATE EXTENSION vector; "+script))
	return conn, address
}

func TestPostgresTypes(t *testing.T) {
	_, address := newPostgres(t, `CREATE DOMAIN narrow AS vector(3);
		CREATE TABLE items (key bigint PRIMARY KEY, meta jsonb, uid uuid, v vector(3), h halfvec(3), d narrow, r real[], f float8[], n numeric[], j jsonb, s sparsevec(3),
			i smallint[], b bit(3), y bytea, holes real[], grid real[], many vector(3)[]);
		INSERT INTO items (key) VALUES (10);
		INSERT INTO items VALUES (9, '{"a''\\": {"b": "ham"}}', '00000000-0000-0000-0000-000000000001', '[0.5,0,-2]', '[0.5,0,-2]', '[0.5,0,-2]', '{0.5,0,-2}', '{{0.5,0,-2}}',
			'{0.5,0,-2}', '[0.5,0,-2]', '{1:0.5,3:-2}/3', '{1,0,-2}', '101', '\x0000003f00000000000000c0', '{0.5,NULL}', '{{1,2},{3,4}}', '{"[1,2,3]"}')`)
	dense := generators.Row{Values: []float64{0.5, 0, -2}}
	for column, want := range map[string]generators.Row{
		"v": dense, "h": dense, "d": dense, "r": dense, "f": dense, "n": dense, "j": dense,
		"s": {Dims: 3, Index: []int{0, 2}, Values: []float64{0.5, -2}},
		"i": {Values: []float64{1, 0, -2}}, "b": {Values: []float64{1, -1, 1}}, "holes": {Values: []float64{0.5, math.NaN()}},
	} {
		want.ID, want.Label, want.Group = "9", "ham", "00000000-0000-0000-0000-000000000001"
		wantRows(t, []generators.Row{want, {ID: "10"}}, address, "--column", column, "--ids=id", `--labels=meta.a'\.b`, "--groups=uid")
	}
	wantRows(t, []generators.Row{dense, {}}, address, "--column=y", "--dtype=float32")
	wantRefusal(t, "several vectors", address, "--column=grid")
	wantRefusal(t, "several vectors", address, "--column=many")
	wantRefusal(t, "--column", address)
}

func TestPostgresTables(t *testing.T) {
	conn, address := newPostgres(t, `CREATE TABLE users (name text, salt bytea); CREATE SCHEMA "Other";
		CREATE TABLE "a""; DROP TABLE users; --" ("the ""vector""" vector(2)); INSERT INTO "a""; DROP TABLE users; --" VALUES ('[1,2]');
		CREATE TABLE docs (part int, embedding vector(2)) PARTITION BY LIST (part); CREATE TABLE docs_1 PARTITION OF docs DEFAULT;
		INSERT INTO docs VALUES (1, '[3,4]'); CREATE VIEW doubled AS SELECT embedding + embedding AS embedding FROM docs;
		CREATE SEQUENCE counter; CREATE VIEW writes AS SELECT nextval('counter') AS id, embedding FROM docs`)
	one := func(values ...float64) []generators.Row { return []generators.Row{{Values: values}} }
	wantRefusal(t, `several tables: "a\"; DROP TABLE users; --", "docs";`, address)
	wantRows(t, one(1, 2), address, `--table=a"; DROP TABLE users; --`)
	wantRows(t, one(3, 4), address, "--column=embedding")
	wantRows(t, one(6, 8), address, "--table=doubled")
	wantRefusal(t, "no such table", address, "--table=docs; DROP TABLE users")
	wantRefusal(t, "read-only transaction", address, "--table=writes", "--ids=id")

	must(conn.Exec(t.Context(), `SELECT FROM users; CREATE TABLE "Other".docs AS SELECT * FROM doubled`))
	wantRefusal(t, `"Other.docs", "public.docs"`, address, "--table=docs")
	wantRows(t, one(6, 8), address, "--table=other.docs")
}

const manyRows = `CREATE TABLE docs (id int PRIMARY KEY, embedding vector(2)); INSERT INTO docs SELECT i, ARRAY[i, 1] FROM generate_series(2500, 1, -1) i;`

func TestPostgresReadsOneSnapshotInOrder(t *testing.T) {
	conn, address := newPostgres(t, manyRows)
	count := 0
	must(must(Open(t.Context(), options("--ids=id"), address)).Scan(t.Context(), func(r *generators.Row) error {
		if count++; count == 1 {
			must(conn.Exec(t.Context(), "DELETE FROM docs WHERE id > 2000; UPDATE docs SET embedding = '[0,0]'"))
		}
		if r.ID != strconv.Itoa(count) || r.Values[0] != float64(count) {
			return fmt.Errorf("row %d is %v", count, r)
		}
		return nil
	}))
	if count != 2500 {
		t.Errorf("got %d rows", count)
	}
}

func TestPostgresGoesAway(t *testing.T) {
	conn, address := newPostgres(t, manyRows)
	_, err := must(Open(t.Context(), options("--ids=id"), address)).Scan(t.Context(), func(r *generators.Row) (err error) {
		if r.ID == "1" {
			_, err = conn.Exec(t.Context(), "SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity WHERE datname = current_database() AND application_name = 'embedverify'")
		}
		return err
	})
	readtest.Refused(t, err, "the connection was lost after")
}

func TestPostgresLogin(t *testing.T) {
	const password = "Zq@ s/3'"
	conn, _ := newPostgres(t, manyRows+"ALTER TABLE docs ENABLE ROW LEVEL SECURITY; CREATE POLICY few ON docs USING (id <= 3)")
	c := conn.Config()
	user := c.Database
	must(conn.Exec(t.Context(), fmt.Sprintf("CREATE ROLE %s LOGIN PASSWORD 'Zq@ s/3'''; GRANT SELECT ON docs TO %[1]s", user)))
	for name, value := range map[string]string{"PGHOST": c.Host, "PGPORT": fmt.Sprint(c.Port), "PGDATABASE": c.Database, "PGUSER": user, "PGPASSWORD": password} {
		t.Setenv(name, value)
	}
	for _, address := range []string{"postgres://", "postgres://" + url.UserPassword(user, password).String() + "@/" + c.Database} {
		set, err := Load(t.Context(), Options{}, address)
		check(err)
		if shown := fmt.Sprintf("%s %+v", set.Name, *set.Summary); set.Summary.Rows != 3 || !strings.Contains(shown, "row security") || strings.Contains(shown, "Zq") {
			t.Errorf("got %s", shown)
		}
	}
	_, err := Load(t.Context(), Options{}, "postgres://"+user+":Zqwrong@/"+c.Database)
	if readtest.Refused(t, err, "password authentication failed"); strings.Contains(fmt.Sprint(err), "Zq") {
		t.Error(err)
	}
}

// asReader makes a role that may log in, runs a script in which %[1]s is its name, and returns its address.
func asReader(t *testing.T, script string) string {
	conn, address := newPostgres(t, manyRows)
	user := conn.Config().Database
	must(conn.Exec(t.Context(), fmt.Sprintf("CREATE ROLE %s LOGIN PASSWORD 'p';"+script, user)))
	return address + " password=p user=" + user
}

func TestPostgresTakesTheParametersOfLibpq(t *testing.T) {
	address := asReader(t, "GRANT SELECT ON docs TO %[1]s")
	t.Setenv("PGPASSWORD", "p")
	// With no dbname, the database is the one that has the user's name.
	address = regexp.MustCompile(`(dbname|password)=\S+`).ReplaceAllString(address, "")
	if set, err := Load(t.Context(), Options{}, address+" keepalives=1 keepalives_idle=30 client_encoding=LATIN1 gssencmode=disable"); err != nil || set.Summary.Rows != 2500 {
		t.Errorf("got %v, %v", set, err)
	}
}

func TestPostgresRoleThatMaySelectSomeColumns(t *testing.T) {
	address := asReader(t, `DELETE FROM docs WHERE id > 1; ALTER TABLE docs ADD secret text; GRANT SELECT (embedding) ON docs TO %[1]s;
		CREATE TABLE private (embedding vector(2))`)
	wantRows(t, []generators.Row{{Values: []float64{1, 1}}}, address)
	if origin := must(must(Open(t.Context(), Options{}, address)).Scan(t.Context(), func(*generators.Row) error { return nil })); !strings.Contains(fmt.Sprint(origin.Warnings), "id, secret") {
		t.Errorf("got %q", origin.Warnings)
	}
	wantRefusal(t, "permission denied", address, "--table=private")
}

func TestPostgresRowSecurityBehindAView(t *testing.T) {
	address := asReader(t, `ALTER TABLE docs ENABLE ROW LEVEL SECURITY; CREATE POLICY few ON docs USING (id <= 3);
		CREATE VIEW as_owner AS SELECT * FROM docs; CREATE VIEW as_user WITH (security_invoker = on) AS SELECT * FROM docs;
		CREATE VIEW nested AS SELECT * FROM as_user; CREATE VIEW own AS SELECT * FROM docs; ALTER VIEW own OWNER TO %[1]s;
		GRANT SELECT ON ALL TABLES IN SCHEMA public TO %[1]s`)
	for view, want := range map[string]int{"as_owner": 2500, "as_user": 3, "nested": 3, "own": 3} {
		origin := must(must(Open(t.Context(), Options{Table: view}, address)).Scan(t.Context(), func(*generators.Row) error { return nil }))
		if warned := strings.Contains(fmt.Sprint(origin.Warnings), "row security"); origin.Files[0].Rows != want || warned != (want == 3) {
			t.Errorf("%s: got %d rows, and %q", view, origin.Files[0].Rows, origin.Warnings)
		}
	}
}
