package embedverify_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"
)

const module = "example.com/embedverify/"

// layers lists the packages from the top down, as docs/architecture.md does. A package belongs
// to its longest entry, and may import its own entry and those of lower layers.
var layers = [][]string{
	{"tools", "verifytest", "cmd"},
	{"report"},
	{"gate", "generators/stores"},
	{"generators/vecfile", "generators/sample"},
	{"checks"},
	{"internal/read"},
	{"internal/retrieval"},
	{"generators", "measure"},
	{"internal", "theory"},
	{"internal/retrieval/topk"},
}

// place returns a package's entry and its layer, which is −1 if it has none.
func place(pkg string) (entry string, layer int) {
	layer = -1
	for i, entries := range layers {
		for _, e := range entries {
			if strings.HasPrefix(pkg+"/", e+"/") && len(e) > len(entry) {
				entry, layer = e, i
			}
		}
	}
	return entry, layer
}

// list returns, for each package of the module, the given field of go list.
func list(t *testing.T, field string) map[string][]string {
	t.Helper()
	out, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .`+field+` " "}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	packages := map[string][]string{}
	for line := range strings.Lines(string(out)) {
		if pkg, ok := strings.CutPrefix(line, module); ok {
			words := strings.Fields(pkg)
			packages[words[0]] = words[1:]
		}
	}
	return packages
}

func TestImportsRunOneWay(t *testing.T) {
	for pkg, imports := range list(t, "Imports") {
		from, above := place(pkg)
		if above < 0 {
			t.Errorf("%s is in no layer", pkg)
		}
		for _, path := range imports {
			path, ours := strings.CutPrefix(path, module)
			if to, below := place(path); ours && to != from && below <= above {
				t.Errorf("%s imports %s, which is not below it", pkg, path)
			}
		}
	}
}

func TestNoPackageLinksWhatItsUsersDoNotNeed(t *testing.T) {
	deps := list(t, "Deps")
	for pkg, unwanted := range map[string][]string{
		"theory":             {module},
		"verifytest":         {"parquet", "arrow", "sqlite", "pgx", "generators/vecfile", "generators/sample"},
		"generators/vecfile": {"sqlite", "pgx"},
		"cmd/verify":         {"chromedp", "beam"},
	} {
		if len(deps[pkg]) == 0 {
			t.Errorf("there is no package %s", pkg)
		}
		for _, name := range unwanted {
			if at := slices.IndexFunc(deps[pkg], func(dep string) bool { return strings.Contains(dep, name) }); at >= 0 {
				t.Errorf("%s links %s", pkg, deps[pkg][at])
			}
		}
	}
}
