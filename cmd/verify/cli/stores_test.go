package cli

import (
	"database/sql"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"example.com/embedverify/internal/testenv"
)

// storeScript makes two tables of labelled vectors, each with a word and a text, in SQL that both databases take.
func storeScript() string {
	var rows []string
	for i, x := 0, testenv.Gaussian(1, 120, 16); i < 120; i++ {
		vector := strings.ReplaceAll(fmt.Sprint(x.RawRowView(i)), " ", ",")
		rows = append(rows, fmt.Sprintf("(%d, %d, 'w%[1]d', 'w%[1]d w%[2]d', '%s')", i, i%2, vector))
	}
	return `CREATE TABLE docs (id int PRIMARY KEY, label int, word text, text text, embedding text);
		INSERT INTO docs VALUES ` + strings.Join(rows, ", ") + `; CREATE TABLE earlier AS SELECT * FROM docs ORDER BY id`
}

// everyCommand runs each command on a store, and returns all that they printed and saved.
func everyCommand(t *testing.T, store string) (output string) {
	for _, args := range [][]string{
		{"inspect", store, "--labels=label", "--format=json"},
		{"data", store, "--reference", store, "--reference-table=earlier", "--ids=id", "--only=drift/*", "--format=json"},
		{"data", store, "--labels=label", "--only=health/*", "--format=html"},
		{"compress", store, "--queries", store, "--queries-table=earlier", "--codec=int8", "--format=json"},
		{"predict", store, "--labels=label", "--twins=3", "--format=json"},
		{"words", store, "--docs", store, "--docs-table=docs", "--only=health/*", "--format=json"},
		{"words", store, "--docs", store, "--docs-table=docs", "--only=recovery/documents", "--sample=20", "--format=json"},
	} {
		got := verify(t, append(args, "--table=docs")...)
		if got.status == exitCannotRun || got.stdout == "" {
			t.Errorf("%s: %s", args[0], got.stderr)
		}
		output += got.stdout + got.stderr
	}
	return output
}

func TestSQLiteInEveryCommand(t *testing.T) {
	dir := t.TempDir()
	path, out := filepath.Join(dir, "app.db"), filepath.Join(dir, "report.json")
	db, err := sql.Open("sqlite", path)
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()
	if _, err := db.Exec(storeScript()); err != nil {
		t.Fatal(err)
	}
	if output := everyCommand(t, path); !strings.Contains(output, "sqlite (table docs)") {
		t.Error("inspect does not name the table")
	}
	if err := os.Truncate(path, 5*4096); err != nil {
		t.Fatal(err)
	}
	if got := verify(t, "data", path, "--table=docs", "--out", out); got.status != exitCannotRun || got.stdout != "" || !missing(out) {
		t.Errorf("a cut database gave %+v", got)
	}
}

func TestPostgresInEveryCommand(t *testing.T) {
	server := testenv.Postgres(t)
	conn, err := pgx.Connect(t.Context(), server)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	if _, err := conn.Exec(t.Context(), "DROP TABLE IF EXISTS docs, earlier; "+storeScript()); err != nil {
		t.Fatal(err)
	}
	if output := everyCommand(t, server+" password=Zq7secret"); strings.Contains(output, "Zq7") {
		t.Error("the password is shown")
	}
}

func TestNoMessageShowsAPassword(t *testing.T) {
	// The socket's folder is empty, so no server is reached.
	address := `postgres://u:Zq7%22secret@/app?host=` + url.QueryEscape(t.TempDir())
	inFixtures(t)
	for _, args := range [][]string{
		{address}, {"data", address}, {"theory", address}, {"explain", address}, {"words", address}, {"words", "glove.txt", "--docs", address},
		{"data", "vectors.npy", "--reference=" + address}, {"data", "vectors.npy", "--labels", address}, {"data", "vectors.npy", "--baseline=" + address},
		{"data", "vectors.npy", "--out", address}, {"data", "vectors.npy", "--config", address}, {"data", "vectors.npy", "--format", address},
		{"data", strings.Replace(address, "postgres://", "postgress://", 1)}, {"data", strings.Replace(address, "//", "/", 1)},
	} {
		if got := verify(t, args...); got.status != exitCannotRun || strings.Contains(got.stdout+got.stderr, "Zq7") {
			t.Errorf("%q gave %+v", args, got)
		}
	}
}
