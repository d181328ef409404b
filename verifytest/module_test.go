package verifytest_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"gonum.org/v1/gonum/mat"

	"example.com/embedverify/generators"
	"example.com/embedverify/internal/stats/seed"
)

// readersOwn is what the manual's examples leave to their reader.
const readersOwn = `package search_test

import (
	"math/rand/v2"
	"strconv"
)

func embed() (vectors [][]float32, ids, labels []string) {
	rng := rand.New(rand.NewPCG(1, 2))
	for i := range 200 {
		row := make([]float32, 32)
		for j := range row {
			row[j] = float32(rng.NormFloat64() + float64(i%2))
		}
		vectors, ids, labels = append(vectors, row), append(ids, strconv.Itoa(i)), append(labels, strconv.Itoa(i%2))
	}
	return vectors, ids, labels
}
`

// The programs of the last release's manual run beside those of this one.
func TestExamplesAndManualRunInAnotherModule(t *testing.T) {
	root, err := filepath.Abs("..")
	if err != nil {
		t.Fatal(err)
	}
	read := func(name string) string {
		text, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			t.Fatal(err)
		}
		return string(text)
	}
	files := map[string]string{
		"go.mod": read("go.mod"), "go.sum": read("go.sum"), "own_test.go": readersOwn, "testdata/vectors.jsonl": jsonLines(t),
		"example_test.go": strings.Replace(read("verifytest/example_test.go"), "package verifytest_test", "package search_test", 1),
	}
	for i, block := range regexp.MustCompile("(?s)```go\n(.*?)```").FindAllStringSubmatch(read("docs/go.md")+read("docs/theorems.md"), -1) {
		files[fmt.Sprintf("manual%d_test.go", i)] = block[1]
	}
	files["released/own_test.go"], files["released/testdata/vectors.jsonl"] = readersOwn, files["testdata/vectors.jsonl"]
	for _, f := range txtar.Parse([]byte(read("verifytest/testdata/release-0.2.0/programs.txtar"))).Files {
		files["released/"+f.Name] = string(f.Data)
	}
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, []byte(text), 0o644)); err != nil {
			t.Fatal(err)
		}
	}
	goTool(t, dir, "mod", "edit", "-module", "example.org/user", "-require", "example.com/embedverify@v0.0.0", "-replace", "example.com/embedverify="+root)
	out := goTool(t, dir, "test", "-v", "-vet=off", ".", "./released", "-rapid.seed=1", "-rapid.checks=10")
	for _, name := range []string{"Example", "TestFile", "TestVectors", "TestUnitLength", "TestOrdinaryNights", "TestMeanKernel"} {
		if passes := strings.Count(out, "--- PASS: "+name+" ("); passes < 2 && (passes == 0 || name != "Example") {
			t.Errorf("%s did not run:\n%s", name, out)
		}
	}
}

func jsonLines(t *testing.T) string {
	type record struct {
		Embedding []float64 `json:"embedding"`
		Label     string    `json:"label"`
	}
	var text strings.Builder
	set, err := generators.PaperMixture(200, 32, 2).Sample(seed.Rand(1, "file"))
	if err != nil {
		t.Fatal(err)
	}
	for i, label := range set.Labels {
		if err := json.NewEncoder(&text).Encode(record{mat.Row(nil, i, set.X), label}); err != nil {
			t.Fatal(err)
		}
	}
	return text.String()
}

func goTool(t *testing.T, dir string, args ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "go", args...)
	cmd.Dir = dir
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("go %s: %v\n%s", strings.Join(args, " "), err, out)
	}
	return string(out)
}
